/* Weka's ARFF: @attribute lines, then @data with dense rows or sparse ones in braces. */
#include "data/formats/format.h"

#include <string.h>
#include <strings.h>

static const rx_dialect row_dialect = {.comment = '%', .escapes = true, .separator = ','};
static const rx_dialect list_dialect = {
    .comment = '%', .escapes = true, .separator = ',', .closer = '}'};
static const rx_dialect word_dialect = {
    .comment = '%', .escapes = true, .separator = ' ', .closer = '{'};

static bool is_word(rx_cell_text cell, const char *word) {
    return cell.length == strlen(word) && !strncasecmp(cell.chars, word, cell.length);
}

bool rx_has_arff_data_line(const char *text) {
    for (const char *at = text; (at = strchr(at, '@')); at++) {
        const char *before = at;
        while (before > text && rx_is_space(before[-1]))
            before--;
        if (before > text && rx_is_line_end(before[-1]) && !strncasecmp(at, "@data", 5))
            return strpbrk(at, "\r\n");
    }
    return false;
}

bool rx_looks_like_arff(const rx_head *head) {
    rx_scanner scanner = head->scanner;
    rx_cell_text cell;
    scanner.dialect = row_dialect;
    if (!rx_scan_to_row(&scanner))
        return false;
    scanner.dialect = word_dialect;
    rx_scan_cell(&scanner, &cell);
    return is_word(cell, "@relation");
}

static rx_status read_levels(rx_arena *arena, rx_head *head, rx_field *field, rx_error *error) {
    rx_scanner *scanner = &head->scanner;
    const char *brace = scanner->at++;
    rx_field *values = NULL;
    scanner->dialect = list_dialect;
    if (scanner->at[strcspn(scanner->at, ",\r\n")] != ',')
        scanner->dialect.separator = ' ';
    RX_TRY(rx_head_scan_fields(arena, head, &values, &field->level_count, error));
    const char **levels = RX_NEW(arena, const char *, field->level_count);
    for (size_t i = 0; i < field->level_count; i++)
        levels[i] = values[i].name;
    if (*scanner->at != '}')
        return RX_INVALID_AT(error, rx_head_place(head, brace),
                             "this list of values is not closed on its line; add the }");
    field->type = RX_DECLARED_NOMINAL;
    field->levels = levels;
    return RX_OK;
}

static rx_status read_attribute(rx_arena *arena, rx_head *head, rx_error *error) {
    static const struct {
        const char *word;
        rx_declared type;
    } types[] = {{"numeric", RX_DECLARED_NUMERIC},
                 {"real", RX_DECLARED_NUMERIC},
                 {"integer", RX_DECLARED_NUMERIC},
                 {"string", RX_DECLARED_STRING},
                 {"date", RX_DECLARED_DATE}};
    rx_scanner *scanner = &head->scanner;
    rx_cell_text cell;
    if (rx_scan_cell(scanner, &cell) > RX_SCAN_LAST || !cell.length)
        return RX_INVALID_AT(error, rx_head_place(head, cell.start),
                             "this attribute has no name that can be read; check its quotes");
    rx_field *field = RX_PUSH(arena, head->file->fields, head->file->field_count);
    field->name = rx_strndup(arena, cell.chars, cell.length);
    field->offset = (size_t)(cell.start - head->text);
    if (*scanner->at == '{')
        return read_levels(arena, head, field, error);
    rx_scan scan = rx_scan_cell(scanner, &cell);
    for (size_t i = 0; i < RX_COUNT(types); i++)
        if (is_word(cell, types[i].word)) {
            field->type = types[i].type;
            if (field->type == RX_DECLARED_DATE && scan == RX_SCAN_MORE &&
                rx_scan_cell(scanner, &cell) <= RX_SCAN_LAST && cell.length)
                field->date_pattern = rx_strndup(arena, cell.chars, cell.length);
            return RX_OK;
        }
    return RX_INVALID_AT(
        error, rx_head_place(head, cell.start),
        "the type of \"%s\" is not one that can be read; use numeric, string, date "
        "or {values}, and put a name with spaces in quotes",
        field->name);
}

rx_status rx_read_arff_head(rx_arena *arena, rx_head *head, rx_error *error) {
    rx_scanner *scanner = &head->scanner;
    for (scanner->dialect = row_dialect; rx_scan_to_row(scanner);) {
        rx_cell_text keyword;
        scanner->dialect = word_dialect;
        rx_scan_cell(scanner, &keyword);
        bool starts_data = is_word(keyword, "@data") && head->file->field_count;
        if (is_word(keyword, "@attribute"))
            RX_TRY(read_attribute(arena, head, error));
        else if (!starts_data && !is_word(keyword, "@relation"))
            return RX_INVALID_AT(
                error, rx_head_place(head, keyword.start),
                "an ARFF file has @relation and @attribute lines, then @data; mend "
                "this line, or set `format`");
        rx_skip_line(scanner);
        scanner->dialect = row_dialect;
        if (starts_data)
            return RX_OK;
    }
    return RX_INVALID_AT(error, rx_head_place(head, scanner->end),
                         "the file ends before its @data line; add it, or set `format`");
}

/* A value that a sparse row omits is 0, which for a nominal attribute is its first value. */
static void store_omitted_values(rx_row_reader *reader) {
    for (const size_t *field = reader->dense_fields; *field != RX_NONE; field++) {
        const rx_field *attribute = &reader->file->fields[*field];
        const char *text = attribute->type == RX_DECLARED_NUMERIC ? "0" : "";
        if (attribute->level_count)
            text = attribute->levels[0];
        rx_store_cell(reader, &reader->slots[*field], (rx_cell_text){NULL, text, strlen(text)});
    }
}

/* Only a bare ? is a missing value; in quotes it is a label. */
static bool store_value(rx_row_reader *reader, size_t field, rx_cell_text cell) {
    if (cell.length == 1 && *cell.start == '?' && reader->slots[field].storage == RX_STORAGE_WORDS)
        cell.length = 0;
    return rx_store_cell(reader, &reader->slots[field], cell);
}

/* Scans a value that a comma, spaces or both may follow. */
static rx_scan scan_loosely(rx_scanner *scanner, rx_cell_text *cell) {
    rx_skip_spaces(scanner);
    const char *start = scanner->at;
    if (*start == '\'' || *start == '"') {
        scanner->dialect.separator = ' ';
        rx_scan scan = rx_scan_cell(scanner, cell);
        scanner->dialect = row_dialect;
        if (scan == RX_SCAN_OPEN_QUOTE || (scan == RX_SCAN_AFTER_QUOTE && *scanner->at != ','))
            return scan;
    } else {
        while (*scanner->at != ',' && !rx_is_space(*scanner->at) && !rx_is_line_end(*scanner->at))
            scanner->at++;
        *cell = (rx_cell_text){start, start, (size_t)(scanner->at - start)};
    }
    rx_skip_spaces(scanner);
    scanner->at += *scanner->at == ',';
    rx_skip_spaces(scanner);
    if (*scanner->at == '%')
        rx_skip_line(scanner);
    return rx_is_line_end(*scanner->at) ? RX_SCAN_LAST : RX_SCAN_MORE;
}

typedef rx_scan value_scanner(rx_scanner *scanner, rx_cell_text *cell);

/* Whether the row has `count` values, apart from an empty one behind a last comma. */
static bool has_values(rx_scanner scanner, value_scanner *scan_value, size_t count) {
    rx_cell_text cell;
    rx_scan scan = RX_SCAN_MORE;
    for (; count && scan == RX_SCAN_MORE; count--)
        scan = scan_value(&scanner, &cell);
    if (!count && scan == RX_SCAN_MORE)
        return scan_value(&scanner, &cell) == RX_SCAN_LAST && !cell.length;
    return !count && scan == RX_SCAN_LAST;
}

/* Commas alone are tried first, so that a value with a space in it needs no quotes. */
static bool read_dense_row(rx_row_reader *reader) {
    rx_scanner *scanner = &reader->scanner;
    size_t fields = reader->file->field_count, commas = 0;
    bool is_plain = true;
    for (const char *at = scanner->at; !rx_is_line_end(*at); at++) {
        commas += *at == ',';
        is_plain &= *at != '?' && *at != '\'' && *at != '"' && *at != '%';
    }
    if (is_plain && commas + 1 == fields)
        return rx_read_delimited_row(reader);
    value_scanner *scan_value = has_values(*scanner, rx_scan_cell, fields)   ? rx_scan_cell
                                : has_values(*scanner, scan_loosely, fields) ? scan_loosely
                                                                             : NULL;
    if (!scan_value)
        return rx_read_delimited_row(reader); /* which names the fault */
    for (size_t field = 0; field < fields; field++) {
        rx_cell_text cell;
        scan_value(scanner, &cell);
        if (!store_value(reader, field, cell))
            return false;
    }
    rx_skip_line(scanner);
    return true;
}

static bool read_sparse_values(rx_row_reader *reader) {
    rx_scanner *scanner = &reader->scanner;
    size_t least = 0, fields = reader->file->field_count;
    rx_skip_spaces(scanner);
    for (rx_scan scan = RX_SCAN_MORE; scan == RX_SCAN_MORE && *scanner->at != '}';) {
        const char *start = scanner->at;
        size_t field = 0;
        while (rx_is_digit(*scanner->at) && field < fields)
            field = field * 10 + (size_t)(*scanner->at++ - '0');
        if (!rx_is_space(*scanner->at) || field < least || field >= fields)
            return rx_row_fail(reader, start,
                               "a sparse row has \"index value\" pairs whose indices rise from 0 "
                               "to at most %zu; mend this one",
                               fields - 1);
        least = field + 1;
        rx_cell_text cell;
        scan = rx_scan_cell(scanner, &cell);
        if (scan > RX_SCAN_LAST)
            return rx_row_fail(reader, cell.start, "%s", rx_scan_problem(scanner, scan));
        if (!store_value(reader, field, cell))
            return false;
        rx_skip_spaces(scanner);
    }
    return true;
}

bool rx_read_arff_row(rx_row_reader *reader) {
    rx_scanner *scanner = &reader->scanner;
    rx_skip_spaces(scanner);
    if (*scanner->at != '{')
        return read_dense_row(reader);
    const char *brace = scanner->at++;
    store_omitted_values(reader);
    scanner->dialect = list_dialect;
    if (!read_sparse_values(reader))
        return false;
    scanner->dialect = row_dialect;
    if (*scanner->at != '}')
        return rx_row_fail(reader, brace, "this row is not closed on its line; add the }");
    scanner->at++;
    rx_cell_text rest;
    if (rx_scan_cell(scanner, &rest) != RX_SCAN_LAST || rest.length)
        return rx_row_fail(reader, rest.start,
                           "text follows the row; remove it, and give weights as a column");
    return true;
}
