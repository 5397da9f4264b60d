/* Chooses a workbook's sheet and hands it on as a rectangle of rows, among which the header is then
 * found as in a CSV file. */
#include "base/dictionary.h"
#include "base/parallel.h"
#include "data/formats/format.h"
#include "data/formats/xlsx/workbook.h"

#include <string.h>

static const char *list_sheets(const rx_workbook *book, const size_t *scores, size_t least) {
    rx_arena *arena = book->package.arena;
    const char **names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < book->sheet_count; i++)
        if (!scores || scores[i] >= least)
            *RX_PUSH(arena, names, count) = rx_format(arena, "\"%s\"", book->sheets[i].name);
    return rx_format_list(arena, names, count);
}

/* A name counts before a number, since a sheet may be called 2. */
static const rx_worksheet *find_sheet(const rx_workbook *book, const char *wanted) {
    rx_arena *arena = book->package.arena;
    const char *folded = rx_fold_case(arena, wanted);
    for (int loosely = 0; loosely < 2; loosely++)
        for (const rx_worksheet *sheet = book->sheets; sheet < book->sheets + book->sheet_count;
             sheet++)
            if (!(loosely ? strcmp(rx_fold_case(arena, sheet->name), folded)
                          : strcmp(sheet->name, wanted)))
                return sheet;
    size_t number = rx_xml_index(wanted);
    return number >= 1 && number <= book->sheet_count ? &book->sheets[number - 1] : NULL;
}

/* The form in which a name and a written cell are compared. */
static const char *comparable(rx_arena *arena, const char *chars, size_t length) {
    char *plain = rx_strndup(arena, chars, length), *out = plain;
    for (const char *at = plain; *at; at++)
        if (*at != '"')
            *out++ = *at;
    *out = '\0';
    return rx_fold_case(arena, plain);
}

/* The most of the wanted names that one row holds. */
static size_t count_names_held(rx_arena *arena, const rx_sheet_cells *cells,
                               const rx_dictionary *wanted) {
    uint32_t *last_row = RX_NEW(arena, uint32_t, rx_dictionary_count(wanted));
    size_t most = 0, held = 0;
    rx_sheet_cell before = {0};
    for (size_t i = 0; i < cells->count; before = cells->items[i++]) {
        rx_sheet_cell cell = cells->items[i];
        const char *name =
            comparable(arena, cells->written->text.chars + before.end, cell.end - before.end);
        size_t index = rx_dictionary_find(wanted, name, strlen(name));
        held = cell.row == before.row ? held : 0;
        if (index != RX_NONE && last_row[index] != cell.row) {
            last_row[index] = cell.row;
            most = rx_max(most, ++held);
        }
        rx_release(name);
    }
    return most;
}

/* An empty sheet scores 0. Of the others, the one with more of the names scores higher, and then
 * the visible one. */
static rx_status score_sheets(rx_workbook *book, size_t skip, const rx_dictionary *wanted,
                              size_t *scores, rx_error *error) {
    for (size_t i = 0; i < book->sheet_count; i++) {
        if (!book->sheets[i].part)
            continue;
        rx_arena *scratch = rx_arena_new(book->package.arena);
        rx_sheet_cells top;
        RX_TRY(rx_read_sheet(scratch, book, &book->sheets[i], skip, true, &top, error));
        if (top.count)
            scores[i] =
                1 + 2 * count_names_held(scratch, &top, wanted) + !book->sheets[i].is_hidden;
        rx_arena_free(scratch);
    }
    return RX_OK;
}

/* Sets `sheet` to the only one that holds the names. If several do, it may already be one of them.
 */
static rx_status choose_by_names(rx_workbook *book, size_t skip, rx_names names,
                                 const rx_worksheet **sheet, rx_error *error) {
    rx_arena *arena = book->package.arena;
    rx_place place = book->package.place;
    rx_dictionary *wanted = rx_dictionary_new(arena);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = comparable(arena, names.items[i].text, strlen(names.items[i].text));
        rx_dictionary_add(wanted, name, strlen(name));
    }
    size_t *scores = RX_NEW(arena, size_t, book->sheet_count), best = 0, ties = 0;
    RX_TRY(score_sheets(book, skip, wanted, scores, error));
    for (size_t i = 0; i < book->sheet_count; i++)
        best = scores[i] > scores[best] ? i : best;
    for (size_t i = 0; i < book->sheet_count; i++)
        ties += scores[i] == scores[best];
    if (!scores[best])
        return RX_INVALID_AT(error, place, "the workbook has no rows; check the path%s",
                             skip ? " and `skip`" : "");
    if (*sheet && scores[*sheet - book->sheets] == scores[best])
        return RX_OK;
    *sheet = &book->sheets[best];
    size_t held = (scores[best] - 1) / 2;
    /* A sheet that lacks only some names is read, so that the error can say which. */
    if (ties == 1 || (held && held < rx_dictionary_count(wanted)))
        return RX_OK;
    const char *sheets = list_sheets(book, scores, scores[best]);
    if (names.count && !held)
        return RX_INVALID_AT(error, place,
                             "none of the sheets %s has a column named \"%s\"; check the name, or "
                             "set `sheet` to see the columns of one",
                             sheets, names.items[0].text);
    return RX_INVALID_AT(
        error, place,
        "the sheets %s each hold %s; set `sheet` to the name or number of the one to read", sheets,
        names.count == 1 ? rx_format(arena, "\"%s\"", names.items[0].text)
        : names.count    ? "the model's columns"
                         : "cells");
}

static rx_status choose_sheet(rx_workbook *book, const rx_data_file *file, rx_names names,
                              const rx_worksheet **sheet, rx_error *error) {
    const rx_read_options *options = file->options;
    rx_name given = options->sheet;
    *sheet = given.text ? find_sheet(book, given.text) : NULL;
    if (!given.text || file->sheet_is_hint)
        return choose_by_names(book, options->skip,
                               options->header == RX_NO ? (rx_names){0} : names, sheet, error);
    if (!*sheet)
        return RX_INVALID_AT(
            error, given.place,
            "%s has no sheet \"%s\"; set `sheet` to the name or number of one that it has: %s",
            file->input.name, given.text, list_sheets(book, NULL, 0));
    if (!(*sheet)->part)
        return RX_INVALID_AT(
            error, given.place,
            "the sheet \"%s\" of %s is a chart or the like, without cells; set `sheet` to another",
            (*sheet)->name, file->input.name);
    return RX_OK;
}

/* Lists the sheet's columns that become the table's, and returns their number. Empty ones are left
 * out, unless the columns go by their position. */
static size_t choose_columns(rx_arena *arena, const rx_sheet_cells *cells,
                             const rx_read_options *options, size_t *columns) {
    bool *is_filled = RX_NEW(arena, bool, RX_SHEET_COLUMNS), by_position = options->header == RX_NO;
    size_t end = by_position ? rx_min(options->columns.count, RX_SHEET_COLUMNS) : 0, count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        is_filled[cells->items[i].column] = true;
        end = rx_max(end, cells->items[i].column + 1);
    }
    for (size_t column = 0; column < end; column++)
        if (is_filled[column] || by_position)
            columns[count++] = column;
    return count;
}

static rx_status write_rows(const rx_sheet_cells *cells, size_t width, rx_converted *out,
                            rx_error *error) {
    for (size_t i = 0, start = 0; i < cells->count;) {
        uint32_t row = cells->items[i].row;
        for (size_t position = 0; position < width; position++) {
            rx_write_missing(out);
            if (i == cells->count || cells->items[i].row != row ||
                cells->items[i].column != out->columns[position])
                continue;
            rx_text_append(&out->text, cells->written->text.chars + start,
                           cells->items[i].end - start);
            start = cells->items[i++].end;
        }
        RX_TRY(rx_end_row(out, row, error));
    }
    return RX_OK;
}

rx_status rx_convert_xlsx(rx_arena *arena, rx_data_file *file, rx_names names, rx_error *error) {
    rx_place place = {.file = file->input.name};
    if (strncmp(file->text.chars, "PK", 2) != 0)
        return RX_INVALID_AT(
            error, place,
            "the file is no .xlsx workbook; save it as one, or set `format: csv` if it is text");
    RX_TRY(rx_read_all_bytes(file, error));
    rx_arena *scratch = rx_arena_new(arena);
    rx_workbook book;
    const rx_worksheet *sheet;
    rx_sheet_cells cells;
    RX_TRY(rx_workbook_open(scratch, &file->text, file->input.name, &book, error));
    RX_TRY(choose_sheet(&book, file, names, &sheet, error));
    RX_TRY(rx_read_sheet(scratch, &book, sheet, file->options->skip, false, &cells, error));
    if (!cells.count)
        return RX_INVALID_AT(error, place, "the sheet \"%s\" has no rows; check `sheet`%s",
                             sheet->name, file->options->skip ? " and `skip`" : "");
    rx_converted *rows = rx_converted_new(arena);
    rows->sheet = rx_strdup(arena, sheet->name);
    rows->columns = RX_NEW(arena, size_t, RX_SHEET_COLUMNS);
    size_t width = choose_columns(scratch, &cells, file->options, rows->columns);
    /* A few scattered cells can span a vast rectangle. */
    if ((double)width * (double)cells.row_count > book.package.size_limit / sizeof(double))
        return RX_INVALID_AT(error, place, RX_WORKBOOK_TOO_LARGE);
    RX_TRY(write_rows(&cells, width, rows, error));
    rx_arena_free(scratch);
    rx_use_converted(file, rows);
    return RX_OK;
}
