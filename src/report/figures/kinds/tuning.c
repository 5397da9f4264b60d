/* The figure `tuning`: one panel for each hyperparameter and metric by which some model was tuned.
 */
#include "report/figures/parts/captions.h"

static const rx_training *final_fit(const rx_results *results, size_t model) {
    return &results->models[model].trainings[results->fold_count];
}

/* The tuning metric along one hyperparameter, with the others held at their chosen values. */
static rx_band profile(rx_arena *arena, const rx_training *training, size_t index,
                       rx_band *chosen) {
    rx_band curve = {0};
    for (size_t i = 0; i < training->tuning_count; i++) {
        rx_tuning_point point = training->tuning[i];
        if (rx_candidates_agree(&point.candidate, &training->candidate, index))
            rx_curve_add_xy(arena, &curve, point.candidate.values[index], point.value);
        if (rx_candidates_agree(&point.candidate, &training->candidate, RX_NONE))
            rx_curve_add_xy(arena, chosen, point.candidate.values[index], point.value);
    }
    return curve;
}

static void draw_panel(rx_plot *plot, const rx_results *results, const size_t *tuned,
                       const rx_metric *metric, const char *name) {
    const char *label = NULL;
    size_t count = plot->entry_count;
    rx_band *curves = RX_NEW(plot->arena, rx_band, count), chosen = {0};
    for (size_t entry = 0; entry < count; entry++) {
        const rx_model_spec *spec = results->models[tuned[entry]].spec;
        size_t index = rx_hyperparameter_index(spec->type, name);
        if (spec->tune_metric != metric || index == RX_NONE || spec->grids[index].count < 2)
            continue;
        curves[entry] = profile(plot->arena, final_fit(results, tuned[entry]), index, &chosen);
        label = spec->type->hyperparameters[index]->label;
    }
    rx_extent values = rx_extent_of(curves, count, 'x');
    if (!isfinite(values.low))
        return;
    rx_plot_axis(plot, 'x', label, values, RX_AXIS_LOG_IF_WIDE);
    rx_plot_axis(plot, 'y', rx_caption_metric(plot, metric), rx_extent_of(curves, count, 'y'), 0);
    const char *rings = rx_format(
        plot->arena, "data index %zu using 1:2 with points pt 6 ps 1.7 lw 1.3 lc \"black\"",
        rx_plot_band(plot, chosen));
    rx_plot_curves(plot, curves, RX_AS_JOINED_POINTS, rings);
}

bool rx_draw_tuning(rx_plot *plot, const rx_results *results) {
    size_t *tuned = RX_NEW(plot->arena, size_t, results->model_count);
    bool only_penalties = true;
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_training *training = final_fit(results, model);
        const rx_model_spec *spec = results->models[model].spec;
        if (training->tuning_count == 0)
            continue;
        rx_text choice = rx_text_new(plot->arena);
        for (size_t i = 0; i < rx_hyperparameter_count(spec->type); i++)
            if (spec->grids[i].count > 1)
                rx_text_printf(&choice, ", %s = %.5g", spec->type->hyperparameters[i]->name,
                               training->candidate.values[i]);
        only_penalties &= spec->type->linear != NULL;
        tuned[plot->entry_count] = model;
        rx_key_model(plot, results, model, choice.chars);
    }
    plot->title = only_penalties ? "Choosing the penalty" : "Choosing the settings";
    plot->how_to_read =
        "The ring marks the value that did best on the inner folds; at the end of a "
        "curve that is still improving, a wider range may do better.";
    rx_plot_note(plot, "Inner cross-validation of the final fit. A ring marks the choice.");
    plot->panel_height = 260;
    const rx_metric *metric;
    const char *name;
    for (size_t i = 0; (metric = rx_metric_at(i)); i++)
        for (size_t h = 0; (name = rx_hyperparameter_name_at(h)); h++)
            draw_panel(plot, results, tuned, metric, name);
    return plot->panels > 0;
}
