/* Runs gnuplot to turn the scripts in a folder into pictures. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_RENDER_H
#define RX_REPORT_FIGURES_GNUPLOT_RENDER_H

#include "report/figures/figures.h"

/* The seconds that gnuplot may take over one file. */
enum { RX_GNUPLOT_TIMEOUT = 10 };

/* Draws figure i in the formats whose bits are set in wanted[i], and fills in `rendered` and the
 * gnuplot version. An incomplete picture is deleted, and SVG stands in where gnuplot lacks cairo.
 * Returns NULL, or what went wrong. */
const char *rx_render(rx_arena *arena, const char *folder, rx_figures *figures,
                      const unsigned *wanted, double timeout);

#endif
