/* Puts a column's distinct texts into their standard spelling, and merges those that become equal.
 * The rows are touched only if some text changes. */
#include "data/table/respell.h"

#include "base/spelling.h"

#include <string.h>

/* A model of format 1 takes labels, text and its own missing-value codes as they are spelled. */
static const char *respell(const rx_table *table, const rx_cells *cells, const char *word) {
    if (table->options->as_format_1 &&
        (cells->keeps_spelling || rx_is_missing_text(&cells->missing_codes, word, strlen(word))))
        return word;
    return rx_standard_spelling(cells->words_arena, word);
}

void rx_cells_respell(const rx_table *table, rx_cells *cells, size_t rows) {
    size_t count = rx_dictionary_count(cells->words), unchanged = 0;
    for (; unchanged < count; unchanged++) {
        const char *word = rx_dictionary_word(cells->words, unchanged);
        if (respell(table, cells, word) != word)
            break;
    }
    if (unchanged == count)
        return;
    cells->original_words = cells->words;
    cells->original_codes = rx_copy(cells->words_arena, cells->codes, rows, sizeof *cells->codes);
    cells->words = rx_dictionary_new(cells->words_arena);
    uint32_t *numbers = RX_NEW(cells->words_arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const char *word = rx_dictionary_word(cells->original_words, i);
        const char *standard = i < unchanged ? word : respell(table, cells, word);
        numbers[i] = (uint32_t)rx_dictionary_add(cells->words, standard, strlen(standard));
        if (standard != word)
            rx_release(standard);
    }
    for (size_t row = 0; row < rows; row++)
        cells->codes[row] = numbers[cells->codes[row]];
    rx_release(numbers);
}

void rx_column_set_originals(const rx_table *table, const rx_cells *cells, rx_column *column) {
    column->level_count = rx_dictionary_count(cells->original_words);
    const char **texts = RX_NEW(table->arena, const char *, column->level_count);
    for (size_t i = 0; i < column->level_count; i++)
        texts[i] = rx_dictionary_word(cells->original_words, i);
    int32_t *codes = RX_NEW(table->arena, int32_t, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        codes[row] = (int32_t)cells->original_codes[rx_table_origin(table, row)];
    column->levels = texts;
    column->codes = codes;
}

void rx_fields_respell(rx_arena *arena, rx_data_file *file) {
    for (size_t i = 0; !file->options->as_format_1 && i < file->field_count; i++) {
        rx_field *field = &file->fields[i];
        if (!field->name)
            continue;
        const char *name = rx_standard_spelling(arena, field->name);
        field->unnamed |= !*name;
        field->name = *name ? name : rx_format(arena, "%zu", i + 1);
        if (!field->level_count)
            continue;
        const char **levels = RX_NEW(arena, const char *, field->level_count);
        for (size_t k = 0; k < field->level_count; k++)
            levels[k] = rx_standard_spelling(arena, field->levels[k]);
        field->levels = levels;
    }
}
