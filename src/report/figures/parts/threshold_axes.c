/* Finds the scales that the models' thresholds lie on, and the range of each. */
#include "report/figures/parts/threshold_axes.h"

#include "base/dictionary.h"
#include "base/parallel.h"
#include "report/figures/parts/captions.h"
#include "report/threshold_text.h"

#include <string.h>

enum { MOST_AXES = 6 };

void rx_key_thresholds(rx_plot *plot, const rx_results *results) {
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        double threshold = model->trainings[results->fold_count].threshold;
        rx_key_model(plot, results, index,
                     isnan(threshold)
                         ? ""
                         : rx_format(plot->arena, ", flags %s",
                                     rx_describe_threshold(plot->arena, model, threshold)));
    }
}

static const char *scale_of(const rx_model_result *model) {
    if (model->scores->probability)
        return "the probability";
    return rx_model_can(model->spec->type, RX_TAKES_COLUMNS) ? model->spec->options.score_columns[0]
                                                             : "the score";
}

size_t rx_threshold_axes(rx_plot *plot, const rx_results *results, rx_threshold_axis **axes) {
    rx_arena *arena = plot->arena;
    rx_dictionary *scales = rx_dictionary_new(arena);
    *axes = RX_NEW(arena, rx_threshold_axis, MOST_AXES);
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        if (!model->evaluation.threshold_count)
            continue;
        const char *scale = scale_of(model);
        size_t position = rx_dictionary_add(scales, scale, strlen(scale));
        if (position >= MOST_AXES)
            continue;
        rx_threshold_axis *axis = &(*axes)[position];
        if (!axis->has_model)
            *axis = (rx_threshold_axis){
                rx_format(arena, "Threshold on %s", rx_shorten(arena, scale, RX_LONGEST_LABEL / 2)),
                model->scores->probability ? RX_UNIT_EXTENT : RX_NO_EXTENT,
                RX_NEW(arena, bool, results->model_count)};
        axis->has_model[index] = true;
        for (size_t i = 0; i < model->evaluation.threshold_count; i++)
            rx_extent_add(
                &axis->extent,
                rx_mirror_threshold(model->scores, model->evaluation.thresholds[i].threshold));
    }
    if (rx_dictionary_count(scales) > MOST_AXES)
        rx_plot_note(plot, "Only the first %d scales are drawn.", MOST_AXES);
    return rx_min(rx_dictionary_count(scales), MOST_AXES);
}

rx_band *rx_threshold_curves(const rx_plot *plot, const rx_results *results,
                             const rx_threshold_axis *axis, size_t offset) {
    rx_band *curves = RX_NEW(plot->arena, rx_band, plot->entry_count);
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        for (size_t i = 0; axis->has_model[index] && i < model->evaluation.threshold_count; i++) {
            const rx_threshold_row *row = &model->evaluation.thresholds[i];
            double value = *(const double *)((const char *)row + offset);
            if (!isnan(value))
                rx_curve_add_xy(plot->arena, &curves[index],
                                rx_mirror_threshold(model->scores, row->threshold), value);
        }
    }
    return curves;
}
