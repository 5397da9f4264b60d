/* Allocates and converts a table's columns, handles missing values, drops rows, and finds a cell's
 * place in its file. */
#include "data/table/table.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/system/memory.h"
#include "data/text/cell_shape.h"
#include "numeric/extremes.h"

#include <math.h>
#include <string.h>

rx_cells *rx_table_add(rx_table *table, rx_field field) {
    rx_cells *cells = RX_PUSH(table->arena, table->columns, table->column_count);
    rx_name_map given = table->options->missing_values;
    cells->field = field;
    for (size_t i = 0; i < given.count; i++)
        if (!given.items[i].key.text)
            rx_missing_codes_add(table->arena, &cells->missing_codes, given.items[i].values);
    given = table->options->not_missing;
    for (size_t i = 0; i < given.count; i++)
        if (!given.items[i].key.text)
            rx_missing_codes_exempt(table->arena, &cells->missing_codes, given.items[i].values);
    return cells;
}

void rx_cells_request(rx_cells *cells, bool keeps_spelling) {
    cells->keeps_spelling = keeps_spelling;
    cells->storage =
        keeps_spelling && cells->missing_codes.value_count ? RX_STORAGE_WORDS : RX_STORAGE_BYTES;
}

void rx_cells_start_words(const rx_table *table, rx_cells *cells) {
    cells->words_arena = rx_arena_new(table->arena);
    cells->words = rx_dictionary_new(cells->words_arena);
}

void rx_cells_release(rx_cells *cells) {
    rx_release(cells->block);
    rx_arena_free(cells->words_arena);
    cells->words_arena = NULL;
    cells->block = cells->array = cells->bytes = NULL;
    cells->fixed = NULL;
    cells->numbers = NULL;
    cells->codes = cells->original_codes = NULL;
    cells->words = cells->original_words = NULL;
}

/* A column of a few megabytes would get few huge pages where it happens to lie, so it starts at
 * one. It gets the last one too if it nearly fills it. Room that is not written to costs nothing,
 * except under a cap on the address space, of which it could take half. */
static char *allocate_aligned(rx_arena *arena, size_t bytes, void **block) {
    if (bytes < RX_HUGE_PAGE || isfinite(rx_address_space_left()))
        return *block = rx_alloc(arena, bytes, 1);
    size_t whole_pages = (bytes + RX_HUGE_PAGE / 4) / RX_HUGE_PAGE * RX_HUGE_PAGE;
    char *start = *block = rx_alloc(arena, rx_max(bytes, whole_pages) + RX_HUGE_PAGE, 1);
    return start + -(uintptr_t)start % RX_HUGE_PAGE;
}

void rx_cells_allocate(const rx_table *table, rx_cells *cells, size_t rows) {
    enum { CACHE_LINE = 64, PAGE = 4096, PLACES = PAGE / CACHE_LINE };
    size_t bytes = rows * rx_cell_size(cells->storage);
    /* Long columns that all start alike within a page would evict each other from the cache. Within
     * a huge page they must start in different small ones too. */
    size_t stagger = CACHE_LINE + (bytes < RX_HUGE_PAGE ? 0 : PAGE);
    size_t shift = rows < PAGE ? 0 : (size_t)(cells - table->columns) % PLACES * stagger;
    rx_cells_release(cells);
    void *array = cells->array =
        allocate_aligned(table->arena, shift + bytes, &cells->block) + shift;
    if (cells->storage == RX_STORAGE_BYTES)
        cells->bytes = array;
    else if (cells->storage == RX_STORAGE_WORDS)
        cells->codes = array;
    else if (cells->storage == RX_STORAGE_FIXED)
        cells->fixed = array;
    else
        cells->numbers = array;
}

/* Whether the column holds numbers, apart from its missing values. Levels that are declared, or
 * that a saved model knows, answer for all rows, so that the batches of new rows agree. */
static bool is_otherwise_numbers(const rx_table *table, const rx_cells *cells) {
    for (size_t i = 0; i < cells->field.level_count; i++)
        if (rx_is_amount(cells->field.levels[i]))
            return true;
    if (cells->field.level_count)
        return false;
    size_t words = rx_dictionary_count(cells->words), filled = 0, numbers = 0;
    uint32_t *uses = RX_NEW(cells->words_arena, uint32_t, words);
    for (size_t row = 0; row < table->own_rows; row++)
        uses[rx_word_at(cells, row)]++;
    for (size_t i = 0; i < words; i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        if (rx_is_missing_in(RX_CODES_OF_NUMBERS, NULL, word, strlen(word)) ||
            rx_is_missing_text(&cells->missing_codes, word, strlen(word)))
            continue;
        filled += uses[i];
        numbers += rx_is_amount(word) || rx_is_detection_limit(word) ? uses[i] : 0;
    }
    rx_release(uses);
    return (numbers || !cells->keeps_spelling) && rx_is_nearly_all(numbers, filled);
}

static rx_builtin_codes builtin_codes_of(const rx_table *table, const rx_cells *cells) {
    if (table->options->as_format_1 && cells->keeps_spelling)
        return RX_CODES_OF_FORMAT_1;
    for (size_t i = 0; i < rx_dictionary_count(cells->words); i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        if (rx_stands_for_no_number(word, strlen(word)))
            return is_otherwise_numbers(table, cells) ? RX_CODES_OF_NUMBERS : RX_CODES_OF_LABELS;
    }
    return RX_CODES_OF_LABELS;
}

static void flag_missing_words(const rx_table *table, rx_cells *cells) {
    size_t count = rx_dictionary_count(cells->words);
    rx_builtin_codes set = builtin_codes_of(table, cells);
    cells->word_is_missing = RX_NEW(cells->words_arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        size_t length = strlen(word);
        cells->word_is_missing[i] = rx_is_missing_in(set, &cells->missing_codes, word, length);
        cells->needs_format_2 |= cells->word_is_missing[i] &&
                                 !rx_is_builtin_missing(word, length) &&
                                 !rx_is_missing_text(&cells->missing_codes, word, length);
    }
    /* A declared level such as NA is a level. */
    for (size_t i = 0; i < cells->field.level_count; i++) {
        const char *level = cells->field.levels[i];
        size_t word = rx_dictionary_find(cells->words, level, strlen(level));
        if (word != RX_NONE && *level)
            cells->word_is_missing[word] = false;
    }
    /* ARFF's reader stores a bare ? as an empty cell, so this one stood in quotes. */
    size_t quoted = rx_dictionary_find(cells->words, "?", 1);
    if (quoted != RX_NONE && cells->field.type == RX_DECLARED_STRING &&
        table->files->dialect.escapes)
        cells->word_is_missing[quoted] = false;
    for (size_t i = 0; cells->missing_codes.text_count && i < count; i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        rx_amount amount;
        cells->word_is_missing[i] |=
            rx_is_missing_text(&cells->missing_codes, word, strlen(word)) ||
            (rx_read_amount(word, rx_table_decimal(table), &amount) &&
             rx_is_missing_number(&cells->missing_codes, amount.value));
    }
}

void rx_cells_widen(const rx_table *table, rx_cells *cells, size_t rows, const double *misfits) {
    rx_cells narrow = *cells;
    cells->block = NULL;
    cells->storage = RX_STORAGE_NUMBERS;
    rx_cells_allocate(table, cells, rows);
    for (size_t row = 0; row < rows; row++)
        cells->numbers[row] =
            misfits && narrow.fixed[row] == RX_MISFIT ? misfits[row] : rx_cell_number(&narrow, row);
    rx_cells_release(&narrow);
}

void rx_column_set_numbers(const rx_cells *cells, rx_column *column) {
    column->bytes = cells->bytes;
    column->fixed = cells->fixed;
    column->divisor = rx_fixed_divisor(cells->decimals);
    column->numbers = cells->numbers;
}

void rx_cells_apply_missing_codes(const rx_table *table, rx_cells *cells) {
    if (cells->storage == RX_STORAGE_WORDS)
        flag_missing_words(table, cells);
    for (size_t i = 0; i < cells->missing_codes.value_count; i++) {
        double code = cells->missing_codes.values[i];
        if (cells->bytes && code >= 0 && code <= UINT8_MAX &&
            memchr(cells->bytes, (int)code, table->rows))
            rx_cells_widen(table, cells, table->rows, NULL);
        for (size_t row = 0; cells->numbers && row < table->rows; row++)
            if (cells->numbers[row] == code)
                cells->numbers[row] = NAN;
    }
}

void rx_cells_to_words(const rx_table *table, rx_cells *cells) {
    if (cells->words)
        return;
    char word[RX_NUMBER_SIZE];
    rx_cells_start_words(table, cells);
    if (cells->bytes) {
        for (int byte = 0; byte <= UINT8_MAX; byte++)
            rx_dictionary_add(cells->words, word, rx_format_number(byte, word));
    } else {
        cells->codes = RX_NEW(cells->words_arena, uint32_t, table->rows);
        for (size_t row = 0; row < table->rows; row++)
            cells->codes[row] = (uint32_t)rx_dictionary_add(
                cells->words, word, rx_format_exact(rx_cell_number(cells, row) + 0.0, word));
    }
    flag_missing_words(table, cells);
}

bool rx_cell_is_missing(const rx_cells *cells, size_t row) {
    if (cells->bytes || cells->fixed)
        return false;
    return cells->numbers ? isnan(cells->numbers[row]) : cells->word_is_missing[cells->codes[row]];
}

static bool entries_have_missing(const rx_entries *entries, size_t row) {
    for (size_t entry = entries->starts[row]; entry < entries->starts[row + 1]; entry++)
        if (isnan(rx_entry_value(entries, entry)))
            return true;
    return false;
}

static bool may_have_missing(const rx_table *table, const rx_cells *cells) {
    if (cells && cells->numbers)
        return rx_extremes_of(table->rows, cells->numbers).has_nan;
    if (cells)
        return !cells->bytes && !cells->fixed;
    for (size_t code = 0; table->entries.codes && code <= UINT16_MAX; code++)
        if (isnan(table->entries.values[code]))
            return true;
    return !table->entries.codes;
}

rx_cell_error rx_table_handle_missing(const rx_table *table, const rx_cells *cells,
                                      bool cannot_be_filled, bool *dropped, size_t *count) {
    rx_missing missing = table->options->missing;
    *count = 0;
    bool fills = missing == RX_MISSING_IMPUTE || missing == RX_MISSING_INDICATOR;
    if ((fills && !cannot_be_filled) || !may_have_missing(table, cells))
        return (rx_cell_error){0};
    for (size_t row = 0; row < table->rows; row++) {
        if (!(cells ? rx_cell_is_missing(cells, row) : entries_have_missing(&table->entries, row)))
            continue;
        if (missing != RX_MISSING_DROP) {
            bool is_na = cells && cells->codes && !cells->numbers &&
                         !strcmp(rx_dictionary_word(cells->words, cells->codes[row]), "NA");
            const char *message = rx_format(
                table->arena,
                "column \"%s\" has a missing value here%s; fill it, or set `missing: drop`%s%s",
                cells ? cells->field.name : RX_SPARSE_NAME,
                cannot_be_filled ? ", which nothing can stand in for" : "",
                cannot_be_filled ? "" : " or `missing: impute`",
                is_na ? "; if NA is a label, list it under `not_missing`" : "");
            return (rx_cell_error){message, row, cells};
        }
        dropped[row] = true;
        ++*count;
    }
    return (rx_cell_error){0};
}

typedef struct {
    rx_table *table;
    const uint32_t *kept;
    size_t count;
} selection;

static void select_cells(void *context, size_t column, size_t worker) {
    (void)worker;
    const selection *rows = context;
    rx_cells *cells = &rows->table->columns[column];
    for (size_t row = 0; cells->bytes && row < rows->count; row++)
        cells->bytes[row] = cells->bytes[rows->kept[row]];
    for (size_t row = 0; cells->fixed && row < rows->count; row++)
        cells->fixed[row] = cells->fixed[rows->kept[row]];
    for (size_t row = 0; cells->numbers && row < rows->count; row++)
        cells->numbers[row] = cells->numbers[rows->kept[row]];
    for (size_t row = 0; cells->codes && row < rows->count; row++)
        cells->codes[row] = cells->codes[rows->kept[row]];
}

static void select_entries(rx_entries *entries, selection rows) {
    size_t count = 0;
    for (size_t row = 0; row < rows.count; row++) {
        size_t first = entries->starts[rows.kept[row]], end = entries->starts[rows.kept[row] + 1];
        entries->starts[row] = count;
        for (size_t entry = first; entry < end; entry++)
            rx_move_entry(entries, entry, count++);
    }
    entries->starts[rows.count] = count;
}

void rx_table_drop(rx_table *table, bool *dropped) {
    if (!memchr(dropped, true, table->rows))
        return;
    uint32_t *kept = RX_NEW(table->arena, uint32_t, table->rows);
    selection rows = {table, kept, 0};
    size_t own_rows = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!dropped[row]) {
            kept[rows.count++] = (uint32_t)row;
            own_rows += row < table->own_rows;
        }
    rx_parallel_for(table->column_count, select_cells, &rows);
    if (table->entries.wanted)
        select_entries(&table->entries, rows);
    for (size_t row = 0; row < rows.count; row++)
        kept[row] = (uint32_t)rx_table_origin(table, kept[row]);
    memset(dropped, false, table->rows);
    table->origins = kept;
    table->rows = rows.count;
    table->own_rows = own_rows;
}

/* The offset of a cell in a chunk's row; that of the row where cells have no fixed place. */
static size_t find_cell(const rx_table *table, const rx_data_file *file, const rx_chunk *chunk,
                        size_t row, const rx_cells *cells, rx_cell_text *found) {
    char *text = NULL;
    if (!rx_data_file_read(table->arena, file, chunk->offset, chunk->length, &text))
        return chunk->offset;
    rx_scanner scanner = rx_scanner_new(table->arena, file->dialect, text, text + chunk->length);
    while (rx_scan_to_row(&scanner) && row--)
        rx_skip_row(&scanner);
    const char *start = scanner.at;
    rx_scan scan = *start == '{' && file->dialect.escapes ? RX_SCAN_LAST : RX_SCAN_MORE;
    for (size_t field = 0; cells && scan == RX_SCAN_MORE && field < file->field_count; field++) {
        rx_cell_text cell;
        scan = rx_scan_cell(&scanner, &cell);
        if (file->fields[field].column == (size_t)(cells - table->columns)) {
            start = cell.start;
            *found = cell;
            break;
        }
    }
    return chunk->offset + (size_t)(start - text);
}

/* The file of a row's cell, with the cell's offset and text; NULL if the row comes from no file. */
static const rx_data_file *locate(const rx_table *table, size_t row, const rx_cells *cells,
                                  size_t *offset, rx_cell_text *cell) {
    row = rx_table_origin(table, row);
    for (size_t i = 0; i < table->file_count; i++) {
        const rx_data_file *file = &table->files[i];
        for (size_t c = 0; c < file->chunk_count; row -= file->chunks[c++].rows)
            if (row < file->chunks[c].rows) {
                *offset = find_cell(table, file, &file->chunks[c], row, cells, cell);
                return file;
            }
    }
    return NULL;
}

rx_place rx_table_place(const rx_table *table, size_t row, const rx_cells *cells) {
    size_t offset;
    const rx_data_file *file = locate(table, row, cells, &offset, &(rx_cell_text){0});
    return file ? rx_data_file_place(file, offset) : RX_NOWHERE;
}

bool rx_is_stored_as_number(const rx_table *table, const rx_cells *cells) {
    if (!table->file_count || !table->files->converted)
        return false;
    size_t row = 0;
    while (row + 1 < table->own_rows && rx_cell_is_missing(cells, row))
        row++;
    rx_cell_text cell = {0};
    locate(table, row, cells, &(size_t){0}, &cell);
    return cell.start && *cell.start != '"';
}
