/* Makes users' text safe for a gnuplot script, and short enough for a figure. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_LABELS_H
#define RX_REPORT_FIGURES_GNUPLOT_LABELS_H

#include "base/text.h"

/* A gnuplot string, with its quotes, that a `noenhanced` terminal shows as `text`. */
const char *rx_gnuplot_string(rx_arena *arena, const char *text);

/* Shortens a text to `most` characters by dropping its middle. */
const char *rx_shorten(rx_arena *arena, const char *text, size_t most);

/* Shortens it until it is at most that wide, in units of the font size. */
const char *rx_shorten_to_width(rx_arena *arena, const char *text, double ems);

/* Estimates a text's width in units of the font size, which gnuplot cannot do: it only counts
 * characters. The widths are those of DejaVu Sans, the widest of the usual sans-serif fonts. */
double rx_text_ems(const char *text);

#endif
