/* The table of styles. */
#include "report/figures/gnuplot/medium.h"

static const rx_medium media[] = {
    /* Compression is most of what a PNG costs, so it gets no more pixels than a screen needs. */
    [RX_FOR_SCREEN] = {.dpi = 144, .has_heading = true, .longest_name = 100},
    /* One column of 85 mm or two of 175 mm, both with type of 7 points. */
    [RX_FOR_PAPER] = {.widths = {{448, 85 / 25.4}, {922, 175 / 25.4}},
                      .dpi = 300,
                      .longest_name = 48},
    /* The usual slide of 13 1/3 by 7 1/2 inches, with type of 16 points. */
    [RX_FOR_SLIDES] = {.widths = {{768, 40.0 / 3}},
                       .aspect = 16.0 / 9,
                       .dpi = 144,
                       .has_heading = true,
                       .longest_name = 36},
};

const rx_medium *rx_medium_of(rx_figure_style style) {
    return &media[style];
}
