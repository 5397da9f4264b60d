/* Writes CSV files as RFC 4180 defines them. */
#ifndef RX_REPORT_TABLES_CSV_H
#define RX_REPORT_TABLES_CSV_H

#include "base/text.h"

#include <stdio.h>

/* Each appends one cell and a comma. rx_csv_end_row() turns the last comma into CRLF. */

/* Quoted where needed. What a spreadsheet would take for a formula gets a leading apostrophe. */
void rx_csv_text(rx_text *out, const char *text);
/* NaN is an empty cell. */
void rx_csv_number(rx_text *out, double value);
void rx_csv_count(rx_text *out, size_t count);
void rx_csv_end_row(rx_text *out);

typedef struct rx_csv rx_csv;

/* `header` is a whole row. The file is made at the first row, so an empty table leaves none. */
rx_csv *rx_csv_at(rx_arena *arena, const char *path, const char *header);
/* The same for a table of a report. With `bom` it starts with a byte order mark. */
rx_csv *rx_csv_of_report(rx_arena *arena, const char *path, const char *header, bool bom);
/* Writes to a stream that stays the caller's; `name` is for errors. */
rx_csv *rx_csv_into(rx_arena *arena, FILE *stream, const char *name, const char *header);

/* Appends the rows of one item. Called from several threads at once. */
typedef void (*rx_csv_item)(rx_text *out, const void *context, size_t item);

/* Writes items 0 .. count - 1 in order, holding only a few blocks of them in memory.
 * `cells` is roughly how many one item has. */
rx_status rx_csv_write(rx_csv *csv, size_t count, size_t cells, rx_csv_item put,
                       const void *context, rx_error *error);
/* Writes the header now, for a table that must exist even without rows. */
rx_status rx_csv_begin(rx_csv *csv, rx_error *error);
rx_status rx_csv_finish(rx_csv *csv, rx_error *error);

#endif
