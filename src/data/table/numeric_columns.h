/* Profiles of columns, and the conversion of a column of text to numbers. */
#ifndef RX_DATA_TABLE_NUMERIC_COLUMNS_H
#define RX_DATA_TABLE_NUMERIC_COLUMNS_H

#include "data/table/table.h"

/* Counts over the first file's rows. */
typedef struct {
    size_t filled, numbers, dates;   /* cells */
    size_t spaces;                   /* in all cells that are no numbers */
    size_t distinct, distinct_words; /* values, and those that are no numbers */
    size_t distinct_with_unit;
    const char *first_word;
} rx_text_profile;

/* The column must have `words`. */
rx_text_profile rx_profile_text(const rx_table *table, const rx_cells *cells);

static inline bool rx_is_nearly_all(size_t part, size_t whole) {
    return 10 * part >= 9 * whole;
}

#define RX_AMBIGUOUS_COMMA                                                                         \
    "may have a decimal comma or a thousands mark; set `decimal: \",\"` for the first, or "        \
    "`decimal: \".\"` for the second"

/* Converts a column of words, so that rx_cell_number() works. The first cell that is no finite number is an error, whose message ends in `other_remedy` if that is given. */
rx_cell_error rx_cells_to_numbers(const rx_table *table, rx_cells *cells, const char *other_remedy);

typedef struct {
    size_t missing;
    bool is_constant;
    double sentinel;
    size_t sentinel_count; /* 0: none is suspected */
} rx_number_profile;

rx_number_profile rx_profile_numbers(const rx_cells *cells, size_t first, size_t count);

/* Whether the column is named like an identifier and holds distinct whole numbers. */
bool rx_is_row_identifier(const rx_table *table, const rx_cells *cells);

#endif
