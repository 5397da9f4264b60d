/* The figure `thresholds`: precision, recall, F1 and accuracy at every threshold. */
#include "report/figures/parts/captions.h"

#include "config/words.h"
#include "report/figures/parts/operating_points.h"
#include "report/figures/parts/threshold_axes.h"
#include "report/marker_summary.h"

#include <stddef.h>

static const struct {
    const char *label;
    size_t member;
} columns[] = {{"Precision", offsetof(rx_threshold_row, precision)},
               {"Recall", offsetof(rx_threshold_row, recall)},
               {"F1", offsetof(rx_threshold_row, f1)},
               {"Accuracy", offsetof(rx_threshold_row, accuracy)}};

static rx_band over_thresholds(rx_arena *arena, const rx_model_result *model, size_t member) {
    rx_band curve = {0};
    for (size_t i = 0; i < model->evaluation.threshold_count; i++) {
        const rx_threshold_row *row = &model->evaluation.thresholds[i];
        double value = *(const double *)((const char *)row + member);
        if (!isnan(value))
            rx_curve_add_xy(arena, &curve, rx_mirror_threshold(model->scores, row->threshold),
                            value);
    }
    return curve;
}

static void draw_metric(rx_plot *plot, const rx_results *results, size_t column,
                        const rx_threshold_axis *axis) {
    rx_band *curves = RX_NEW(plot->arena, rx_band, plot->entry_count);
    for (size_t index = 0; index < plot->entry_count; index++)
        if (axis->holds[index])
            curves[index] =
                over_thresholds(plot->arena, &results->models[index], columns[column].member);
    rx_plot_axis(plot, 'x', axis->label, axis->extent, 0);
    rx_plot_axis(plot, 'y', rx_worded(plot->arena, results->experiment, columns[column].label),
                 RX_UNIT_EXTENT, 0);
    rx_plot_threshold_curves(plot, results, curves);
}

bool rx_draw_thresholds(rx_plot *plot, const rx_results *results) {
    bool any = false;
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        double threshold = model->trainings[results->fold_count].threshold;
        any |= model->evaluation.threshold_count > 0;
        rx_key_model(plot, results, index,
                     isnan(threshold)
                         ? ""
                         : rx_format(plot->arena, ", flags %s",
                                     rx_describe_threshold(plot->arena, model, threshold)));
    }
    if (!any)
        return false;
    plot->title = "What each threshold would give";
    plot->how_to_read = rx_worded(
        plot->arena, results->experiment,
        "A stricter threshold flags fewer rows, which trades recall for precision; a peak "
        "picked from these held-out curves flatters the model, so let it tune its own.");
    rx_note_validation(plot, results);
    plot->columns = 2;
    plot->panel_width = 250;
    plot->panel_height = 180;
    rx_threshold_axis *axes;
    size_t axis_count = rx_threshold_axes(plot, results, &axes);
    if (axis_count > (plot->medium->aspect > 0 ? 1 : 2))
        plot->columns = RX_COUNT(columns);
    for (size_t axis = 0; axis < axis_count; axis++)
        for (size_t column = 0; column < RX_COUNT(columns); column++)
            draw_metric(plot, results, column, &axes[axis]);
    return true;
}
