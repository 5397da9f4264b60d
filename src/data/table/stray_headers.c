/* Finds the stray rows that belong to a header: a survey's question texts below it, and its
 * repetitions, each with its own title rows and question texts. */
#include "base/parallel.h"
#include "base/spelling.h"
#include "data/formats/format.h"
#include "data/table/stray_rows.h"

#include <string.h>

enum { SAMPLE_ROWS = 200, SAMPLE_BYTES = 1 << 20, FEWEST_FILLED = 5, MOST_TITLE_ROWS = 100 };

/* The first rows of a file, cell by cell. */
typedef struct {
    const char **cells;
    rx_stray_row *rows;
    size_t row_count, width;
} sample;

static rx_scanner scan_text(rx_arena *arena, const rx_data_file *file, size_t offset, size_t length,
                            char **text) {
    if (!rx_data_file_read(arena, file, offset, length, text))
        length = 0; /* reading the cells reports the failure */
    return rx_scanner_new(arena, file->dialect, *text, *text + length);
}

static bool spells_name(rx_arena *arena, rx_cell_text cell, const char *name) {
    if (strlen(name) == cell.length && !memcmp(name, cell.chars, cell.length))
        return true;
    if (!rx_has_composed(name))
        return false;
    rx_arena *scratch = rx_arena_new(arena);
    bool is_same =
        !strcmp(name, rx_standard_spelling(scratch, rx_strndup(scratch, cell.chars, cell.length)));
    rx_arena_free(scratch);
    return is_same;
}

/* If the row is the header, moves to its end. */
static bool is_header(const rx_data_file *file, rx_scanner *row) {
    rx_scanner scanner = *row;
    const rx_field *field = file->fields, *end = field + file->field_count;
    size_t names = 0;
    while (!strncmp(scanner.at, "\xef\xbb\xbf", 3))
        scanner.at += 3;
    for (rx_scan scan = RX_SCAN_MORE; scan == RX_SCAN_MORE;) {
        rx_cell_text cell;
        scan = rx_scan_cell(&scanner, &cell);
        while (field < end && field->unnamed)
            field++;
        if (!cell.length)
            continue;
        if (field == end || !spells_name(scanner.unescaped->arena, cell, field->name))
            return false;
        field++;
        names++;
    }
    if (names < 2 || (field < end && !field->unnamed))
        return false;
    rx_skip_line(&scanner);
    *row = scanner;
    return true;
}

/* It ends where the next of several joined files starts, which has the same questions. */
static sample take_sample(rx_arena *arena, const rx_data_file *file) {
    sample first = {.width = file->field_count};
    size_t count = 0, offset = file->chunks->offset, length = file->chunks->length;
    for (size_t i = 1; i < file->chunk_count && length < RX_BLOCK_BYTES / 2; i++)
        length += file->chunks[i].length;
    char *text = NULL;
    rx_scanner scanner = scan_text(arena, file, offset, length, &text);
    while (first.row_count < SAMPLE_ROWS && rx_scan_to_row(&scanner) &&
           scanner.at - text < SAMPLE_BYTES && !is_header(file, &scanner)) {
        size_t start = (size_t)(scanner.at - text);
        rx_scan scan = RX_SCAN_MORE;
        for (rx_cell_text cell; scan == RX_SCAN_MORE;) {
            scan = rx_scan_cell(&scanner, &cell);
            *RX_PUSH(arena, first.cells, count) = rx_strndup(arena, cell.chars, cell.length);
        }
        if (scan != RX_SCAN_LAST || count != (first.row_count + 1) * first.width)
            break;
        *RX_PUSH(arena, first.rows, first.row_count) =
            (rx_stray_row){offset + start, (size_t)(scanner.at - text) - start, 0};
    }
    return first;
}

static bool is_value(const char *cell) {
    return rx_is_amount(cell) || rx_looks_like_date(cell);
}

static bool is_filled(const rx_data_file *file, const char *cell) {
    rx_name_map codes = file->options->missing_values;
    for (size_t i = 0; i < codes.count; i++)
        for (size_t k = 0; k < codes.items[i].values.count; k++)
            if (!strcmp(codes.items[i].values.items[k].text, cell))
                return false;
    return !rx_is_builtin_missing(cell, strlen(cell));
}

/* How strongly a cell speaks for a question text, from 0 to 2; -1 if it is an answer. */
static int judge_cell(rx_arena *arena, const rx_data_file *file, sample first, size_t row,
                      size_t field) {
    const char *cell = first.cells[row * first.width + field];
    rx_dictionary *answers = rx_dictionary_new(arena);
    size_t length = strlen(cell), filled = 0, values = 0, longest = 0, blank = 0;
    for (size_t below = row + 1; below < first.row_count; below++) {
        const char *other = first.cells[below * first.width + field];
        blank += !*other;
        if (!is_filled(file, other))
            continue;
        filled++;
        values += is_value(other);
        longest = rx_max(longest, strlen(other));
        rx_dictionary_add(answers, other, strlen(other));
    }
    size_t distinct = rx_dictionary_count(answers);
    if (rx_dictionary_find(answers, cell, length) != RX_NONE)
        return distinct == 1 && blank ? 0 : -1; /* a tick box holds its option's text or nothing */
    if (!strcmp(cell, "Response") || !strcmp(cell, "Open-Ended Response"))
        return 2; /* as SurveyMonkey writes */
    bool asks = cell[length - 1] == '?' || strstr(cell, "？") || strstr(cell, "؟");
    /* The scripts that put no space between words take three bytes to a character. */
    bool is_phrase = strchr(cell, ' ') || (unsigned char)*cell >= 0xe0, has_letter = false;
    for (const char *at = cell; *at; at++)
        has_letter |= rx_is_letter(*at) || *at & 0x80;
    bool among_values = has_letter && 5 * values >= 4 * filled;
    bool among_levels = 2 * distinct <= filled && (asks || (length > longest && is_phrase));
    return filled >= FEWEST_FILLED && (among_values || among_levels) ? 1 + asks : 0;
}

static bool holds_questions(rx_arena *arena, const rx_data_file *file, sample first, size_t row) {
    if (row >= first.row_count)
        return false;
    const char **cells = first.cells + row * first.width;
    int signs = 0;
    for (size_t field = 0; field < first.width; field++)
        if (is_value(cells[field]))
            return false;
    for (size_t field = 0; field < first.width; field++) {
        int sign = is_filled(file, cells[field]) ? judge_cell(arena, file, first, row, field) : 0;
        if (sign < 0)
            return false;
        signs += sign;
    }
    return signs >= 2;
}

/* Qualtrics ends its header with a row of cells such as {"ImportId":"QID1"}. */
static bool holds_import_ids(sample first, size_t row) {
    const char *cell = row < first.row_count ? first.cells[(row + 1) * first.width - 1] : "";
    return *cell == '{' && strstr(cell, "ImportId");
}

static void find_questions(rx_arena *scratch, rx_data_file *file) {
    sample first = take_sample(scratch, file);
    size_t count = holds_import_ids(first, 1) ? 2 : holds_import_ids(first, 0);
    while (count < 2 && holds_questions(scratch, file, first, count))
        count++;
    for (size_t i = 0; i < count; i++) {
        char *text = NULL;
        rx_data_file_read(scratch, file, first.rows[i].offset, first.rows[i].length, &text);
        file->strays.questions[i] = rx_strndup(file->text.arena, text, first.rows[i].length);
        rx_add_stray_row(file, first.rows[i], "question texts");
    }
}

/* Moves to the end of the row. */
static size_t count_filled_cells(rx_scanner *scanner) {
    size_t filled = 0;
    for (rx_scan scan = RX_SCAN_MORE; scan == RX_SCAN_MORE;) {
        rx_cell_text cell;
        scan = rx_scan_cell(scanner, &cell);
        filled += cell.length > 0;
    }
    rx_skip_line(scanner);
    return filled;
}

static bool repeats_questions(const rx_data_file *file, const char *row, size_t length) {
    for (size_t i = 0; i < RX_COUNT(file->strays.questions); i++) {
        const char *questions = file->strays.questions[i];
        if (questions && strlen(questions) == length && !memcmp(questions, row, length))
            return true;
    }
    return false;
}

/* A title row stands right above a header, and fills no more cells than the first header's did. */
static void find_repetitions(rx_arena *scratch, rx_data_file *file) {
    rx_stray_row titles[MOST_TITLE_ROWS];
    size_t rows = 0, title_count = 0, most = rx_min(file->title_rows, MOST_TITLE_ROWS);
    char *text = NULL;
    for (const rx_chunk *chunk = file->chunks; chunk < file->chunks + file->chunk_count; chunk++) {
        rx_scanner scanner = scan_text(scratch, file, chunk->offset, chunk->length, &text);
        while (rx_scan_to_row(&scanner)) {
            const char *start = scanner.at;
            bool repeats = is_header(file, &scanner);
            size_t filled = repeats ? 0 : count_filled_cells(&scanner);
            rx_stray_row row = {chunk->offset + (size_t)(start - text),
                                (size_t)(scanner.at - start), rows};
            if (repeats) {
                row.rows_before = rows -= title_count;
                for (size_t i = 0; i < title_count; i++)
                    rx_add_stray_row(file, (rx_stray_row){titles[i].offset, titles[i].length, rows},
                                     "a title");
                rx_add_stray_row(file, row, "the header again");
                title_count = 0;
            } else if (repeats_questions(file, start, row.length)) {
                rx_add_stray_row(file, row, "question texts");
            } else if (most && filled <= file->title_cells && filled < file->field_count) {
                if (title_count == most)
                    memmove(titles, titles + 1, --title_count * sizeof *titles);
                titles[title_count++] = row;
                rows++;
            } else {
                title_count = 0;
                rows++;
            }
        }
    }
}

void rx_find_stray_headers(rx_data_file *file) {
    if (!rx_may_have_strays(file) || file->options->header == RX_NO || !file->chunk_count)
        return;
    rx_arena *scratch = rx_arena_new(file->text.arena);
    if (!file->strays.is_past_head)
        find_questions(scratch, file);
    file->strays.is_past_head = true;
    if (file->may_repeat_header)
        find_repetitions(scratch, file);
    rx_arena_free(scratch);
}
