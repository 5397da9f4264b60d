/* A panel with one curve for each entry of the key. */
#ifndef RX_REPORT_FIGURES_PARTS_CURVES_H
#define RX_REPORT_FIGURES_PARTS_CURVES_H

#include "report/figures/gnuplot/axes.h"

typedef enum {
    RX_AS_LINES,         /* with interval bands, and no markers */
    RX_AS_JOINED_POINTS, /* with error bars */
    RX_AS_POINTS,        /* with error bars */
    RX_AS_ROWS           /* x is from rx_place_in_row(); y is drawn horizontally and printed */
} rx_curve_style;

/* With more entries than this, the intervals of lines would hide the lines and are left out. */
enum { RX_MOST_BANDS = 9 };

/* Curves may be empty. `beneath` is NULL, or plot clauses to draw first. The curves become the
 * next blocks of the data. */
void rx_plot_curves(rx_plot *plot, const rx_band *curves, rx_curve_style look, const char *beneath);

/* Lines with one marker each, or none where its y is NaN. Readers take a marker on a line for the
 * model's threshold, so it must never be anything else. */
void rx_plot_marked_lines(rx_plot *plot, const rx_band *curves, const rx_band_point *marks);

/* Adds a point to a curve that starts as {0}. */
void rx_curve_add(rx_arena *arena, rx_band *curve, rx_band_point point);
/* Adds a point that has no interval. */
void rx_curve_add_xy(rx_arena *arena, rx_band *curve, double x, double y);
bool rx_curves_have_bounds(const rx_band *curves, size_t count);

/* The position of point `entry` of `count` within a row of rx_plot_rows(). Both count from 0. */
double rx_place_in_row(size_t row, size_t entry, size_t count);
/* The height of a row with room for `count` points and their printed values. */
double rx_row_height(size_t count);

/* For a figure without room for all: the positions of the `most` largest sizes, in rising order. */
size_t *rx_largest_positions(rx_arena *arena, const double *sizes, size_t count, size_t most);

#endif
