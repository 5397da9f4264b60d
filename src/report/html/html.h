/* HTML in which users' text stays text. */
#ifndef RX_REPORT_HTML_HTML_H
#define RX_REPORT_HTML_HTML_H

#include "base/text.h"

/* Appends `markup` with each %s replaced by its argument, escaped; %zu is a count. Those are the
 * only conversions. An argument of several thousand bytes is cut short. */
void rx_html(rx_text *out, const char *markup, ...) RX_PRINTF(2, 3);

/* A relative path as a URL. */
const char *rx_html_url(rx_arena *arena, const char *path);

extern const char rx_html_style[];

/* From the doctype to the title as a heading. */
rx_text rx_html_open(rx_arena *arena, const char *title);
const char *rx_html_close(rx_text *out);

/* A table scrolls sideways where the screen is too narrow. After rx_html_table() come headings,
 * rx_html_body(), and the rows. */
void rx_html_table(rx_text *out, const char *caption);
/* Headings of columns of words, or of numbers, with "|" between them. */
void rx_html_word_headings(rx_text *out, const char *headings);
void rx_html_number_headings(rx_text *out, const char *headings);
void rx_html_body(rx_text *out);
void rx_html_table_end(rx_text *out);

void rx_html_word(rx_text *out, const char *text);
/* `below`, in small print, may be "". */
void rx_html_number(rx_text *out, const char *text, const char *below);

#endif
