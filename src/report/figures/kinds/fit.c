/* The figure `fit-N`: the predictions of a model with one numeric feature, along that feature. */
#include "report/figures/parts/captions.h"
#include "report/figures/parts/dots.h"

static rx_style line_style(const char *colour, size_t dash, double width) {
    return (rx_style){colour, rx_dash(dash), RX_NO_POINT, width};
}

/* Adds an entry to the key, and the clause that draws it. */
static void add_series(rx_plot *plot, rx_text *clauses, rx_style style, const char *label,
                       const char *what) {
    rx_plot_entry(plot, style, label);
    rx_text_item(clauses, "\n", "%s ls %zu title Name[%zu]", what, plot->entry_count,
                 plot->entry_count);
}

static void draw_regression(rx_plot *plot, const rx_results *results, const rx_fitted_curve *curve,
                            const char *colour) {
    plot->how_to_read =
        "The curve is the prediction for each value of the feature; the rows should "
        "scatter evenly around it all the way along.";
    rx_extent extent = rx_extent_of_values(curve->dots.y, curve->dots.count);
    rx_plot_block(plot);
    for (size_t i = 0; i < curve->scores.rows; i++) {
        rx_plot_row(plot, (double[]){curve->x[i], curve->scores.raw[i]}, 2);
        rx_extent_add(&extent, curve->scores.raw[i]);
    }
    rx_plot_dots(plot, &curve->dots, NULL);
    rx_plot_axis(plot, 'x', curve->feature, rx_extent_of_values(curve->x, curve->scores.rows), 0);
    rx_plot_axis(plot, 'y', results->dataset->outcome.name, extent, 0);
    rx_plot_panel(plot,
                  "data index 1 with points pt 7 ps %g lc \"#60707070\"\n"
                  "data index 0 with lines lw 2.2 lc \"%s\"",
                  rx_dot_size(&curve->dots), colour);
}

static void draw_many_classes(rx_plot *plot, const rx_results *results, size_t model,
                              const rx_fitted_curve *curve) {
    plot->how_to_read =
        "Each curve is one class's probability, the soft guess; the strip along the top "
        "is the hard guess, the class whose curve is highest.";
    rx_plot_note(plot, "Above: the hard guess. Below: the rows.");
    const rx_scores *scores = &curve->scores;
    size_t styles = rx_key_classes(plot, results, model);
    rx_plot_block(plot);
    for (size_t i = 0; i < scores->rows; i++)
        rx_plot_row(plot, (double[]){curve->x[i], (double)(scores->predicted[i] % styles) + 1}, 2);
    rx_plot_dots_by_class(plot, &curve->dots, styles);
    size_t stride = scores->width / 50 + 1; /* with many classes each curve gets fewer points */
    for (size_t style = 0; style < styles; style++) {
        rx_plot_block(plot);
        for (size_t run = style; run < scores->width; run += styles) {
            for (size_t i = 0; i < scores->rows; i += stride)
                rx_plot_row(
                    plot, (double[]){curve->x[i], scores->probability[run * scores->rows + i]}, 2);
            rx_plot_row(plot, (double[]){NAN, NAN}, 2);
        }
    }
    rx_plot_axis(plot, 'x', curve->feature, rx_extent_of_values(curve->x, scores->rows), 0);
    rx_plot_axis(plot, 'y', "Probability", (rx_extent){-0.1, 1.06, 1}, 0);
    rx_plot_command(plot,
                    "# Blocks: the hard guess (x, style), each class's rows, each class's curve.");
    rx_plot_panel(
        plot,
        "for [i=1:%zu] data index 0 using 1:($2 == i ? 1.05 : NaN) with points ls i pt 5\n"
        "for [i=1:%zu] data index i using 1:(-0.02 - 0.09*i/%zu) with points ls i ps 0.4\n"
        "for [i=1:%zu] data index i+%zu using 1:2 with lines ls i%s",
        styles, styles, styles, styles, styles, plot->hide_key ? "" : " title Name[i]");
}

static void draw_predictions(rx_plot *plot, const rx_fitted_curve *curve, const double *soft,
                             double threshold, const char *colour) {
    bool probability = curve->scores.probability != NULL;
    rx_extent extent = {-0.03, 1.03, 1};
    for (size_t i = 0; soft && i < curve->scores.rows; i++)
        rx_extent_add(&extent, soft[i]);
    rx_text clauses = rx_text_new(plot->arena);
    add_series(plot, &clauses, (rx_style){"#A0606060", rx_dash(0), 7, 1}, "rows",
               rx_format(plot->arena, "data index %zu with points",
                         rx_plot_dots(plot, &curve->dots, NULL)));
    if (curve->observed.count > 1)
        add_series(plot, &clauses, (rx_style){"#000000", rx_dash(0), 12, 1.2}, "share observed",
                   rx_format(plot->arena, "data index %zu with points",
                             rx_plot_band(plot, curve->observed)));
    if (soft)
        add_series(plot, &clauses, rx_reference_style(), "threshold",
                   rx_format(plot->arena, "%g", threshold));
    add_series(plot, &clauses, line_style("#000000", 0, 1.2), "hard guess",
               "data index 0 using 1:2 with steps");
    if (soft)
        add_series(plot, &clauses, line_style(colour, 0, 2.4), "soft guess",
                   "data index 0 using 1:3 with lines");
    if (soft && !probability) {
        rx_plot_note(plot, "No probability can lie in the shaded zones.");
        rx_plot_command(plot, "set style rectangle behind fc \"#FBE3DF\" fillstyle solid noborder\n"
                              "set object rectangle from graph 0,0 to graph 1, first 0\n"
                              "set object rectangle from graph 0,1 to graph 1, first 1");
        extent = (rx_extent){fmin(extent.low, -0.1), fmax(extent.high, 1.1), 1};
    }
    rx_plot_axis(plot, 'y',
                 probability ? "Probability"
                 : soft      ? "Fitted value"
                             : "Class",
                 extent, soft ? 0 : RX_AXIS_WHOLE);
    rx_plot_panel(plot, "%s", clauses.chars);
}

static void draw_two_classes(rx_plot *plot, const rx_results *results, size_t model,
                             const rx_fitted_curve *curve, const char *colour) {
    const rx_model_type *type = results->models[model].spec->type;
    const rx_scores *scores = &curve->scores;
    size_t positive = results->dataset->outcome.positive;
    bool straight = !scores->probability && rx_model_can(type, RX_FOR_REGRESSION);
    const double *soft = straight ? scores->raw : scores->probability;
    plot->how_to_read = straight
                            ? "Least squares fits the 0/1 target directly, so its soft guess can "
                              "leave the range of a probability; the hard guess only says which "
                              "side of the threshold it is on."
                            : "The hard guess only says which side of the threshold a row is on, "
                              "while the score below it also says how sure the model is.";
    rx_plot_note(plot, "1 stands for %s = %s.",
                 rx_shorten(plot->arena, results->dataset->outcome.name, RX_LONGEST_LABEL),
                 rx_caption_class(plot, results, positive));
    rx_plot_block(plot);
    for (size_t i = 0; i < scores->rows; i++)
        rx_plot_row(plot,
                    (double[]){curve->x[i], scores->predicted[i] == positive,
                               straight || scores->probability ? soft[i] : NAN, scores->raw[i]},
                    4);
    rx_plot_command(plot,
                    "# Block 0: x, hard guess, soft guess, score. Then rows and shares: x, y.");
    rx_extent along = rx_extent_of_values(curve->x, scores->rows);
    plot->panel_height = straight ? 330 : 220;
    plot->row_gap = 42;
    rx_plot_axis(plot, 'x', straight ? curve->feature : "", along, 0);
    draw_predictions(plot, curve, soft, results->models[model].predictor->threshold, colour);
    if (straight)
        return;
    rx_extent extent = rx_extent_of_values(scores->raw, scores->rows);
    rx_extent_add(&extent, 0);
    rx_plot_axis(plot, 'x', curve->feature, along, 0);
    rx_plot_axis(plot, 'y', rx_model_can(type, RX_GIVES_PROBABILITIES) ? "Log-odds" : "Score",
                 extent, 0);
    rx_plot_panel(plot, "0 lc \"#808080\"\ndata index 0 using 1:4 with lines lw 2.4 lc \"%s\"",
                  colour);
}

bool rx_draw_fit(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_fitted_curve *curve = rx_figure_data(results, "fitted_curve", model);
    if (!curve)
        return false;
    const char *colour = rx_model_colour(results, model);
    rx_outcome_kind kind = results->dataset->outcome.kind;
    rx_title_model(plot, results, model, "Fitted curve");
    rx_note_final_fit(plot, results, &curve->dots);
    if (kind == RX_REGRESSION)
        draw_regression(plot, results, curve, colour);
    else if (kind == RX_TWO_CLASSES)
        draw_two_classes(plot, results, model, curve, colour);
    else
        draw_many_classes(plot, results, model, curve);
    return true;
}
