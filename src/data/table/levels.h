/* Which of a column's distinct texts are the same level, and in what order the levels stand. */
#ifndef RX_DATA_TABLE_LEVELS_H
#define RX_DATA_TABLE_LEVELS_H

#include "data/table/table.h"

typedef struct {
    const char **names;
    size_t count;
    int32_t *of_word;       /* a level, or RX_MISSING_LEVEL */
    const char *similar[2]; /* two that differ only in case, while ignore_case is unset */
    rx_cell_error undeclared;    /* a value that an ARFF attribute does not list */
} rx_levels;

/* The labels that occur, as first spelled or as declared, in their order. */
rx_levels rx_levels_of_labels(const rx_table *table, rx_cells *cells);
/* Makes each distinct text a level of its own; `with_missing` includes the missing-value codes. */
rx_levels rx_levels_of_words(const rx_table *table, rx_cells *cells, bool with_missing);

/* Sets the column's kind, levels, codes and count of missing values. */
void rx_column_set_levels(const rx_table *table, const rx_cells *cells, rx_levels levels,
                          rx_column_kind kind, rx_column *column);

/* The level that the user means: by its text, else its value, else in another case; or RX_NONE. */
size_t rx_find_label(const char *const *labels, size_t count, const char *label);

#endif
