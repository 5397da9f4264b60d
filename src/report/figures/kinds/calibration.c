/* The figure `calibration`: the observed share of positives against the predicted probability. With
 * two classes each model has a panel with its smooth curve, its bins and a histogram. Many classes,
 * or many models, share one panel of bins. */
#include "report/figures/parts/captions.h"

#include "base/parallel.h"

enum { MOST_BARS = 50, HISTOGRAMS_IN_A_PANEL = 7, MEASURES_SIZE = 11 };

static rx_band bins_of(rx_arena *arena, const rx_evaluation *evaluation, bool bars) {
    rx_band bins = {0};
    for (size_t i = 0; i < evaluation->bin_count; i++) {
        rx_calibration_bin bin = evaluation->bins[i];
        rx_curve_add(arena, &bins,
                     (rx_band_point){bin.predicted, bin.observed, bars ? bin.observed_low : NAN,
                                     bars ? bin.observed_high : NAN});
    }
    return bins;
}

/* Where a probability lies on the axes, in a unit of their own. */
static double position(rx_extent extent, unsigned scale, double probability) {
    return scale == RX_AXIS_LOG ? log1p(probability / extent.least_positive) : probability;
}

/* Joins the steps of the grid into bars of about one width. A bar's area is its share of the rows,
 * and the highest has the height 1. Each row of the block has a middle, a height and two edges. */
static size_t put_histogram(rx_plot *plot, const double *shares, rx_extent extent, unsigned scale) {
    double bars[RX_RISK_STEPS][4],
        least_width = 0.99 * position(extent, scale, extent.high) / MOST_BARS;
    double left = 0, share = 0, highest = 0;
    size_t count = 0;
    for (size_t step = 0; step < RX_RISK_STEPS; step++) {
        double right = rx_risk_step(step),
               width = position(extent, scale, right) - position(extent, scale, left);
        share += shares[step];
        if (width < least_width && step + 1 < RX_RISK_STEPS)
            continue;
        double *bar = bars[count++];
        bar[0] = (left + right) / 2;
        bar[1] = share / fmax(width, least_width);
        bar[2] = left;
        bar[3] = right;
        highest = fmax(highest, bar[1]);
        left = right;
        share = 0;
    }
    size_t block = rx_plot_block(plot);
    for (size_t i = 0; i < count; i++) {
        bars[i][1] /= highest;
        rx_plot_row(plot, bars[i], 4);
    }
    return block;
}

/* The entry's bins are the data's block of the same number. */
static void draw_model(rx_plot *plot, const rx_evaluation *evaluation, size_t entry, rx_band bins,
                       rx_extent extent, unsigned scale) {
    rx_text out = rx_text_new(plot->arena);
    size_t style = entry + 1;
    rx_text_printf(&out,
                   "data index %zu using 1:2:3:4:(0):2 axes x1y2 with boxxyerror lc \"#D0D0D0\" "
                   "fillstyle solid border lc \"white\"\n",
                   put_histogram(plot, evaluation->risk_shares, extent, scale));
    rx_text_put(&out, "x " RX_REFERENCE_LINE "\n");
    rx_band curve = evaluation->calibration_curve;
    if (curve.count > 1) {
        size_t block = rx_plot_band(plot, curve);
        if (rx_curves_have_bounds(&curve, 1))
            rx_text_printf(&out,
                           "data index %zu using 1:3:4 with filledcurves ls %zu fillstyle "
                           "transparent solid 0.16 noborder\n",
                           block, style);
        rx_text_printf(&out, "data index %zu using 1:2 with lines ls %zu dt solid lw 2\n", block,
                       style);
    }
    if (rx_curves_have_bounds(&bins, 1))
        rx_text_printf(&out,
                       "data index %zu using 1:(valid(3) ? $2 : NaN):3:4 with yerrorbars ls %zu lw "
                       "0.7 dt solid pt -1\n",
                       entry, style);
    rx_text_printf(&out, "data index %zu using 1:2 with points ls %zu", entry, style);
    rx_plot_panel(plot, "%s", out.chars);
}

static void draw_panels(rx_plot *plot, const rx_results *results, const size_t *models,
                        const rx_band *bins, rx_extent extent, unsigned scale) {
    size_t count = plot->entry_count;
    bool simpler = false;
    plot->hide_key = true;
    plot->columns = plot->medium->aspect > 0 ? (count > 3 ? (count + 1) / 2 : count)
                    : count == 4             ? 2
                                             : rx_min(count, 3);
    plot->panel_width = plot->panel_height = count == 1 ? 400 : plot->columns == 2 ? 310 : 240;
    plot->least_width = 150;
    plot->headroom = 34;
    plot->row_gap = 96;
    rx_plot_axis(plot, 'x', "Predicted probability", extent, scale);
    rx_plot_axis(plot, 'y', "Observed share", extent, scale);
    rx_plot_command(plot,
                    "set y2range [0:%d]  # for the histogram\n"
                    "set border 3 front linecolor \"#444444\"",
                    HISTOGRAMS_IN_A_PANEL);
    double room = rx_panel_length(plot, 'x') + plot->right - 4; /* for a panel's heading */
    for (size_t i = 0; i < count; i++)
        rx_plot_band(plot, bins[i]);
    for (size_t i = 0; i < count; i++) {
        const rx_model_result *model = &results->models[models[i]];
        const char *name = rx_shorten_to_width(plot->arena, model->spec->name, room / RX_FONT_SIZE);
        const char *ici = rx_caption_measure(plot, model, "ici", "ICI"),
                   *slope = rx_caption_measure(plot, model, "calibration_slope", "slope");
        const char *measures = rx_format(plot->arena, "%s%s", ici, slope);
        if (MEASURES_SIZE * rx_text_ems(measures) > room)
            measures = ici;
        rx_plot_command(
            plot,
            "set label 101 %s at graph 0, graph 1 offset 0,1.6\n"
            "set label 102 %s at graph 0, graph 1 offset 0,0.7 font \",%d\" textcolor \"#555555\"",
            rx_gnuplot_string(plot->arena, name),
            rx_gnuplot_string(plot->arena, *measures ? measures + 2 : ""), MEASURES_SIZE);
        draw_model(plot, &model->evaluation, i, bins[i], extent, scale);
        simpler |= model->evaluation.simpler_calibration;
    }
    rx_plot_note(
        plot,
        "The curve is a spline of the log-odds%s. Grey bars show where the probabilities lie.",
        simpler ? "; few rows, ties or separated classes made some simpler, or left none" : "");
}

bool rx_draw_calibration(rx_plot *plot, const rx_results *results) {
    bool many = results->dataset->outcome.kind == RX_MANY_CLASSES;
    bool panels = !many && rx_baseline_of(results) <= RX_MOST_BANDS;
    rx_band *bins = RX_NEW(plot->arena, rx_band, results->model_count);
    size_t *models = RX_NEW(plot->arena, size_t, results->model_count);
    rx_extent extent = {0, 0, 1};
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        if (model->evaluation.bin_count == 0)
            continue;
        models[plot->entry_count] = index;
        rx_band own = bins[plot->entry_count] = bins_of(plot->arena, &model->evaluation, panels);
        for (const rx_band_point *point = own.points; point < own.points + own.count; point++)
            rx_extent_add(&extent, fmax(point->x, fmax(point->y, point->high)));
        rx_band curve = model->evaluation.calibration_curve;
        for (size_t i = 0; panels && i < curve.count; i++)
            rx_extent_add(&extent, fmax(curve.points[i].x, curve.points[i].y));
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
    extent.high = extent.high > 0.7 || extent.high == 0 ? 1 : extent.high;
    /* On even axes all the points of a rare class would sit in one corner. */
    double prevalence = rx_measure_of(&results->models[0].evaluation, "prevalence")->value;
    unsigned scale = prevalence > 0 && prevalence < 0.1 ? RX_AXIS_LOG : RX_AXIS_LINEAR;
    if (scale == RX_AXIS_LOG) {
        extent.least_positive = pow(10, round(log10(prevalence)) - 1);
        rx_plot_note(plot, "Both axes are stretched near 0.");
    }
    if (panels) {
        draw_panels(plot, results, models, bins, extent, scale);
    } else {
        plot->panel_width = plot->panel_height = 400;
        rx_plot_axis(plot, 'x', "Mean predicted probability", extent, scale);
        rx_plot_axis(plot, 'y', "Observed share", extent, scale);
        rx_plot_curves(plot, bins, many ? RX_AS_POINTS : RX_AS_JOINED_POINTS,
                       "x " RX_REFERENCE_LINE);
    }
    rx_note_intervals(plot, "Bands and whiskers", bins, plot->entry_count);
    return true;
}
