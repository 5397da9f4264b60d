/* The palette, and the line style of each model. */
#include "report/figures/gnuplot/style.h"

#include "report/figures/figures.h"

#include <math.h>
#include <stdlib.h>

/* Okabe and Ito's palette for colour-blind readers, without the yellow, which fades on white,
 * and then the wine, indigo and olive of Paul Tol's muted palette. */
static const char *const colours[RX_COLOURS] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                                "#E69F00", "#56B4E9", "#000000", "#882255",
                                                "#332288", "#999933"};
static const char *const dashes[RX_DASHES] = {
    "solid", "(8,5)",          "(1,4)",      "(10,4,1,4)", "(18,5)",
    "(3,8)", "(10,4,1,4,1,4)", "(16,4,5,4)", "(1,3,1,9)",  "(5,3,5,10)"};
/* Filled shapes, then open ones. Their count shares no factor with that of the colours. */
static const int points[] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10};

const char *rx_dash(size_t index) {
    return dashes[index % RX_DASHES];
}

rx_style rx_palette_style(size_t index) {
    return (rx_style){colours[index % RX_COLOURS], rx_dash(index + index / RX_COLOURS),
                      points[index % RX_COUNT(points)], 1.8};
}

rx_style rx_reference_style(void) {
    return (rx_style){"#808080", "(5,5)", RX_NO_POINT, 1.2};
}

rx_style rx_model_style(size_t model, size_t baseline) {
    if (model != baseline)
        return rx_palette_style(model);
    rx_style grey = rx_reference_style();
    grey.point = 2;
    return grey;
}

const char *rx_model_colour(const rx_results *results, size_t model) {
    return rx_model_style(model, rx_baseline_of(results)).colour;
}

unsigned rx_tint(const char *colour, double strength) {
    unsigned long full = strtoul(colour + 1, NULL, 16);
    unsigned mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double channel = (double)((full >> shift) & 0xFF);
        mixed |= (unsigned)lround(255 - strength * (255 - channel)) << shift;
    }
    return mixed;
}
