/* Finds columns by name: exactly, else without regard to case and outer spaces. */
#ifndef RX_DATA_TABLE_COLUMN_INDEX_H
#define RX_DATA_TABLE_COLUMN_INDEX_H

#include "data/table/table.h"

typedef struct rx_column_index rx_column_index;

rx_column_index *rx_column_index_new(rx_arena *arena);
/* Returns the first column that has this very name, which is the new one unless it repeats. */
size_t rx_column_index_add(rx_column_index *index, const char *name);
/* RX_NONE if it is absent, or if only its case could tell two columns apart. */
size_t rx_column_index_find(const rx_column_index *index, const char *name);
rx_status rx_column_index_require(const rx_column_index *index, rx_name name, size_t *column,
                                  rx_error *error);

/* Points the file's fields at the table's columns of the same names. A column that is to be read
 * must not occur twice. */
rx_status rx_table_match(rx_table *table, rx_data_file *file, rx_error *error);
/* Adds the codes that `missing_values` gives to single columns; `strict` refuses unknown columns.
 */
rx_status rx_table_add_missing_codes(rx_table *table, const rx_column_index *index, bool strict,
                                     rx_error *error);

rx_status rx_refuse_repeated_name(const rx_data_file *file, const rx_field *field, rx_error *error);

typedef struct {
    char chars[256];
} rx_word_list;

/* For messages: "a", "b" and 3 more. */
rx_word_list rx_list_some(const char *const *words, size_t count);

#endif
