/* Places a plot's heading, panels and key on a canvas that suits its medium. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_LAYOUT_H
#define RX_REPORT_FIGURES_GNUPLOT_LAYOUT_H

#include "report/figures/gnuplot/plot.h"

enum { RX_PAD = 14, RX_TITLE_SIZE = 15, RX_NOTE_SIZE = 11 };

/* Lengths are pixels, and positions count from the top left corner. */
typedef struct {
    double width, height;
    double inches; /* the width in print */
    double panel_width, panel_height;
    double panels_left, panels_top, panels_right, panels_bottom;
    double key_left, key_top;
    size_t widest_entry; /* gnuplot is told to ignore its width, for which there is room */
    const char *note;    /* a gnuplot expression, broken into lines */
} rx_canvas;

rx_canvas rx_plot_canvas(const rx_plot *plot);

#endif
