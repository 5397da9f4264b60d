/* Axes whose tics neither crowd nor repeat. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_AXES_H
#define RX_REPORT_FIGURES_GNUPLOT_AXES_H

#include "report/figures/gnuplot/plot.h"

#include <math.h>

/* The range of the finite values added so far. */
typedef struct {
    double low, high, least_positive;
} rx_extent;

#define RX_NO_EXTENT ((rx_extent){INFINITY, -INFINITY, INFINITY})
#define RX_UNIT_EXTENT ((rx_extent){0, 1, 1})

void rx_extent_add(rx_extent *extent, double value);
/* The extent of the curves' x values, or of their y values and intervals. */
rx_extent rx_extent_of(const rx_band *curves, size_t count, char axis);

enum {
    RX_AXIS_LINEAR = 0,
    RX_AXIS_LOG = 1 << 0,         /* keeps a place for 0, if that is in the extent */
    RX_AXIS_LOG_IF_WIDE = 1 << 1, /* where the values span decades */
    RX_AXIS_TIGHT = 1 << 2,       /* no padding around the extent */
    RX_AXIS_REVERSED = 1 << 3,
    RX_AXIS_WHOLE = 1 << 4 /* tics at whole numbers alone */
};

/* `axis` is 'x' or 'y'. */
void rx_plot_axis(rx_plot *plot, char axis, const char *label, rx_extent extent, unsigned flags);

/* Makes the y axis a list, with row 1 at the top and each row `height` high. */
void rx_plot_rows(rx_plot *plot, const char *const *labels, size_t count, double height);

#endif
