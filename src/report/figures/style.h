/* Colours, dashes and point shapes. */
#ifndef RX_REPORT_FIGURES_STYLE_H
#define RX_REPORT_FIGURES_STYLE_H

#include "base/error.h"

typedef struct {
    const char *colour; /* "#0072B2" */
    const char *dash;   /* a gnuplot dashtype */
    int point;          /* a gnuplot pointtype, or RX_NO_POINT */
    double width;
} rx_style;

enum { RX_NO_POINT = -1, RX_COLOURS = 8, RX_DASHES = 8 };

/* The colours come round again with the next dash. */
rx_style rx_palette_style(size_t index);
/* The last model, the baseline, is grey. */
rx_style rx_model_style(size_t model, size_t model_count);
/* For what models are held against: a diagonal, a threshold. */
rx_style rx_reference_style(void);
/* The same, to end a plot clause with. */
#define RX_REFERENCE_LINE "with lines lc \"#808080\" dt (5,5) lw 1.2"

/* Dash 0 is solid. */
const char *rx_dash(size_t index);

/* 0xRRGGBB of the colour mixed with white; strength 0 is white. */
unsigned rx_tint(const char *colour, double strength);

#endif
