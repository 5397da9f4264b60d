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
    size_t limits; /* cells such as <0.5, which count as words too */
    const char *first_limit;
    const char *first_word;
} rx_text_profile;

/* The column must have `words`. */
rx_text_profile rx_profile_text(const rx_table *table, const rx_cells *cells);

#define RX_LIMIT_REMEDY "put a number in its place, such as the limit or half of it"
#define RX_AMBIGUOUS_COMMA                                                                         \
    "may have a decimal comma or a thousands mark; set `decimal: \",\"` for the first, or "        \
    "`decimal: \".\"` for the second"

/* Converts a column of words, so that rx_cell_number() works. The first cell that is no finite
 * number is an error, whose message ends in `other_remedy` if that is given. */
rx_cell_error rx_cells_to_numbers(const rx_table *table, rx_cells *cells, const char *other_remedy);

typedef struct {
    size_t missing;
    bool is_constant;
    bool is_months;                 /* every value reads like 03.2021 or 2021.03 */
    double sentinel, last_sentinel; /* they differ for a run of codes, such as 97 to 99 */
    size_t sentinel_count;          /* 0: none is suspected */
} rx_number_profile;

bool rx_are_months(const rx_cells *cells, size_t first, size_t end);
/* Of the first file's rows. */
rx_number_profile rx_profile_numbers(const rx_table *table, const rx_cells *cells);

/* Whether the column is named like an identifier and holds distinct whole numbers. */
bool rx_is_row_identifier(const rx_table *table, const rx_cells *cells);

#endif
