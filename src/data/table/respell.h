/* Gives what is read from a file the standard spelling of base/spelling.h. */
#ifndef RX_DATA_TABLE_RESPELL_H
#define RX_DATA_TABLE_RESPELL_H

#include "data/table/table.h"

/* For the names of the fields, and the levels that they declare. */
void rx_fields_respell(rx_arena *arena, rx_data_file *file);
/* For a column of words with `rows` codes. It keeps the originals if any word changes. */
void rx_cells_respell(const rx_table *table, rx_cells *cells, size_t rows);
/* Fills in a text column with those originals, as an id is copied. */
void rx_column_set_originals(const rx_table *table, const rx_cells *cells, rx_column *column);

#endif
