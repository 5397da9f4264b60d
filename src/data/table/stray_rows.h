/* Finds the rows that are no observations, which are called stray rows here: a survey's question
 * texts, a header that is repeated where files were joined, and a last row of totals. Once a row is
 * among its file's `strays`, it reads as a blank line, so it has no say in any column's kind. */
#ifndef RX_DATA_TABLE_STRAY_ROWS_H
#define RX_DATA_TABLE_STRAY_ROWS_H

#include "data/table/table.h"

/* stray_headers.c: looks through the chunks at hand, before their cells are read. A stream calls it
 * for every batch. */
void rx_find_stray_headers(rx_data_file *file);

/* What is known of the numbers of one column, in the rows above a possible row of totals. */
typedef struct {
    double sum, largest; /* the latter by magnitude */
    size_t count, nonzero;
} rx_column_sum;

/* total_row.c: adds a stream's batch to the sums of its first few numeric columns. */
void rx_add_to_sums(const rx_table *table, rx_column_sum *sums);
/* Reads the table again without each file's last row, if that holds totals. `earlier` has a sum for
 * each column if a stream has read rows before these, and is NULL otherwise. */
rx_status rx_leave_out_totals(rx_table *table, const rx_column_sum *earlier, rx_error *error);

#endif
