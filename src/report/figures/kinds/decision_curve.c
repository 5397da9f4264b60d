/* The figure `decision_curve`: net benefit by threshold probability (Vickers and Elkin, 2006). */
#include "report/figures/parts/captions.h"

bool rx_draw_decision_curve(rx_plot *plot, const rx_results *results) {
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count + 1);
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_evaluation *evaluation = &results->models[index].evaluation;
        rx_band curve = {0};
        for (size_t i = 0; i < evaluation->threshold_count; i++) {
            const rx_threshold_row *row = &evaluation->thresholds[i];
            if (!isnan(row->net_benefit))
                rx_curve_add_xy(plot->arena, &curve, row->threshold, row->net_benefit);
        }
        if (curve.count == 0)
            continue;
        curves[plot->entry_count] = curve;
        rx_key_model(plot, results, index, "");
    }
    double prevalence = rx_measure_of(&results->models[0].evaluation, "prevalence")->value;
    size_t count = plot->entry_count;
    if (count == 0 || !(prevalence > 0))
        return false;

    /* Stop soon after the last threshold at which any model is of use. */
    double last = fmax(prevalence, 0.1);
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < curves[c].count; i++)
            if (curves[c].points[i].y > 0.02 * prevalence)
                last = fmax(last, curves[c].points[i].x);
    last = fmin(1.3 * last, 1);
    for (size_t c = 0; c < count; c++)
        while (curves[c].count > 1 && curves[c].points[curves[c].count - 2].x > last)
            curves[c].count--;
    for (int step = 0; step < 200; step++) {
        double t = last * step / 200;
        rx_curve_add_xy(plot->arena, &curves[count], t,
                        prevalence - (1 - prevalence) * t / (1 - t));
    }
    rx_curve_add_xy(plot->arena, &curves[count + 1], 0, 0);
    rx_curve_add_xy(plot->arena, &curves[count + 1], last, 0);
    rx_key_trivial_rules(plot);

    plot->title = "Decision curves";
    plot->how_to_read =
        "At the risk where you would act, a model is worth using only if its curve lies "
        "above both grey lines, those of flagging every row and of flagging none.";
    rx_note_validation(plot, results);
    rx_plot_axis(plot, 'x', "Threshold probability", (rx_extent){0, last, last}, RX_AXIS_TIGHT);
    rx_plot_axis(plot, 'y', "Net benefit (true positives per row)",
                 (rx_extent){-0.2 * prevalence, prevalence, prevalence}, 0);
    rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
    return true;
}
