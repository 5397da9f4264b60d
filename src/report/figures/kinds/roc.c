/* The figure `roc`: each model's mean ROC curve, with its AUC in the key. */
#include "report/figures/parts/captions.h"

#include "report/figures/parts/operating_points.h"

/* On very few rows the bands would cover the whole panel; the key still has the AUC's interval. */
static void drop_wide_bands(rx_arena *arena, rx_band *curves, size_t count) {
    double width = 0, points = 0;
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < curves[c].count; i++) {
            width += fmax(curves[c].points[i].high - curves[c].points[i].low, 0);
            points++;
        }
    for (size_t c = 0; c < count && count > 1 && width > 0.35 * points; c++) {
        rx_band bare = {0};
        for (size_t i = 0; i < curves[c].count; i++)
            rx_curve_add_xy(arena, &bare, curves[c].points[i].x, curves[c].points[i].y);
        curves[c] = bare;
    }
}

bool rx_draw_roc(rx_plot *plot, const rx_results *results) {
    static const rx_band_point diagonal[] = {{0, 0, NAN, NAN}, {1, 1, NAN, NAN}};
    size_t baseline = rx_baseline_of(results);
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count);
    bool any = false;
    for (size_t model = 0; model < baseline; model++) {
        curves[model] = results->models[model].evaluation.mean_roc;
        any |= curves[model].count > 0;
        rx_key_model(plot, results, model,
                     rx_caption_measure(plot, &results->models[model], "roc_auc",
                                        rx_caption_text(plot, "AUC")));
    }
    if (!any)
        return false;
    drop_wide_bands(plot->arena, curves, baseline);
    curves[baseline] = (rx_band){diagonal, 2};
    rx_key_model(plot, results, baseline, rx_caption_text(plot, " (chance), AUC 0.5"));

    plot->title = "ROC curves";
    plot->how_to_read =
        "The nearer a curve comes to the top left corner, the better the model ranks "
        "positive rows above negative ones; the diagonal is guessing.";
    rx_note_averaging(plot, results, curves);
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', "False positive rate (1 − specificity)", RX_UNIT_EXTENT, 0);
    rx_plot_axis(plot, 'y', rx_caption_text(plot, "True positive rate (recall)"), RX_UNIT_EXTENT,
                 0);
    rx_plot_ranking_curves(plot, results, curves, RX_ROC_PLANE);
    return true;
}
