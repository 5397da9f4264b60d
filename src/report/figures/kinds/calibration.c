/* The figure `calibration`: the observed share of positives against the predicted probability. */
#include "report/figures/parts/captions.h"

bool rx_draw_calibration(rx_plot *plot, const rx_results *results) {
    bool many = results->dataset->outcome.kind == RX_MANY_CLASSES;
    bool bars = !many && results->model_count <= RX_MOST_BANDS;
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count);
    rx_extent extent = {0, 0, 1};
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        if (model->evaluation.bin_count == 0)
            continue;
        for (size_t i = 0; i < model->evaluation.bin_count; i++) {
            rx_calibration_bin bin = model->evaluation.bins[i];
            rx_band_point point = {bin.predicted, bin.observed, bars ? bin.observed_low : NAN,
                                   bars ? bin.observed_high : NAN};
            rx_curve_add(plot->arena, &curves[plot->entry_count], point);
            rx_extent_add(&extent, fmax(point.x, fmax(point.y, point.high)));
        }
        rx_key_model(plot, results, index,
                     rx_caption_measure(plot, model, "calibration_error", "error"));
    }
    if (plot->entry_count == 0)
        return false;

    plot->title = "Calibration";
    plot->how_to_read =
        "On the diagonal a predicted probability comes true as often as it says; below "
        "it the model overstates the chance, and above it understates it.";
    rx_note_validation(plot, results);
    rx_plot_note(plot, "A point is a tenth of the rows%s. The diagonal is perfect.",
                 many ? ", for one class against the rest" : "");
    rx_note_intervals(plot, "Bars", results->experiment->report.confidence, curves,
                      plot->entry_count);
    extent.high = extent.high > 0.7 || extent.high == 0 ? 1 : extent.high;
    /* On even axes all the points of a rare class would sit in one corner. */
    double prevalence = rx_measure_of(&results->models[0].evaluation, "prevalence")->value;
    unsigned scale = prevalence > 0 && prevalence < 0.1 ? RX_AXIS_LOG : RX_AXIS_LINEAR;
    if (scale == RX_AXIS_LOG) {
        extent.least_positive = pow(10, round(log10(prevalence)) - 1);
        rx_plot_note(plot, "Both axes are stretched near 0.");
    }
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', "Mean predicted probability", extent, scale);
    rx_plot_axis(plot, 'y', "Observed share", extent, scale);
    rx_plot_curves(plot, curves, many ? RX_AS_POINTS : RX_AS_JOINED_POINTS, "x " RX_REFERENCE_LINE);
    return true;
}
