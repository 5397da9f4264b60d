/* Writes HTML. Users' text is always escaped, so it can never become markup. */
#ifndef RX_REPORT_HTML_HTML_H
#define RX_REPORT_HTML_HTML_H

#include "base/text.h"

/* Appends `markup` with each %s replaced by its argument, escaped; %zu is a count. Those are the
 * only conversions. An argument of several thousand bytes is cut short. */
void rx_html(rx_text *out, const char *markup, ...) RX_PRINTF(2, 3);

/* Appends plain text of any length, in which an empty line ends a paragraph. */
void rx_html_paragraphs(rx_text *out, const char *text);

/* Appends a URL that holds a file of the media type `type`. */
void rx_html_data_url(rx_text *out, const char *type, const char *bytes, size_t length);

/* A relative path as a URL. */
const char *rx_html_url(rx_arena *arena, const char *path);

extern const char rx_html_style[];

/* From the doctype to the title as a heading. */
rx_text rx_html_open(rx_arena *arena, const char *title);
const char *rx_html_close(rx_text *out);

#endif
