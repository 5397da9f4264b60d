/* Runs gnuplot on scripts that are written. */
#ifndef RX_REPORT_FIGURES_RENDER_H
#define RX_REPORT_FIGURES_RENDER_H

#include "report/figures/figures.h"

/* How long gnuplot may take over one file. */
enum { RX_GNUPLOT_PATIENCE = 10 };

/* Draws wanted[i] (of rx_figure_format) of each figure in `folder`, and sets `rendered` and the
 * version. What cannot be drawn whole leaves no file. Returns NULL, or what went wrong. */
const char *rx_render(rx_arena *arena, const char *folder, rx_figures *figures,
                      const unsigned *wanted, double patience);

#endif
