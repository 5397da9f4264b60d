/* The libsvm format: "label index:value index:value ... # comment". */
#include "base/number.h"
#include "data/formats/format.h"
#include "data/text/digits.h"

#include <string.h>

enum { SAMPLE_ROWS = 20 };

static const rx_dialect dialect = {.separator = ' ', .comment = '#'};

/* Reads the index at `at` and returns its end, or NULL. */
static inline const char *scan_index(const char *at, size_t *index) {
    uint64_t number = 0;
    size_t digits = rx_scan_digits(at, &number);
    *index = (size_t)number;
    return digits && number < INT32_MAX ? at + digits : NULL;
}

size_t rx_index_named(const char *name) {
    char padded[32] = {0};
    size_t index, length = name ? strnlen(name, 16) : 0;
    memcpy(padded, name ? name : "", length);
    return scan_index(padded, &index) == padded + length && length < 16 ? index : RX_NONE;
}

static bool is_query(rx_cell_text cell) {
    return cell.length > 4 && !strncmp(cell.chars, "qid:", 4);
}

static bool split_pair(rx_cell_text pair, size_t *index, rx_cell_text *value) {
    const char *colon = scan_index(pair.chars, index);
    if (!colon || *colon != ':')
        return false;
    *value = (rx_cell_text){pair.start, colon + 1, pair.length - (size_t)(colon + 1 - pair.chars)};
    return true;
}

bool rx_looks_like_libsvm(const rx_head *head) {
    if (head->file->options->separator || head->file->options->header == RX_NO)
        return false; /* only a table takes these keys */
    size_t pairs = 0;
    rx_scanner scanner = head->scanner;
    scanner.dialect = dialect;
    for (size_t row = 0; row < SAMPLE_ROWS && rx_scan_to_row(&scanner); row++) {
        rx_cell_text cell, value;
        double number;
        size_t index;
        rx_scan scan = rx_scan_cell(&scanner, &cell);
        if (!rx_parse_number(cell.chars, cell.length, '.', &number))
            return false;
        for (; scan == RX_SCAN_MORE; pairs++) {
            scan = rx_scan_cell(&scanner, &cell);
            if (!is_query(cell) && !split_pair(cell, &index, &value))
                return false;
        }
    }
    return pairs > 0;
}

rx_status rx_read_libsvm_head(rx_arena *arena, rx_head *head, rx_error *error) {
    (void)error;
    head->scanner.dialect = dialect;
    RX_PUSH(arena, head->file->fields, head->file->field_count)->name = "label";
    return RX_OK;
}

/* Stores the pairs of short plain numbers that follow, each with one space behind it. */
static bool read_plain_pairs(rx_row_reader *reader) {
    for (const char *at = reader->scanner.at;; reader->scanner.at = ++at) {
        size_t index;
        double value;
        if (!(at = scan_index(at, &index)) || *at != ':' ||
            !(at = rx_scan_decimal(at + 1, '.', &value)) || *at != ' ')
            return true;
        if (!rx_store_entry(reader, index, value, reader->scanner.at))
            return false;
    }
}

bool rx_read_libsvm_row(rx_row_reader *reader) {
    rx_scanner *scanner = &reader->scanner;
    rx_cell_text cell, value;
    size_t index;
    rx_scan scan = rx_scan_cell(scanner, &cell);
    if (split_pair(cell, &index, &value)) { /* a row without a label */
        scanner->at = cell.start;
        cell.length = 0;
        scan = RX_SCAN_MORE;
    } else if (memchr(cell.chars, ',', cell.length)) {
        return rx_row_fail(reader, cell.start,
                           "a libsvm row starts with one label and has no commas; give each row "
                           "one label, or set `format: csv`");
    }
    rx_store_cell(reader, &reader->slots[0], cell);
    while (scan == RX_SCAN_MORE && reader->pass->reads_entries) {
        if (!read_plain_pairs(reader))
            return false;
        scan = rx_scan_cell(scanner, &cell);
        if (!cell.length || is_query(cell))
            continue;
        if (!split_pair(cell, &index, &value))
            return rx_row_fail(reader, cell.start,
                               "\"%.*s\" is no index:value pair with an index below 2147483647; "
                               "mend it, or set `format`",
                               (int)(cell.length < 60 ? cell.length : 60), cell.chars);
        if (!rx_store_entry_cell(reader, index, value))
            return false;
    }
    rx_skip_line(scanner);
    return true;
}
