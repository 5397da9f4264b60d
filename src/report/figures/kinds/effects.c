/* The figure `effects-N`: a small panel for each of a model's strongest columns, with the mean
 * prediction along the column, its limits, and bars that show where the rows lie. */
#include "report/figures/parts/captions.h"

#include "base/parallel.h"

enum {
    MOST_PANELS = 12,
    MOST_LEVELS = 10,
    MOST_CLASSES = 8,
    MOST_BANDED = 4,
    LONGEST_LEVEL = 22,
    LEVEL_SIZE = 11
};

typedef struct {
    rx_plot *plot;
    const rx_effects *effects;
    size_t *classes, class_count; /* those that are drawn, in their order */
    rx_extent extent;             /* of the shared y axis */
    bool has_limits, lacks_levels;
} effects_plot;

/* The points of a curve that are drawn: all numbers, or the commonest levels. */
static size_t *shown_points(rx_arena *arena, const rx_effect_curve *curve, size_t *count) {
    *count = curve->column->levels ? rx_min(curve->count, MOST_LEVELS) : curve->count;
    return rx_largest_positions(arena, curve->shares, curve->count, *count);
}

static void choose_classes(effects_plot *self, const rx_results *results, size_t model) {
    rx_plot *plot = self->plot;
    size_t width = self->effects->width;
    self->class_count = rx_min(width, MOST_CLASSES);
    self->classes = rx_largest_positions(
        plot->arena, width > 1 ? results->class_rows : &(double){1}, width, self->class_count);
    plot->hide_key = width == 1;
    if (width == 1)
        rx_plot_entry(plot, (rx_style){rx_model_colour(results, model), rx_dash(0), 7, 2}, "");
    for (size_t i = 0; width > 1 && i < self->class_count; i++)
        rx_plot_entry(
            plot, rx_palette_style(i),
            rx_format(plot->arena, "%s = %s",
                      rx_shorten(plot->arena, results->dataset->outcome.name, LONGEST_LEVEL),
                      rx_caption_class(plot, results, self->classes[i])));
}

static void measure_curve(effects_plot *self, const rx_effect_curve *curve) {
    size_t count, *shown = shown_points(self->plot->arena, curve, &count);
    self->lacks_levels |= count < curve->count;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < self->class_count; k++) {
            rx_band_point point = curve->points[self->classes[k] * curve->count + shown[i]];
            rx_extent_add(&self->extent, point.y);
            if (self->class_count > MOST_BANDED || !(point.low < point.high))
                continue;
            self->has_limits = true;
            rx_extent_add(&self->extent, point.low);
            rx_extent_add(&self->extent, point.high);
        }
}

/* Names the levels under their points, slanted if they do not fit side by side. They are labels,
 * since gnuplot would read a tic's text as a format. */
static void level_axis(rx_plot *plot, const rx_effect_curve *curve, const size_t *shown,
                       size_t count) {
    const char **names = RX_NEW(plot->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = rx_shorten(plot->arena, curve->column->levels[(size_t)curve->points[shown[i]].x],
                              LONGEST_LEVEL);
    const char *array = rx_format(plot->arena, "Level%zu", plot->panels + 1);
    double widest = rx_plot_array(plot, array, names, count) * LEVEL_SIZE / RX_FONT_SIZE;
    bool slanted = widest > rx_panel_length(plot, 'x') / (double)count;
    if (slanted) {
        plot->row_gap = fmax(plot->row_gap, 0.66 * widest + 46);
        if (plot->panels % plot->columns == 0)
            plot->left = fmax(plot->left, 0.71 * widest);
        plot->bottom = fmax(plot->bottom, 0.66 * widest + 24);
    }
    rx_plot_command(plot,
                    "set xrange [0.5:%zu.5]; unset xtics\n"
                    "set for [i=1:%zu] label %s[i] at first i, graph 0 font \",%d\" %s",
                    count, count, array, LEVEL_SIZE,
                    slanted ? "right rotate by 45 offset 0,-0.5" : "center offset 0,-0.9");
}

static void number_axis(rx_plot *plot, const rx_effect_curve *curve, double spacing) {
    rx_extent extent = {curve->points[0].x - spacing / 2,
                        curve->points[curve->count - 1].x + spacing / 2, INFINITY};
    bool whole = true;
    for (size_t i = 0; i < curve->count; i++)
        whole &= curve->points[i].x == floor(curve->points[i].x);
    plot->axis_commands[0] = NULL; /* a panel of levels may have come between */
    rx_plot_command(plot, "set xtics out nomirror scale 0.5,0 offset 0,0.3*svg font \",%d\"",
                    LEVEL_SIZE);
    rx_plot_axis(plot, 'x', "", extent, RX_AXIS_TIGHT | (whole ? RX_AXIS_WHOLE : 0));
}

/* Writes a block for each class: x, y, low, high, and the bar's height from 0 to 1. Returns the
 * least distance between two values of x. */
static double put_blocks(const effects_plot *self, const rx_effect_curve *curve,
                         const size_t *shown, size_t count) {
    double tallest = 0, spacing = curve->column->levels ? 1 : INFINITY;
    for (size_t i = 0; i < count; i++) {
        tallest = fmax(tallest, curve->shares[shown[i]]);
        if (i > 0 && !curve->column->levels)
            spacing = fmin(spacing, curve->points[i].x - curve->points[i - 1].x);
    }
    for (size_t k = 0; k < self->class_count; k++) {
        rx_plot_block(self->plot);
        for (size_t i = 0; i < count; i++) {
            rx_band_point point = curve->points[self->classes[k] * curve->count + shown[i]];
            if (curve->column->levels)
                point.x = rx_place_in_row(i, k, self->class_count);
            rx_plot_row(self->plot,
                        (double[]){point.x, point.y, point.low, point.high,
                                   tallest > 0 ? curve->shares[shown[i]] / tallest : 0},
                        5);
        }
    }
    return spacing;
}

static void draw_panel(const effects_plot *self, const rx_effect_curve *curve) {
    rx_plot *plot = self->plot;
    size_t count, *shown = shown_points(plot->arena, curve, &count), first = plot->blocks;
    bool levels = curve->column->levels, few = curve->count <= MOST_LEVELS;
    double spacing = put_blocks(self, curve, shown, count);
    if (levels)
        level_axis(plot, curve, shown, count);
    else
        number_axis(plot, curve, spacing);

    const char *rest =
        count < curve->count ? rx_format(plot->arena, " (%zu of %zu)", count, curve->count) : "";
    size_t fitting = RX_LONGEST_LABEL;
    const char *title;
    do
        title = rx_format(plot->arena, "%s%s",
                          rx_shorten(plot->arena, curve->column->name, fitting--), rest);
    while (RX_FONT_SIZE * rx_text_ems(title) > rx_panel_length(plot, 'x') + 16);
    rx_plot_command(plot, "set label %s at graph 0, graph 1 offset 0,0.8",
                    rx_gnuplot_string(plot->arena, title));
    rx_plot_command(plot, "%s",
                    plot->panels % plot->columns ? "unset ylabel; set ytics format \"\""
                                                 : "set ylabel Quantity[1]; set ytics format Tic");

    const char *each = rx_format(plot->arena, "for [i=1:%zu] data index i%+ld using",
                                 self->class_count, (long)first - 1);
    rx_text out = rx_text_new(plot->arena);
    rx_text_printf(&out,
                   "data index %zu using %s:5:(%.12g) axes x1y2 with boxes lc \"#D0D0D0\" "
                   "fillstyle solid noborder\n",
                   first, levels ? "($0+1)" : "1", (levels || few ? 0.5 : 0.85) * spacing);
    if (self->has_limits)
        rx_text_printf(&out, "%s %s\n", each,
                       levels || few
                           ? "1:(valid(3) ? $2 : NaN):3:4 with yerrorbars ls i lw 1.3 dt 1 pt -1"
                           : "1:3:4 with filledcurves ls i fs transparent solid 0.18 noborder");
    rx_text_printf(&out, "%s 1:2 with %s ls i%s", each,
                   levels ? "points"
                   : few  ? "linespoints"
                          : "lines",
                   levels || few ? " ps 0.6" : "");
    if (plot->panels == 0 && !plot->hide_key)
        rx_text_printf(&out, "\nfor [i=1:%zu] keyentry with linespoints ls i title Name[i]",
                       self->class_count);
    rx_plot_panel(plot, "%s", out.chars);
}

static void write_notes(const effects_plot *self, const rx_results *results, size_t panels) {
    rx_plot *plot = self->plot;
    rx_plot_note(plot, "Fitted on %s: the mean %s over %s rows, with one column set.",
                 rx_final_rows_in_words(results),
                 rx_shorten(plot->arena, self->effects->quantity, RX_LONGEST_NAME),
                 rx_format_count(plot->arena, (double)self->effects->rows));
    rx_plot_note(plot, "Grey bars: where the rows lie.");
    if (self->has_limits)
        rx_plot_note(plot, "Bands and whiskers: %s intervals.",
                     rx_format_confidence(plot->arena, results->experiment->report.confidence));
    if (panels < self->effects->count)
        rx_plot_note(plot, "The %zu strongest of %zu columns.", panels, self->effects->count);
    if (self->lacks_levels)
        rx_plot_note(plot, "Only a column's %d commonest levels are drawn.", MOST_LEVELS);
    if (self->class_count < self->effects->width)
        rx_plot_note(plot, "The %zu commonest of %zu classes.", self->class_count,
                     self->effects->width);
}

bool rx_draw_effects(rx_plot *plot, const rx_results *results, size_t model) {
    effects_plot self = {plot, rx_figure_data(results, "effects", model), .extent = RX_NO_EXTENT};
    if (!self.effects || self.effects->count == 0)
        return false;
    size_t panels = rx_min(self.effects->count, MOST_PANELS);
    plot->title = rx_format(plot->arena, "What moves the predictions of %s",
                            rx_caption_model(plot, results, model));
    plot->how_to_read = "Each panel shows the mean prediction if every row had that value in one "
                        "column; the strongest columns come first, and all share one scale.";
    choose_classes(&self, results, model);
    for (size_t i = 0; i < panels; i++)
        measure_curve(&self, &self.effects->curves[i]);
    write_notes(&self, results, panels);

    plot->columns = panels == 4 ? 2 : plot->medium->aspect > 0 && panels > 6 ? 4 : 3;
    plot->panel_width = panels == 1 ? 420 : panels == 2 || panels == 4 ? 290 : 210;
    plot->panel_height = panels == 1 ? 280 : 160;
    plot->headroom = 16;
    plot->row_gap = 62;
    plot->bottom = 40;
    /* The lowest seventh of each panel is kept for the bars, but no probability is below 0. */
    double lowest = self.extent.low - (self.extent.high - self.extent.low) / 6;
    self.extent.low = self.effects->are_probabilities ? fmax(lowest, 0) : lowest;
    const char *quantity = self.effects->are_probabilities                   ? "Probability"
                           : results->dataset->outcome.kind == RX_REGRESSION ? "Prediction"
                                                                             : "Score";
    rx_plot_axis(plot, 'y', quantity, self.extent, 0);
    plot->column_gap = 26;
    rx_plot_array(plot, "Quantity", &quantity, 1);
    rx_plot_command(plot, "Tic = \"%%.11g\"; set y2range [0:8]\n"
                          "# Blocks by column and class: x, mean, low, high, height of the bar.");
    for (size_t i = 0; i < panels; i++)
        draw_panel(&self, &self.effects->curves[i]);
    return true;
}
