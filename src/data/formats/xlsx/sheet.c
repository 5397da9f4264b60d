/* Reads the cells of one sheet. Only those that hold something are kept, so an empty cell costs
 * nothing however far out it lies. */
#include "base/number.h"
#include "base/system/memory.h"
#include "data/formats/xlsx/workbook.h"

#include <string.h>

enum { TOP_ROWS = 200, CELLS_BETWEEN_CHECKS = 1 << 20 };

#define CALCULATE_FORMULAS                                                                         \
    "open the workbook in a spreadsheet program, have it calculated, and save it again"

typedef enum { NUMBER, SHARED_STRING, BOOLEAN, TEXT } cell_type;

typedef struct {
    rx_workbook *book;
    const char *sheet_name;
    size_t skip;
    bool only_top;
    rx_sheet_cells *cells;

    size_t row, column, next_column, style; /* of the current cell */
    cell_type type;
    bool in_cell, in_phonetic_run, has_formula, has_value;
    rx_text value;

    rx_sheet_cell first_formula;
    bool has_formula_other_than_0;
} sheet_reader;

static rx_place place_of(const sheet_reader *self, size_t column, size_t row) {
    rx_arena *arena = self->value.arena;
    return (rx_place){.file = rx_format(arena, "%s: %s", self->book->package.place.file,
                                        rx_cell_name(arena, self->sheet_name, column, row))};
}

static rx_status refuse_cell(const sheet_reader *self, const char *why, rx_error *error) {
    return RX_INVALID_AT(error, place_of(self, self->column, self->row), RX_WORKBOOK_DAMAGED, why);
}

/* Reads a reference such as C17. */
static bool read_reference(const char *at, sheet_reader *self) {
    size_t column = 0;
    for (; *at >= 'A' && *at <= 'Z' && column <= RX_SHEET_COLUMNS; at++)
        column = 26 * column + (size_t)(*at - 'A') + 1;
    size_t row = rx_xml_index(at);
    if (!column || row == RX_NONE)
        return false;
    self->column = column - 1;
    self->row = row;
    return true;
}

/* A cell without a reference follows the one before it. */
static rx_status start_cell(sheet_reader *self, const char **attributes, rx_error *error) {
    const char *reference = rx_xml_attribute(attributes, "r", NULL),
               *type = rx_xml_attribute(attributes, "t", "n");
    self->column = self->next_column;
    if ((reference && !read_reference(reference, self)) || self->column >= RX_SHEET_COLUMNS ||
        !self->row)
        return refuse_cell(self, "a cell lies outside the sheet", error);
    self->next_column = self->column + 1;
    self->style = rx_xml_index(rx_xml_attribute(attributes, "s", "0"));
    self->type = !strcmp(type, "n")   ? NUMBER
                 : !strcmp(type, "s") ? SHARED_STRING
                 : !strcmp(type, "b") ? BOOLEAN
                                      : TEXT;
    self->in_cell = true;
    self->has_formula = self->has_value = false;
    rx_text_clear(&self->value);
    return RX_OK;
}

static rx_status start_element(rx_xml_reader *reader, const char *name, const char **attributes) {
    sheet_reader *self = reader->context;
    if (!strcmp(name, "c"))
        return start_cell(self, attributes, reader->error);
    if (self->in_cell) {
        self->in_phonetic_run |= !strcmp(name, "rPh");
        self->has_formula |= !strcmp(name, "f");
        if (!strcmp(name, "is")) /* the inline string counts, even beside a value */
            rx_text_clear(&self->value);
        if (!strcmp(name, "v") || (!strcmp(name, "t") && !self->in_phonetic_run)) {
            reader->text = &self->value;
            self->has_value = true;
        }
    } else if (!strcmp(name, "row")) {
        size_t number = rx_xml_index(rx_xml_attribute(attributes, "r", ""));
        self->row = number == RX_NONE ? self->row + 1 : number;
        self->next_column = 0;
        reader->is_done = self->only_top && self->cells->row_count >= TOP_ROWS;
    }
    return RX_OK;
}

static rx_status write_value(sheet_reader *self, rx_error *error) {
    const rx_workbook *book = self->book;
    rx_converted *out = self->cells->written;
    rx_text *value = &self->value;
    if (self->type == NUMBER) {
        double number;
        if (!rx_parse_number(value->chars, value->length, '.', &number))
            self->type = TEXT; /* as some programs write NaN and INF */
        else
            rx_write_formatted(out, number,
                               self->style < book->style_count ? book->styles[self->style]
                                                               : (rx_number_format){0},
                               book->counts_from_1904);
    }
    if (self->type == SHARED_STRING) {
        size_t index = rx_xml_index(value->chars);
        if (index >= book->string_count)
            return refuse_cell(self, "this cell's text is missing", error);
        size_t start = index ? book->string_ends[index - 1] : 0;
        rx_write_text(out, book->strings.chars + start, book->string_ends[index] - start);
    } else if (self->type == BOOLEAN) {
        const char *word = strchr("1tT", *value->chars) ? "TRUE" : "FALSE";
        rx_write_text(out, word, strlen(word));
    } else if (self->type == TEXT) {
        rx_unescape_cell_text(value, 0);
        rx_write_text(out, value->chars, value->length);
    }
    return RX_OK;
}

static rx_status keep_cell(sheet_reader *self, rx_error *error) {
    rx_sheet_cells *cells = self->cells;
    rx_sheet_cell last = cells->count ? cells->items[cells->count - 1] : (rx_sheet_cell){0};
    cells->written->cells = 0; /* so that no separator is written */
    RX_TRY(write_value(self, error));
    rx_sheet_cell cell = {(uint32_t)self->row, (uint32_t)self->column, cells->written->text.length};
    if (cell.end == last.end)
        return RX_OK;
    if (cell.row < last.row || (cell.row == last.row && cell.column <= last.column))
        return refuse_cell(self, "its cells are out of order", error);
    /* Many cells can share one long string. */
    if ((double)cell.end > self->book->package.size_limit)
        return RX_INVALID_AT(error, self->book->package.place, RX_WORKBOOK_TOO_LARGE);
    cells->row_count += cell.row != last.row;
    *RX_PUSH(self->value.arena, cells->items, cells->count) = cell;
    if (cells->count % CELLS_BETWEEN_CHECKS)
        return RX_OK;
    return rx_require_memory((double)(cell.end + cells->count * sizeof cell), "the sheet", error);
}

static rx_status end_element(rx_xml_reader *reader, const char *name) {
    sheet_reader *self = reader->context;
    reader->text = NULL;
    if (strcmp(name, "c") != 0) {
        self->in_phonetic_run = self->in_phonetic_run && strcmp(name, "rPh") != 0;
        return RX_OK;
    }
    self->in_cell = false;
    if (self->row <= self->skip)
        return RX_OK;
    if (self->has_formula && !self->only_top) {
        /* Only a formula that gives text can have an empty result. */
        if (!self->value.length && !(self->type == TEXT && self->has_value))
            return RX_INVALID_AT(reader->error, place_of(self, self->column, self->row),
                                 "this formula has no stored value; " CALCULATE_FORMULAS);
        if (!self->first_formula.row)
            self->first_formula =
                (rx_sheet_cell){.row = (uint32_t)self->row, .column = (uint32_t)self->column};
        self->has_formula_other_than_0 |= strcmp(self->value.chars, "0") != 0;
    }
    return self->value.length ? keep_cell(self, reader->error) : RX_OK;
}

rx_status rx_read_sheet(rx_arena *arena, rx_workbook *book, const rx_worksheet *sheet, size_t skip,
                        bool only_top, rx_sheet_cells *cells, rx_error *error) {
    *cells = (rx_sheet_cells){.written = rx_converted_new(arena)};
    sheet_reader self = {book, sheet->name, skip, only_top, cells, .value = rx_text_new(arena)};
    RX_TRY(rx_package_read(&book->package, sheet->part,
                           (rx_xml_reader){start_element, end_element, &self, .error = error}));
    /* XlsxWriter and the like store 0 for every formula, and leave the calculation to Excel. */
    if (self.first_formula.row && book->asks_for_calculation && !self.has_formula_other_than_0)
        return RX_INVALID_AT(error,
                             place_of(&self, self.first_formula.column, self.first_formula.row),
                             "this formula was never calculated, and its stored value of 0 is a "
                             "placeholder; " CALCULATE_FORMULAS);
    return RX_OK;
}
