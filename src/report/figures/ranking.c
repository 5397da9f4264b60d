/* The figures `roc` and `pr`. */
#include "report/figures/captions.h"

static void note_averaging(rx_plot *plot, const rx_results *results, const rx_band *curves) {
    bool folds = results->fold_count > 1 && !results->models[0].evaluation.ranking_pooled;
    bool classes = results->dataset->outcome.classes > 2;
    rx_note_validation(plot, results);
    if (classes)
        rx_plot_note(plot, "Each class against the rest, averaged vertically.");
    else if (folds)
        rx_plot_note(plot, "The folds' curves are averaged vertically.");
    if (results->model_count <= RX_MOST_BANDS)
        rx_note_intervals(plot, "Bands", results->experiment->report.confidence, curves,
                          results->model_count);
}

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
    size_t baseline = results->model_count - 1;
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count);
    bool any = false;
    for (size_t model = 0; model < baseline; model++) {
        curves[model] = results->models[model].evaluation.mean_roc;
        any |= curves[model].count > 0;
        rx_key_model(plot, results, model,
                     rx_caption_measure(plot, &results->models[model], "roc_auc", "AUC"));
    }
    if (!any)
        return false;
    drop_wide_bands(plot->arena, curves, baseline);
    curves[baseline] = (rx_band){diagonal, 2};
    rx_key_model(plot, results, baseline, " (chance), AUC 0.5");
    plot->entries[baseline].style.point = RX_NO_POINT;

    plot->title = "ROC curves";
    plot->reading = "The nearer a curve comes to the top left corner, the better the model ranks "
                    "positive rows above negative ones; the diagonal is guessing.";
    note_averaging(plot, results, curves);
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', "False positive rate (1 − specificity)", RX_UNIT_EXTENT, 0);
    rx_plot_axis(plot, 'y', "True positive rate (recall)", RX_UNIT_EXTENT, 0);
    rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
    return true;
}

bool rx_draw_pr(rx_plot *plot, const rx_results *results) {
    size_t baseline = results->model_count - 1;
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count);
    bool any = false;
    for (size_t model = 0; model <= baseline; model++) {
        curves[model] = results->models[model].evaluation.mean_pr;
        any |= curves[model].count > 0;
        rx_key_model(plot, results, model,
                     rx_caption_measure(plot, &results->models[model], "average_precision", "AP"));
    }
    if (!any)
        return false;
    plot->entries[baseline].style.point = RX_NO_POINT;

    plot->title = "Precision and recall";
    plot->reading = "Each curve shows what share of the flagged rows is right as the model finds "
                    "more of the positives; higher is better, and the baseline is guessing.";
    note_averaging(plot, results, curves);
    rx_plot_note(plot, "AP: average precision.");
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', "Recall (share of the positives found)", RX_UNIT_EXTENT, 0);
    rx_plot_axis(plot, 'y', "Precision (share of the flagged that is right)", RX_UNIT_EXTENT, 0);
    rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
    return true;
}
