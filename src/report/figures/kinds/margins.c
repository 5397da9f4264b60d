/* The figure `margins-N`: three loss functions above a histogram of each class's margins. */
#include "report/figures/parts/captions.h"

/* The outline tells the positive rows from the others in grey. */
#define OUTLINED "fillstyle transparent solid 0.4 border"

bool rx_draw_margins(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_score_histograms *histograms = rx_figure_data(results, "score_histograms", model);
    if (!histograms)
        return false;
    const rx_margin_histogram *histogram = &histograms->margins;
    rx_title_model(plot, results, model, "Margins and losses");
    plot->how_to_read =
        "Rows left of zero are on the wrong side; the 0-1 loss only counts them, while "
        "the hinge and logistic losses also charge for how wrong, or how narrowly right.";
    rx_note_validation(plot, results);
    const rx_model_result *result = &results->models[model];
    rx_plot_note(plot,
                 "A margin is how far a row's %s lies on the right side of the threshold (%s).",
                 result->scores->probability ? "log-odds" : "score",
                 histograms->thresholds_differ
                     ? "its fold's own"
                     : rx_format(plot->arena, "%s%.4g",
                                 result->scores->probability ? "a probability of " : "",
                                 result->predictor->threshold));
    rx_plot_note(plot, "The end bars take in the rows beyond them.");

    double width = 2 * histogram->reach / RX_MARGIN_BINS;
    rx_extent shares = {0, 0, 1}, margins = {-histogram->reach, histogram->reach, histogram->reach};
    rx_plot_block(plot);
    for (size_t bin = 0; bin < RX_MARGIN_BINS; bin++) {
        double row[] = {-histogram->reach + width * ((double)bin + 0.5),
                        100 * histogram->shares[1][bin], 100 * histogram->shares[0][bin]};
        rx_plot_row(plot, row, RX_COUNT(row));
        rx_extent_add(&shares, 1.05 * fmax(row[1], row[2]));
    }
    const char *colour = rx_model_colour(results, model);
    size_t positive = results->dataset->outcome.positive;
    rx_plot_entry(plot, (rx_style){"#000000", rx_dash(0), RX_NO_POINT, 1.8}, "0-1 loss");
    rx_plot_entry(plot, (rx_style){"#000000", rx_dash(1), RX_NO_POINT, 1.5}, "hinge loss");
    rx_plot_entry(plot, (rx_style){"#000000", rx_dash(2), RX_NO_POINT, 1.8},
                  "logistic loss (bits)");
    for (size_t side = 0; side < 2; side++)
        rx_plot_entry(plot,
                      (rx_style){side ? RX_NEGATIVE_COLOUR : colour, rx_dash(0), RX_NO_POINT, 1},
                      rx_format(plot->arena, "rows of class %s",
                                rx_caption_class(plot, results, side ? 1 - positive : positive)));

    plot->panel_height = 180;
    plot->row_gap = 42;
    rx_plot_axis(plot, 'x', "", margins, RX_AXIS_TIGHT);
    rx_plot_axis(plot, 'y', "Loss of a row", (rx_extent){0, 1 + histogram->reach, 1}, 0);
    rx_plot_command(plot, "set samples 193; set style fill transparent solid 0.5 noborder");
    rx_plot_panel(plot,
                  "x < 1e-9 with fsteps ls 1 title Name[1]\n"
                  "x < 1 ? 1 - x : 0 ls 2 title Name[2]\n"
                  "(x < -30 ? -x : log(1 + exp(x > 30 ? -30 : -x))) / log(2) ls 3 title Name[3]\n"
                  "keyentry with boxes ls 4 " OUTLINED " title Name[4]\n"
                  "keyentry with boxes ls 5 title Name[5]");
    rx_plot_axis(plot, 'x', "Margin (above 0 the prediction is right)", margins, RX_AXIS_TIGHT);
    rx_plot_axis(plot, 'y', "Percent of the class", shares, RX_AXIS_TIGHT);
    rx_plot_command(plot, "# Columns: margin, percent of the positive rows, and of the others.\n"
                          "set boxwidth 0.9 relative\n"
                          "set arrow from 0, graph 0 to 0, graph 1 nohead front");
    rx_plot_panel(plot, "data using 1:3 with boxes ls 5\ndata using 1:2 with boxes ls 4 " OUTLINED);
    return true;
}
