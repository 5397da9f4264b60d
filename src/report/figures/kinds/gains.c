/* The figure `gains`: the share of the positives found against the share of the rows acted on. */
#include "report/figures/parts/captions.h"

bool rx_draw_gains(rx_plot *plot, const rx_results *results) {
    const rx_gain *first = results->models[0].evaluation.gains;
    if (!first || first[RX_GAIN_STEPS - 1].positives == 0)
        return false;
    rx_gain all = first[RX_GAIN_STEPS - 1];
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count);
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_gain *gains = results->models[model].evaluation.gains;
        rx_curve_add_xy(plot->arena, &curves[model], 0, 0);
        for (size_t step = 0; step < RX_GAIN_STEPS; step++)
            rx_curve_add_xy(plot->arena, &curves[model], gains[step].rows / all.rows,
                            gains[step].positives / all.positives);
        rx_key_model(plot, results, model,
                     rx_is_baseline(results, model)
                         ? " (chance)"
                         : rx_format(plot->arena, ", top 10%% hold %.0f%%",
                                     100 * curves[model].points[RX_GAIN_STEPS / 10].y));
    }

    plot->title = "Cumulative gains";
    plot->how_to_read =
        "Find the share of the rows that you can act on along the bottom; a curve's "
        "height there is the share of all positives that you would reach. The "
        "diagonal is picking rows at random.";
    rx_note_validation(plot, results);
    rx_plot_note(plot, "%s of %s rows are positive.", rx_format_count(plot->arena, all.positives),
                 rx_format_count(plot->arena, all.rows));
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', "Share of the rows (likeliest positives first)", RX_UNIT_EXTENT, 0);
    rx_plot_axis(plot, 'y', rx_caption_text(plot, "Share of the positives found (recall)"),
                 RX_UNIT_EXTENT, 0);
    rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
    return true;
}
