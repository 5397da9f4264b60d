/* Reads rows a stretch at a time: first it finds where all the cells start, and then it converts
 * them column by column. No cell then waits for the end of the one before it, and each loop meets
 * cells of one kind. */
#include "data/table/plain_rows.h"

#include "base/parallel.h"
#include "data/formats/format.h"
#include "data/text/digits.h"

#include <pthread.h>
#include <string.h>

enum {
    STEP = 16,             /* bytes that are searched at once; the scanner's padding covers them */
    MOST_STARTS = 1 << 14, /* in a stretch */
    ENOUGH_BYTES = 1 << 14 /* a stretch of this length stays in the fastest cache */
};

typedef uint8_t byte_vector __attribute__((vector_size(STEP)));
typedef uint64_t word_pair __attribute__((vector_size(STEP)));
typedef uint16_t offset_vector __attribute__((vector_size(STEP)));

/* Each row has an offset in `text` for each cell, and one more, behind its line end. */
typedef struct {
    const char *text;
    size_t rows, stride;
    uint16_t starts[MOST_STARTS];
} stretch;

/* For each set of eight bits, the places behind those that are set, and their count. */
static offset_vector places_behind[256];
static uint8_t bit_counts[256];

static void tabulate_bits(void) {
    for (unsigned bits = 0; bits < 256; bits++)
        for (unsigned place = 0; place < 8; place++)
            if (bits >> place & 1)
                places_behind[bits][bit_counts[bits]++] = (uint16_t)(place + 1);
}

/* A bit for each byte of a comparison's result. The product adds up the bytes of a word. */
static inline unsigned bits_of(byte_vector matches) {
    const byte_vector weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    word_pair halves = (word_pair)(matches & weights);
    return (unsigned)(halves[0] * 0x0101010101010101 >> 56 |
                      halves[1] * 0x0101010101010101 >> 56 << 8);
}

/* Writes eight offsets whatever the bits, which saves a branch on their count. */
static inline uint16_t *put_starts(uint16_t *out, unsigned bits, offset_vector base) {
    offset_vector starts = places_behind[bits] + base;
    memcpy(out, &starts, sizeof starts);
    return out + bit_counts[bits];
}

/* Adds the row at `offset` and returns its line end; NULL if it is ragged or finds no room. */
static const char *add_row(stretch *self, size_t offset, uint8_t separator) {
    uint16_t *first = self->starts + self->rows * self->stride, *out = first;
    const uint16_t *limit = self->starts + MOST_STARTS - STEP - 2;
    offset_vector base = (offset_vector){0} + (uint16_t)offset;
    *out++ = (uint16_t)offset;
    for (; offset < UINT16_MAX - STEP && out < limit; offset += STEP, base += STEP) {
        byte_vector bytes;
        memcpy(&bytes, self->text + offset, sizeof bytes);
        word_pair line_ends = (word_pair)((bytes == '\n') | (bytes == '\r'));
        unsigned bits = bits_of((byte_vector)(bytes == separator));
        if (line_ends[0] | line_ends[1]) {
            unsigned length = (unsigned)__builtin_ctz(bits_of((byte_vector)line_ends));
            bits = (bits & ((1u << length) - 1)) | 1u << length;
            out = put_starts(put_starts(out, bits & 255, base), bits >> 8, base + 8);
            if ((size_t)(out - first) != self->stride)
                return NULL;
            self->rows++;
            return self->text + offset + length;
        }
        out = put_starts(put_starts(out, bits & 255, base), bits >> 8, base + 8);
    }
    return NULL;
}

static void find_cells(stretch *self, rx_scanner *scanner, size_t most_rows) {
    enum { FEW_ROWS = 16 }; /* fewer would not pay for starting on each column */
    self->text = scanner->at;
    self->rows = 0;
    most_rows = rx_min(most_rows, MOST_STARTS / self->stride);
    while (self->rows < most_rows && rx_scan_to_row(scanner)) {
        size_t offset = (size_t)(scanner->at - self->text);
        if (offset > ENOUGH_BYTES && self->rows >= FEW_ROWS)
            return;
        const char *end = add_row(self, offset, (uint8_t)scanner->dialect.separator);
        if (!end)
            return;
        scanner->at = end;
    }
}

/* Stores a cell of any spelling. Only a sparse cell can be a fault, and there is none here. */
static void store_any(rx_row_reader *reader, const rx_slot *slot, size_t row, const char *at,
                      const char *end) {
    if (slot->storage == RX_STORAGE_FIXED &&
        rx_scan_fixed(at, rx_table_decimal(reader->pass->table), slot->decimals,
                      (int32_t *)slot->array + row) == end)
        return;
    rx_scanner scanner = reader->scanner;
    rx_cell_text cell;
    scanner.at = at;
    rx_scan_cell(&scanner, &cell);
    reader->row = row;
    rx_store_cell(reader, slot, cell);
}

/* The `count` characters at `at` as the last of eight digits, behind zeros. */
static inline uint64_t last_digits(const char *at, size_t count) {
    return rx_digit_word(at) << (64 - 8 * count);
}

/* Reads a number of up to eight digits that has all the decimals of its column. The digits before
 * the mark come from one word, and those behind it from the word that starts a byte later. */
static inline bool read_full_fixed(const char *at, const char *end, char mark, size_t decimals,
                                   int32_t *count) {
    bool negative = *at == '-', has_mark = decimals > 0;
    at += negative;
    size_t digits = (size_t)(end - at) - has_mark;
    if (digits <= decimals || digits > 8 || (has_mark && *(end - decimals - 1) != mark))
        return false;
    uint64_t whole = UINT64_MAX >> 8 * decimals;
    uint64_t word = (last_digits(at, digits) & whole) | (last_digits(at + 1, digits) & ~whole);
    int32_t size = (int32_t)rx_value_of_digits(word);
    *count = (size ^ -negative) + negative;
    return !rx_bytes_above_nine(word) && !rx_is_not_plain(at, digits - decimals, decimals);
}

static inline bool read_byte(const char *at, const char *end, uint8_t *byte) {
    static const uint32_t least[] = {0, 0, 10, 100}; /* without a leading zero */
    size_t digits = (size_t)(end - at);
    if (digits < 1 || digits > 3)
        return false;
    uint32_t word = (uint32_t)rx_digit_word(at) << (32 - 8 * digits);
    uint32_t value = ((word * (10 << 8 | 1) >> 8) & 0x00ff00ff) * (100 << 16 | 1) >> 16;
    *byte = (uint8_t)value;
    return !(uint32_t)rx_bytes_above_nine(word) && value >= least[digits] && value <= UINT8_MAX;
}

/* It is inlined for each storage, so that the loop holds no choice among them. */
static inline __attribute__((always_inline)) void read_column(rx_row_reader *reader,
                                                              const stretch *cells, size_t field,
                                                              size_t first_row,
                                                              rx_storage storage) {
    const rx_slot *slot = &reader->slots[field];
    const char *text = cells->text;
    const uint16_t *starts = cells->starts + field;
    char mark = rx_table_decimal(reader->pass->table);
    size_t decimals = slot->decimals, stride = cells->stride, end_row = first_row + cells->rows;
    void *array = slot->array;
    for (size_t row = first_row; row < end_row; row++, starts += stride) {
        const char *at = text + starts[0], *end = text + starts[1] - 1;
        bool is_read = false;
        if (storage == RX_STORAGE_FIXED)
            is_read = read_full_fixed(at, end, mark, decimals, (int32_t *)array + row);
        else if (storage == RX_STORAGE_BYTES)
            is_read = read_byte(at, end, (uint8_t *)array + row);
        else if (storage == RX_STORAGE_NUMBERS)
            is_read = rx_scan_decimal(at, mark, (double *)array + row) == end;
        if (__builtin_expect(!is_read, 0))
            store_any(reader, slot, row, at, end);
    }
}

bool rx_has_plain_rows(const rx_row_reader *reader) {
    const rx_scanner *scanner = &reader->scanner;
    rx_dialect dialect = scanner->dialect;
    return reader->file->format->read_row == rx_read_delimited_row &&
           !reader->pass->reads_entries && dialect.separator != ' ' && !dialect.comment &&
           !dialect.closer && !dialect.escapes &&
           !memchr(scanner->at, dialect.quote, (size_t)(scanner->end - scanner->at));
}

void rx_read_plain_rows(rx_row_reader *reader, size_t end_row) {
    static pthread_once_t tabulated = PTHREAD_ONCE_INIT;
    pthread_once(&tabulated, tabulate_bits);
    stretch cells;
    cells.stride = reader->file->field_count + 1;
    for (size_t row = reader->row;; reader->row = row += cells.rows) {
        find_cells(&cells, &reader->scanner, end_row - row);
        if (!cells.rows)
            return;
        for (const size_t *field = reader->dense_fields; *field != RX_NONE; field++) {
            rx_storage storage = reader->slots[*field].storage;
            if (storage == RX_STORAGE_FIXED)
                read_column(reader, &cells, *field, row, RX_STORAGE_FIXED);
            else if (storage == RX_STORAGE_BYTES)
                read_column(reader, &cells, *field, row, RX_STORAGE_BYTES);
            else if (storage == RX_STORAGE_NUMBERS)
                read_column(reader, &cells, *field, row, RX_STORAGE_NUMBERS);
            else
                read_column(reader, &cells, *field, row, RX_STORAGE_WORDS);
        }
    }
}
