/* The quick way through delimited rows without quotes, which most of a large file takes. */
#ifndef RX_DATA_TABLE_PLAIN_ROWS_H
#define RX_DATA_TABLE_PLAIN_ROWS_H

#include "data/table/row_reader.h"

/* Whether every separator in the rest of the reader's text ends a cell, and every line end a row.
 */
bool rx_has_plain_rows(const rx_row_reader *reader);

/* Reads such rows, up to before `end_row`. It stops some way before a row that is ragged, blank or
 * very long, or whose line end differs, and leaves the rest to rx_read_delimited_row(). So it meets
 * no fault. */
void rx_read_plain_rows(rx_row_reader *reader, size_t end_row);

#endif
