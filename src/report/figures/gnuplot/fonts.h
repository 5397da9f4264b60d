/* Whether the installed fonts can draw a text. One character that none has would cover a PNG or
 * PDF with black shapes. An SVG leaves fonts to its viewer. */
#ifndef RX_REPORT_FIGURES_GNUPLOT_FONTS_H
#define RX_REPORT_FIGURES_GNUPLOT_FONTS_H

#include "base/text.h"

/* Start from {.arena = ...}. Asks fontconfig at the first character that is not ASCII. */
typedef struct {
    rx_arena *arena;
    bool asked;
    bool *covered; /* by code point; NULL if fontconfig gave no answer */
} rx_fonts;

/* The first character that no font has, or 0. */
uint32_t rx_fonts_first_missing(rx_fonts *fonts, const char *text, double timeout);
/* The Debian and Ubuntu package that is likely to have it. */
const char *rx_font_package(uint32_t code);

#endif
