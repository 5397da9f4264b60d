/* Users' text on its way into a figure. */
#ifndef RX_REPORT_FIGURES_LABELS_H
#define RX_REPORT_FIGURES_LABELS_H

#include "base/text.h"

/* A gnuplot string, with its quotes, that a `noenhanced` terminal shows as `text`. */
const char *rx_gnuplot_string(rx_arena *arena, const char *text);

/* At most `most` characters; a longer text loses its middle. */
const char *rx_shorten(rx_arena *arena, const char *text, size_t most);

/* In units of the font size. gnuplot only counts characters, so it cannot lay out long names.
 * This errs on the wide side: it follows DejaVu Sans, the widest of the usual sans-serif fonts. */
double rx_text_ems(const char *text);

#endif
