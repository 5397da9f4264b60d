/* Keeps the columns that may name subjects with several rows, so that a run can tell whether its
 * splits part them. Such a column is read even if it has no other use. */
#include "data/dataset/loader.h"
#include "data/identifier_name.h"

#include <math.h>
#include <stdlib.h>

enum { FEW_VALUES = 20 };

bool rx_may_name_subjects(const rx_loader *loader, size_t column) {
    unsigned roles = loader->roles[column];
    if (!loader->options->splits_ungrouped_rows)
        return false;
    if (roles & RX_IS_ID)
        return true;
    return !(roles & (RX_HAS_OTHER_ROLE | RX_IS_TEXT)) &&
           rx_is_named_like_identifier(loader->scratch, loader->table.columns[column].field.name);
}

/* Whether the cells go 1, 2, 3, ... or 0, 1, 2, ... in the rows from `first` to before `end`. */
static bool numbers_rows(const rx_loader *loader, const rx_cells *cells, size_t first, size_t end) {
    double lag = NAN;
    for (size_t row = first; row < end; row++) {
        double value = cells->words
                           ? strtod(rx_dictionary_word(cells->words, rx_word_at(cells, row)), NULL)
                           : rx_cell_number(cells, row);
        double here = (double)rx_row_number(loader->dataset, row) - value;
        if ((here != 0 && here != 1) || (row > first && here != lag))
            return false;
        lag = here;
    }
    return true;
}

/* Numbers that are no whole ones are measurements, and those from 2^53 on may have lost digits. */
static bool key_numbers(rx_arena *scratch, const rx_cells *cells, size_t rows, uint32_t *keys,
                        size_t *key_count) {
    rx_dictionary *values = rx_dictionary_new(scratch);
    for (size_t row = 0; row < rows; row++) {
        double value = rx_cell_number(cells, row) + 0.0;
        if (isnan(value))
            continue;
        if (value != floor(value) || fabs(value) >= 0x1p53)
            return false;
        keys[row] = (uint32_t)rx_dictionary_add(values, (char *)&value, sizeof value) + 1;
    }
    *key_count = rx_dictionary_count(values);
    return true;
}

static bool has_many_values_and_repeats(rx_arena *scratch, const rx_subject_column *column,
                                        size_t rows) {
    bool *met = RX_NEW(scratch, bool, column->key_count + 1);
    size_t filled = 0, distinct = 0;
    for (size_t row = 0; row < rows; row++) {
        uint32_t key = column->keys[row];
        filled += key != 0;
        distinct += key && !met[key];
        met[key] = true;
    }
    return distinct > FEW_VALUES && distinct < filled;
}

static void keep_column(rx_loader *loader, rx_arena *scratch, const rx_cells *cells) {
    const rx_table *table = &loader->table;
    size_t rows = cells->in_second_file ? table->rows : table->own_rows;
    /* Two files that each number their own rows share numbers, but no subjects. */
    if (numbers_rows(loader, cells, 0, table->own_rows) &&
        numbers_rows(loader, cells, table->own_rows, rows))
        return;
    uint32_t *keys = RX_NEW(loader->arena, uint32_t, table->rows);
    rx_subject_column column = {cells->field.name, keys, 0};
    if (cells->words) {
        column.key_count = rx_dictionary_count(cells->words);
        for (size_t row = 0; row < rows; row++)
            if (!cells->word_is_missing[rx_word_at(cells, row)])
                keys[row] = (uint32_t)rx_word_at(cells, row) + 1;
    }
    rx_dataset *dataset = loader->dataset;
    if ((cells->words || key_numbers(scratch, cells, rows, keys, &column.key_count)) &&
        has_many_values_and_repeats(scratch, &column, rows))
        *RX_PUSH(loader->arena, dataset->subject_columns, dataset->subject_column_count) = column;
    else
        rx_release(keys);
}

void rx_keep_subject_columns(rx_loader *loader) {
    for (size_t i = 0; i < loader->table.column_count; i++) {
        const rx_cells *cells = &loader->table.columns[i];
        if (!cells->block || !rx_may_name_subjects(loader, i))
            continue;
        rx_arena *scratch = rx_arena_new(loader->scratch);
        keep_column(loader, scratch, cells);
        rx_arena_free(scratch);
    }
}
