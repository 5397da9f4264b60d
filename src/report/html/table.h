/* Builds a table on the page, row by row. A table without rows writes nothing.
 *
 *     rx_html_table table = rx_html_table_new(out, NULL, "Column|#df|#p");
 *     rx_html_row(&table, "age");
 *     rx_html_number(&table, "1", "");
 *     rx_html_number(&table, "0.032", "");
 *     rx_html_table_end(&table);
 *
 * A cell that needs markup of its own is written to `out` with rx_html(). */
#ifndef RX_REPORT_HTML_TABLE_H
#define RX_REPORT_HTML_TABLE_H

#include "report/html/html.h"

typedef struct {
    rx_text *out;
    rx_text head; /* the markup up to the last heading, held back until the first row */
    size_t rows;
} rx_html_table;

/* `caption` may be NULL. `headings` are separated by "|", and "#" starts that of a column of
 * numbers. Users' text could contain either, so add it with rx_html_heading(). */
rx_html_table rx_html_table_new(rx_text *out, const char *caption, const char *headings);
void rx_html_heading(rx_html_table *table, const char *text, bool of_numbers);

/* Starts a row with a heading cell, or with none if `heading` is NULL. */
void rx_html_row(rx_html_table *table, const char *heading);
/* Starts a row that has no cell yet, and stands out if it is the `best`. */
void rx_html_bare_row(rx_html_table *table, bool best);
void rx_html_word(rx_html_table *table, const char *text);
/* `below` is set in small print under the number, and may be "". */
void rx_html_number(rx_html_table *table, const char *text, const char *below);
/* One cell for each value, written by `format`, such as rx_format_rows. */
void rx_html_numbers(rx_html_table *table, const char *(*format)(rx_arena *, double),
                     const double *values, size_t count);
void rx_html_table_end(rx_html_table *table);

#endif
