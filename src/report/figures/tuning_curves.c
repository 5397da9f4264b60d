/* The figure `tuning`: one panel for each penalty and metric by which some model was tuned. */
#include "report/figures/captions.h"

static const rx_training *final_fit(const rx_results *results, size_t model) {
    return &results->models[model].trainings[results->fold_count];
}

/* Along one penalty, with the other at its chosen value. */
static rx_band profile(rx_arena *arena, const rx_training *training, bool l1, rx_band *chosen) {
    rx_band curve = {0};
    for (size_t i = 0; i < training->tuning_count; i++) {
        rx_tuning_point point = training->tuning[i];
        bool same_l1 = point.penalty.l1 == training->penalty.l1;
        bool same_l2 = point.penalty.l2 == training->penalty.l2;
        if (l1 ? same_l2 : same_l1)
            rx_curve_add_xy(arena, &curve, l1 ? point.penalty.l1 : point.penalty.l2, point.value);
        if (same_l1 && same_l2)
            rx_curve_add(arena, chosen, curve.points[curve.count - 1]);
    }
    return curve;
}

static void draw_panel(rx_plot *plot, const rx_results *results, const size_t *tuned,
                       const rx_metric *metric, bool l1) {
    size_t count = plot->entry_count;
    rx_band *curves = RX_NEW(plot->arena, rx_band, count), chosen = {0};
    for (size_t entry = 0; entry < count; entry++) {
        const rx_model_spec *spec = results->models[tuned[entry]].spec;
        if (spec->tune_metric == metric && (l1 ? spec->l1 : spec->l2).count > 1)
            curves[entry] = profile(plot->arena, final_fit(results, tuned[entry]), l1, &chosen);
    }
    rx_extent penalties = rx_extent_of(curves, count, 'x');
    if (!isfinite(penalties.low))
        return;
    rx_plot_axis(plot, 'x', l1 ? "Penalty l1" : "Penalty l2", penalties, RX_AXIS_LOG_IF_WIDE);
    rx_plot_axis(plot, 'y', rx_caption_metric(plot, metric), rx_extent_of(curves, count, 'y'), 0);
    const char *rings = rx_format(
        plot->arena, "data index %zu using 1:2 with points pt 6 ps 1.7 lw 1.3 lc \"black\"",
        rx_plot_band(plot, chosen));
    rx_plot_curves(plot, curves, RX_AS_JOINED_POINTS, rings);
}

bool rx_draw_tuning(rx_plot *plot, const rx_results *results) {
    size_t *tuned = RX_NEW(plot->arena, size_t, results->model_count);
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_training *training = final_fit(results, model);
        const rx_model_spec *spec = results->models[model].spec;
        if (training->tuning_count == 0)
            continue;
        rx_text choice = rx_text_new(plot->arena);
        if (spec->l2.count > 1)
            rx_text_printf(&choice, ", l2 = %.5g", training->penalty.l2);
        if (spec->l1.count > 1)
            rx_text_printf(&choice, ", l1 = %.5g", training->penalty.l1);
        tuned[plot->entry_count] = model;
        rx_key_model(plot, results, model, choice.chars);
    }
    plot->title = "Choosing the penalty";
    plot->reading = "The ring marks the penalty that did best on the inner folds; at the end of a "
                    "curve that is still improving, a wider range may do better.";
    rx_plot_note(plot, "Inner cross-validation of the final fit. A ring marks the choice.");
    plot->panel_height = 260;
    const rx_metric *metric;
    for (size_t i = 0; (metric = rx_metric_at(i)); i++) {
        draw_panel(plot, results, tuned, metric, false);
        draw_panel(plot, results, tuned, metric, true);
    }
    return plot->panels > 0;
}
