/* Which of a column's distinct texts are the same level, and in what order the levels stand. */
#ifndef RX_DATA_TABLE_LEVELS_H
#define RX_DATA_TABLE_LEVELS_H

#include "data/table/table.h"

typedef struct {
    const char **names;
    size_t count;
    int32_t *of_word;         /* a level, or RX_MISSING_LEVEL */
    const char *similar[2];   /* two that differ only in case, while ignore_case is unset */
    const char *alike[2];     /* two with one rx_label_outline(), while exact_labels is unset */
    const char *merged[2];    /* two spellings of one number, while exact_labels is unset */
    rx_cell_error undeclared; /* a value that an ARFF attribute does not list */
} rx_levels;

/* The labels that occur, as first spelled or as declared, in their order. */
rx_levels rx_levels_of_labels(const rx_table *table, rx_cells *cells);

/* Fills in a column whose kind is RX_COLUMN_LEVELS, or RX_COLUMN_TEXT, where each distinct text is
 * a level of its own. With `verbatim`, a text column is as the file spells it, missing-value codes
 * too. */
rx_levels rx_column_set_levels(const rx_table *table, rx_cells *cells, bool verbatim,
                               rx_column *column);

/* Whether a saved model of format 1 would confuse these levels with each other or with new ones, as
 * it matches 0420 and 1.10 by value, and takes ARFF's quoted ? for missing. */
bool rx_levels_need_format_2(rx_arena *arena, const char *const *levels, size_t count);

/* The level that the user means: by its text, else its value, else in another case; or RX_NONE. */
size_t rx_find_label(const char *const *labels, size_t count, const char *label);
/* Where the field's levels are value labels, turns a code that is itself no label into its label.
 */
rx_name rx_label_for_code(const rx_field *field, rx_name name);

#endif
