/* The figure `scores-N`: a histogram of each class's held-out scores. The threshold cuts the two
 * histograms into the four cells of the confusion matrix. */
#include "report/figures/parts/captions.h"

#include "report/threshold_text.h"

static const struct {
    const char *name, *meaning;
} cells[2][2] = {{{"TN", "rightly passed"}, {"FP", "false alarm"}},
                 {{"FN", "missed"}, {"TP", "found"}}}; /* by actual and predicted class */

typedef struct {
    rx_plot *plot;
    const rx_results *results;
    const rx_model_result *model;
    const rx_score_histogram *histogram;
} scores_plot;

/* Where a value of the histogram's scale lies on the axis, which rises in the units people read. */
static double on_axis(const scores_plot *self, double value) {
    const rx_scores *scores = self->model->scores;
    if (self->histogram->scale == RX_SCALE_EVEN)
        return rx_mirror_threshold(scores, value);
    value = scores->flags_below ? -value : value;
    return self->histogram->scale == RX_SCALE_LOG ? exp(value) : value;
}

static double edge_of(const scores_plot *self, size_t bin) {
    return on_axis(self, self->histogram->low + self->histogram->width * (double)bin);
}

/* Marks an axis of log-odds with probabilities, the roundest first, as far as they have room. */
static void mark_probabilities(rx_plot *plot, rx_extent extent) {
    static const double wanted[] = {0.5,    0.1,  0.9,  0.01, 0.99, 0.001, 0.999, 1e-4,
                                    0.9999, 0.03, 0.97, 0.3,  0.7,  0.003, 0.997, 0.2,
                                    0.8,    0.05, 0.95, 0.02, 0.98, 0.005, 0.995};
    double places[RX_COUNT(wanted)],
        room = 52 * (extent.high - extent.low) / rx_panel_length(plot, 'x');
    size_t count = 0;
    rx_text tics = rx_text_new(plot->arena);
    for (size_t i = 0; i < RX_COUNT(wanted); i++) {
        double place = log(wanted[i] / (1 - wanted[i]));
        bool has_room = place >= extent.low && place <= extent.high;
        for (size_t other = 0; other < count; other++)
            has_room &= fabs(place - places[other]) >= room;
        if (!has_room)
            continue;
        rx_text_item(&tics, ", ", "\"%g\" %.6g", wanted[i], place);
        places[count++] = place;
    }
    rx_plot_command(plot, "set xtics (%s)", tics.chars);
}

static void score_axis(const scores_plot *self, bool labelled) {
    static const char *const remarks[] = {[RX_SCALE_EVEN] = "",
                                          [RX_SCALE_LOG_ODDS] = " (log-odds scale)",
                                          [RX_SCALE_LOG] = " (log scale)"};
    const rx_model_spec *spec = self->model->spec;
    rx_score_scale scale = self->histogram->scale;
    bool probability = self->model->scores->probability != NULL;
    const char *name =
        rx_model_can(spec->type, RX_TAKES_COLUMNS) && spec->calibrate == RX_CALIBRATE_NONE
            ? spec->options.score_columns[0]
        : probability ? "Predicted probability"
                      : "Score";
    rx_extent extent = RX_NO_EXTENT;
    rx_extent_add(&extent, edge_of(self, 0));
    rx_extent_add(&extent, edge_of(self, self->histogram->bins));
    rx_plot_axis(self->plot, 'x',
                 labelled ? rx_format(self->plot->arena, "%s%s", name, remarks[scale]) : "", extent,
                 scale == RX_SCALE_LOG ? RX_AXIS_LOG : RX_AXIS_TIGHT);
    if (scale == RX_SCALE_LOG_ODDS)
        mark_probabilities(self->plot, extent);
}

/* Names a cell above its side of the panel, next to a patch of its colour. */
static void label_cell(const scores_plot *self, size_t actual, size_t flagged, unsigned colour) {
    rx_plot *plot = self->plot;
    size_t positive = self->results->dataset->outcome.positive;
    size_t row = actual ? positive : 1 - positive, column = flagged ? positive : 1 - positive;
    double count = self->model->evaluation.confusion[2 * row + column];
    double all = rx_held_out_rows_of(&self->model->evaluation, 2, row);
    bool right = (flagged != 0) != self->model->scores->flags_below;
    const char *where = right ? "1-16/Wide" : "16/Wide", *align = right ? "right" : "left";
    /* A few rows of a large class must not round to 0%, nor the rest to 100%. */
    double fewer = fmin(count, all - count) / all;
    int digits = fewer > 0 ? (int)fmin(fmax(ceil(-log10(100 * fewer)), 1), 4) : 0;
    const char *share =
        all > 0 ? rx_format(plot->arena, " (%.*f%%)", digits, 100 * count / all) : "";
    rx_plot_command(plot,
                    "set label \"\" at graph %s, graph 1+30/Tall point pt 5 ps 1.1 lc \"#%06X\"\n"
                    "set label \"%s: %s\" at graph %s, graph 1+30/Tall %s\n"
                    "set label \"%s%s\" at graph %s, graph 1+13/Tall %s",
                    right ? "1-5/Wide" : "5/Wide", colour, cells[actual][flagged].name,
                    cells[actual][flagged].meaning, where, align,
                    rx_format_rows(plot->arena, count), share, where, align);
}

static void draw_class(const scores_plot *self, size_t actual, const char *colour) {
    rx_plot *plot = self->plot;
    const rx_score_histogram *histogram = self->histogram;
    size_t block = rx_plot_block(plot);
    rx_extent heights = {0, 0, 1};
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        double row[] = {edge_of(self, bin), edge_of(self, bin + 1),
                        100 * histogram->shares[actual][0][bin],
                        100 * histogram->shares[actual][1][bin]};
        rx_plot_row(plot, row, RX_COUNT(row));
        rx_extent_add(&heights, 1.05 * (row[2] + row[3]));
    }
    heights.high = heights.high > 0 ? heights.high : 1;
    score_axis(self, !actual);
    rx_plot_axis(plot, 'y', actual ? "% of positives" : "% of negatives", heights, RX_AXIS_TIGHT);
    unsigned colours[2] = {rx_tint(colour, 0.35), rx_tint(colour, 1)};
    for (size_t flagged = 0; flagged < 2; flagged++)
        label_cell(self, actual, flagged, colours[flagged]);
    double threshold = on_axis(self, histogram->threshold);
    if (fabs(histogram->threshold) < 1e100)
        rx_plot_command(
            plot, "set arrow from %.12g, graph 0 to %.12g, graph 1 nohead front lw 1.5 dt (6,4)",
            threshold, threshold);
    rx_plot_panel(
        plot,
        "data index %zu using 1:($3 > 0 ? $3 : NaN):1:2:4:($3+$4) with boxxyerror lc \"#%06X\"\n"
        "data index %zu using 1:($4 > 0 ? $4 : NaN):1:2:(0):4 with boxxyerror lc \"#%06X\"",
        block, colours[0], block, colours[1]);
}

bool rx_draw_scores(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_score_histograms *histograms = rx_figure_data(results, "score_histograms", model);
    if (!histograms)
        return false;
    scores_plot self = {plot, results, &results->models[model], &histograms->scores};
    rx_title_model(plot, results, model, "Scores by class");
    plot->how_to_read =
        "The positive rows are above and the negative ones below, and the dark bars are flagged. "
        "Moving the threshold trades misses for false alarms; only less overlap reduces both.";
    rx_note_validation(plot, results);
    rx_plot_note(plot, "Dashed line: the threshold, which flags %s%s.",
                 rx_describe_threshold(plot->arena, self.model, self.model->predictor->threshold),
                 histograms->thresholds_differ ? " in the final fit; each fold has its own" : "");
    rx_plot_note(
        plot,
        "Each class has its own vertical scale, and the end bars take in the rows beyond them.");
    if (results->folds[results->fold_count - 1].repeat > 0)
        rx_plot_note(plot, "The bars are of the first repeat, and the counts are means of all.");
    plot->panel_height = 130;
    plot->least_height = 84;
    plot->least_width = 330;
    plot->headroom = 36;
    plot->row_gap = 80;
    rx_plot_command(
        plot,
        "# A block for the positive rows and one for the negative ones. Columns: a bar's\n"
        "# two edges, and the percent of the class in it that is passed and flagged.\n"
        "set style fill solid noborder; unset grid; set border 3 front linecolor \"#444444\"");
    draw_class(&self, 1, rx_model_colour(results, model));
    draw_class(&self, 0, RX_NEGATIVE_COLOUR);
    return true;
}
