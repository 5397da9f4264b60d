/* Colours, dashes and point shapes. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_STYLE_H
#define RX_REPORT_FIGURES_GNUPLOT_STYLE_H

#include "base/error.h"

typedef struct {
    const char *colour; /* "#0072B2" */
    const char *dash;   /* a gnuplot dashtype */
    int point;          /* a gnuplot pointtype, or RX_NO_POINT */
    double width;
} rx_style;

enum { RX_NO_POINT = -1, RX_COLOURS = 10, RX_DASHES = 10 };

/* Styles differ in colour, dash and point, so that they can be told apart in grey. Past the last
 * colour, the colours repeat with other dashes. */
rx_style rx_palette_style(size_t index);
/* A palette style, or grey for the baseline. */
rx_style rx_model_style(size_t model, size_t baseline);
/* For reference lines, such as a diagonal or a threshold. */
rx_style rx_reference_style(void);
/* The reference style as the end of a plot clause. */
#define RX_REFERENCE_LINE "with lines lc \"#808080\" dt (5,5) lw 1.2"

/* The negative rows, where the positive ones have the model's colour. */
#define RX_NEGATIVE_COLOUR "#787878"

/* Dash 0 is solid. */
const char *rx_dash(size_t index);

/* 0xRRGGBB of the colour mixed with white; strength 0 is white. */
unsigned rx_tint(const char *colour, double strength);

#endif
