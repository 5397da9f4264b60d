/* The figure `accuracy_vs_f1`: both metrics of every model as bars, side by side. */
#include "report/figures/parts/captions.h"

static void draw_bars(rx_plot *plot, const rx_results *results, const char *metric,
                      const char *label) {
    rx_band *bars = RX_NEW(plot->arena, rx_band, results->model_count);
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_measure *measure = rx_measure_of(&results->models[model].evaluation, metric);
        rx_curve_add(
            plot->arena, &bars[model],
            (rx_band_point){(double)model + 1, measure->value, measure->low, measure->high});
    }
    if (plot->panels == 0)
        rx_note_intervals(plot, "Whiskers", bars, results->model_count);
    rx_plot_axis(plot, 'x', label, (rx_extent){0, 1.02, 1}, RX_AXIS_TIGHT);
    rx_plot_curves(plot, bars, RX_AS_ROWS,
                   rx_format(plot->arena,
                             "for [i=1:%zu] data index i%+ld using 2:1:(0):2:($1-0.32):($1+0.32) "
                             "with boxxyerror ls i fillstyle transparent solid 0.3 noborder",
                             results->model_count, (long)plot->blocks - 1));
}

bool rx_draw_accuracy_vs_f1(rx_plot *plot, const rx_results *results) {
    rx_outcome_kind kind = results->dataset->outcome.kind;
    if (kind == RX_REGRESSION)
        return false;
    plot->title = "Accuracy against F1";
    plot->how_to_read =
        "Accuracy counts every row alike, so the baseline can score well by ignoring a "
        "rare class; F1 is high only if that class is found without many false alarms.";
    rx_note_validation(plot, results);

    const char **names = RX_NEW(plot->arena, const char *, results->model_count);
    for (size_t model = 0; model < results->model_count; model++) {
        names[model] = rx_caption_model(plot, results, model);
        rx_key_model(plot, results, model, "");
    }
    plot->hide_key = true;
    plot->columns = 2;
    plot->panel_width = 210;
    rx_plot_rows(plot, names, results->model_count, results->model_count > 12 ? 22 : 34);
    draw_bars(plot, results, "accuracy", "Accuracy");
    draw_bars(plot, results, "f1", kind == RX_MANY_CLASSES ? "F1 (mean over classes)" : "F1");
    return true;
}
