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

/* The lengths of a pair's index and value, from 1 to 7 characters each. */
typedef struct {
    size_t index, value;
} pair_shape;

static inline bool has_shape(const char *at, pair_shape shape) {
    return at[shape.index] == ':' && at[shape.index + 1 + shape.value] == ' ';
}

static size_t length_before(const char *at, char end) {
    size_t length = 1;
    while (length < 7 && at[length] != end)
        length++;
    return length;
}

static pair_shape shape_at(const char *at) {
    size_t index = length_before(at, ':');
    return (pair_shape){index, length_before(at + index + 1, ' ')};
}

/* The value's text and the space behind it, packed into a word that is never 0. */
static inline uint64_t spelling_of(const char *at, pair_shape shape) {
    return rx_digit_word(at + shape.index + 1) & UINT64_MAX >> 8 * (7 - shape.value);
}

static inline rx_known_value *place_of(rx_row_reader *reader, uint64_t spelling) {
    return &reader->known[spelling * 0x9e3779b97f4a7c15U >> (64 - RX_KNOWN_VALUE_BITS)];
}

/* Stores the pairs that follow as long as their values were met lately. Sparse files mostly repeat
 * a few, such as counts. A pair mostly has the shape of the one before it, and guessing so lets the
 * processor start on the next pair before it has read this one. */
static void read_known_pairs(rx_row_reader *reader) {
    const rx_entries entries = reader->pass->table->entries;
    const char *at = reader->scanner.at;
    size_t entry = reader->entry, next_index = reader->next_index;
    for (pair_shape shape = {1, 1}; entry < reader->entry_limit; entry++) {
        if (!has_shape(at, shape) && !has_shape(at, shape = shape_at(at)))
            break;
        uint64_t digits = rx_digit_word(at) << (64 - 8 * shape.index);
        uint64_t index = rx_value_of_digits(digits), spelling = spelling_of(at, shape);
        const rx_known_value *known = place_of(reader, spelling);
        if (rx_bytes_above_nine(digits) || known->spelling != spelling || index < next_index)
            break;
        entries.indices[entry] = (uint32_t)index;
        entries.codes[entry] = known->code;
        next_index = index + 1;
        at += shape.index + shape.value + 2;
    }
    reader->scanner.at = at;
    reader->entry = entry;
    reader->next_index = next_index;
}

/* Stores the pairs of plain numbers that follow, each with one space behind it. */
static bool read_plain_pairs(rx_row_reader *reader) {
    const uint16_t *codes = reader->pass->table->entries.codes;
    for (;;) {
        if (codes)
            read_known_pairs(reader);
        const char *start = reader->scanner.at;
        size_t index;
        double value;
        const char *colon = scan_index(start, &index);
        const char *end = colon && *colon == ':' ? rx_scan_decimal(colon + 1, '.', &value) : NULL;
        if (!end || *end != ' ')
            return true;
        if (!rx_store_entry(reader, index, value, start))
            return false;
        pair_shape shape = {(size_t)(colon - start), (size_t)(end - colon - 1)};
        if (codes && value != 0 && shape.value <= 7) {
            uint64_t spelling = spelling_of(start, shape);
            *place_of(reader, spelling) = (rx_known_value){spelling, codes[reader->entry - 1]};
        }
        reader->scanner.at = end + 1;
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
