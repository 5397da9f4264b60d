/* What each value of `report.style` means for a figure's size and text. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_MEDIUM_H
#define RX_REPORT_FIGURES_GNUPLOT_MEDIUM_H

#include "config/experiment.h"

/* Type has the same size in pixels in every medium. It looks larger on a canvas of fewer pixels. */
typedef struct {
    /* The canvas takes the first of these widths that has room, and grows past the last if it must.
     * Without any, it is as large as the figure likes. */
    struct {
        double pixels, inches;
    } widths[2];
    double aspect;       /* width over height; 0 leaves the height free */
    double dpi;          /* of a PNG */
    bool has_heading;    /* the title and the small print are in the picture */
    size_t longest_name; /* of a model, in characters */
} rx_medium;

const rx_medium *rx_medium_of(rx_figure_style style);

#endif
