/* The figure `pr`: each model's mean precision-recall curve. */
#include "report/figures/parts/captions.h"

#include "report/figures/parts/operating_points.h"

bool rx_draw_pr(rx_plot *plot, const rx_results *results) {
    size_t baseline = rx_baseline_of(results);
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

    plot->title = rx_caption_text(plot, "Precision and recall");
    plot->how_to_read =
        "Each curve shows what share of the flagged rows is right as the model finds "
        "more of the positives; higher is better, and the baseline is guessing.";
    rx_note_averaging(plot, results, curves);
    rx_plot_note(plot, "AP: average precision.");
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', rx_caption_text(plot, "Recall (share of the positives found)"),
                 RX_UNIT_EXTENT, 0);
    rx_plot_axis(plot, 'y', rx_caption_text(plot, "Precision (share of the flagged that is right)"),
                 RX_UNIT_EXTENT, 0);
    rx_plot_ranking_curves(plot, results, curves, RX_PR_PLANE);
    return true;
}
