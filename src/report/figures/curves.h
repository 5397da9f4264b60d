/* A panel with one curve for each entry of the key. */
#ifndef RX_REPORT_FIGURES_CURVES_H
#define RX_REPORT_FIGURES_CURVES_H

#include "report/figures/axes.h"

typedef enum {
    RX_AS_LINES,         /* in their bands, and marked so that equal lines both show */
    RX_AS_JOINED_POINTS, /* with error bars */
    RX_AS_POINTS,        /* with error bars */
    RX_AS_ROWS           /* x is a place among rx_plot_rows(); y is drawn across, and printed */
} rx_curve_look;

/* With more entries than this, the intervals of lines would hide the lines and are left out. */
enum { RX_MOST_BANDS = 9 };

/* Curves may be empty. `beneath` is NULL, or plot clauses to draw first. The curves become the
 * next blocks of the data. */
void rx_plot_curves(rx_plot *plot, const rx_band *curves, rx_curve_look look, const char *beneath);

/* Adds a point to a curve that starts as {0}. */
void rx_curve_add(rx_arena *arena, rx_band *curve, rx_band_point point);
/* Likewise, one without an interval. */
void rx_curve_add_xy(rx_arena *arena, rx_band *curve, double x, double y);
bool rx_curves_have_bounds(const rx_band *curves, size_t count);

/* Where the `entry`-th of `count` points stands within a row (both from 0). */
double rx_place_in_row(size_t row, size_t entry, size_t count);
/* Of a row with room for that many points and their values. */
double rx_row_height(size_t count);

#endif
