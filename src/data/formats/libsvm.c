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

/* Packs the text at `at`, up to and with the first space, into a word; 0 if it does not fit. */
static inline uint64_t spelling_at(const char *at, size_t *length) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = rx_digit_word(at), zero_at_spaces = word ^ (ones * (' ' ^ '0'));
    uint64_t spaces = (zero_at_spaces - ones) & ~zero_at_spaces & (ones << 7);
    if (!spaces)
        return 0;
    *length = (size_t)__builtin_ctzll(spaces) / 8;
    return word & (spaces ^ (spaces - 1));
}

/* Stores the pairs of short plain numbers that follow, each with one space behind it. Sparse files
 * mostly repeat a few values, such as counts, so a value that was met lately is not parsed again.
 */
static bool read_plain_pairs(rx_row_reader *reader) {
    const rx_entries entries = reader->pass->table->entries;
    for (const char *at = reader->scanner.at;; reader->scanner.at = ++at) {
        size_t index, length = 0;
        if (!(at = scan_index(at, &index)) || *at++ != ':')
            return true;
        uint64_t spelling = entries.codes ? spelling_at(at, &length) : 0;
        rx_known_value *known =
            &reader->known[spelling * 0x9e3779b97f4a7c15U >> (64 - RX_KNOWN_VALUE_BITS)];
        if (spelling && known->spelling == spelling && index >= reader->next_index &&
            reader->entry < reader->entry_limit) {
            entries.indices[reader->entry] = (uint32_t)index;
            entries.codes[reader->entry++] = known->code;
            reader->next_index = index + 1;
            at += length;
            continue;
        }
        double value;
        if (!(at = rx_scan_decimal(at, '.', &value)) || *at != ' ')
            return true;
        if (!rx_store_entry(reader, index, value, reader->scanner.at))
            return false;
        if (spelling && value != 0)
            *known = (rx_known_value){spelling, entries.codes[reader->entry - 1]};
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
