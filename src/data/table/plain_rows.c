/* Reads rows a stretch at a time: first it finds where all the cells start, and then it converts
 * them column by column. No cell then waits for the end of the one before it, and each loop meets
 * cells of one kind. */
#include "data/table/plain_rows.h"

#include "base/parallel.h"
#include "base/system/byte_vector.h"
#include "data/formats/format.h"
#include "data/text/digits.h"
#include "numeric/kernels/kernel.h"

#include <pthread.h>
#include <string.h>

/* The bytes that are searched at once. The scanner's padding covers them. */
enum { STEP = sizeof(rx_byte_vector) };
enum {
    MOST_STARTS = 1 << 14, /* in a stretch */
    ENOUGH_BYTES = 1 << 14 /* a stretch of this length stays in the fastest cache */
};

typedef uint16_t offset_vector __attribute__((vector_size(STEP)));

/* Each separator and each byte of a line end starts a cell. The rows are alike: each has `stride`
 * starts, of which the first are those of the fields. */
typedef struct {
    const char *text;
    size_t rows, fields, stride;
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

/* Writes eight offsets whatever the bits, which saves a branch on their count. */
static inline uint16_t *put_starts(uint16_t *out, unsigned bits, offset_vector base) {
    offset_vector starts = places_behind[bits] + base;
    memcpy(out, &starts, sizeof starts);
    return out + bit_counts[bits];
}

/* Finds the starts in the first `length` bytes, or as many as there is room for, and counts them.
 */
static size_t find_starts(stretch *self, size_t length, uint8_t separator) {
    const char *text = self->text;
    uint16_t *out = self->starts, *limit = out + MOST_STARTS - STEP;
    offset_vector base = {0};
    *out++ = 0;
    for (size_t offset = 0; offset < length && out < limit; offset += STEP, base += STEP) {
        rx_byte_vector bytes;
        memcpy(&bytes, text + offset, sizeof bytes);
        unsigned bits =
            rx_bits_of((rx_byte_vector)((bytes == separator) | (bytes == '\n') | (bytes == '\r')));
        out = put_starts(put_starts(out, bits & 255, base), bits >> 8, base + 8);
    }
    while (out[-1] > length)
        out--;
    return (size_t)(out - self->starts);
}

static size_t count_line_ends(const char *text, size_t length) {
    enum { SPAN = 15 * STEP }; /* the most whole vectors whose count fits in a byte */
    size_t count = 0;
    for (size_t first = 0; first < length; first += SPAN) {
        uint8_t some = 0; /* a count in bytes vectorises best */
        for (size_t i = first, end = rx_min(length, first + SPAN); i < end; i++)
            some = (uint8_t)(some + ((text[i] == '\n') | (text[i] == '\r')));
        count += some;
    }
    return count;
}

/* Whether each row's line end stands where it should and nowhere else, and no row is blank. */
static bool are_rows_alike(const stretch *self, rx_scanner scanner) {
    const uint16_t *end = self->starts + self->rows * self->stride;
    size_t line_end_bytes = self->stride - self->fields + 1;
    for (const uint16_t *row = self->starts; row < end; row += self->stride) {
        for (size_t i = 0; i < line_end_bytes; i++)
            if (!rx_is_line_end(self->text[row[self->fields] - 1 + i]))
                return false;
        scanner.at = self->text + *row;
        if (!rx_is_digit(*scanner.at) &&
            (!rx_scan_to_row(&scanner) || scanner.at != self->text + *row))
            return false;
    }
    return count_line_ends(self->text, *end) == self->rows * line_end_bytes;
}

/* Takes the next rows from the scanner; none if they are not alike. */
static void find_cells(stretch *self, rx_scanner *scanner, size_t most_rows) {
    enum { FEW_ROWS = 16 }; /* fewer would not pay for starting on each column */
    self->rows = 0;
    if (!rx_scan_to_row(scanner))
        return;
    self->text = scanner->at;
    size_t left = (size_t)(scanner->end - self->text), first_row = strcspn(self->text, "\r\n");
    size_t line_end_bytes = 1;
    while (first_row + line_end_bytes < left &&
           rx_is_line_end(self->text[first_row + line_end_bytes]))
        line_end_bytes++;
    self->stride = self->fields + line_end_bytes - 1;
    size_t length = rx_min(rx_max(ENOUGH_BYTES, FEW_ROWS * first_row), UINT16_MAX - STEP);
    size_t starts = find_starts(self, rx_min(length, left), (uint8_t)scanner->dialect.separator);
    self->rows = rx_min(most_rows, (starts - 1) / self->stride);
    if (self->rows > FEW_ROWS)
        self->rows -= self->rows % 4; /* the kernels read four cells at once */
    if (are_rows_alike(self, *scanner))
        scanner->at += self->starts[self->rows * self->stride];
    else
        self->rows = 0;
}

/* Stores a cell of any spelling. Only a sparse cell can be a fault, and there is none here. */
static void store_any(rx_row_reader *reader, const rx_slot *slot, size_t row, const char *at,
                      const char *end) {
    char mark = rx_table_decimal(reader->pass->table);
    if (slot->storage == RX_STORAGE_FIXED &&
        rx_scan_fixed(at, mark, slot->decimals, (int32_t *)slot->array + row) == end)
        return;
    if (slot->storage == RX_STORAGE_NUMBERS &&
        rx_scan_decimal(at, mark, (double *)slot->array + row) == end)
        return;
    rx_scanner scanner = reader->scanner;
    rx_cell_text cell;
    scanner.at = at;
    rx_scan_cell(&scanner, &cell);
    reader->row = row;
    rx_store_cell(reader, slot, cell);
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

static void read_column(rx_row_reader *reader, const stretch *cells, size_t field,
                        size_t first_row) {
    const rx_slot *slot = &reader->slots[field];
    const char *text = cells->text;
    const uint16_t *starts = cells->starts + field;
    uint8_t *bytes = slot->storage == RX_STORAGE_BYTES ? slot->array : NULL;
    size_t stride = cells->stride, end_row = first_row + cells->rows;
    for (size_t row = first_row; row < end_row; row++, starts += stride) {
        const char *at = text + starts[0], *end = text + starts[1] - 1;
        if (!bytes || !read_byte(at, end, bytes + row))
            store_any(reader, slot, row, at, end);
    }
}

static void read_column_by_kernel(rx_row_reader *reader, const stretch *cells, size_t field,
                                  size_t first_row) {
    const rx_slot *slot = &reader->slots[field];
    double divisor = slot->storage == RX_STORAGE_FIXED ? rx_fixed_divisor(slot->decimals) : 0;
    for (size_t done = 0; done < cells->rows; done += RX_DECIMALS_AT_ONCE) {
        rx_text_cells some = {cells->text, cells->starts + done * cells->stride + field,
                              cells->stride, rx_min(RX_DECIMALS_AT_ONCE, cells->rows - done)};
        uint64_t unread = rx_kernel_in_use()->read_decimals(
            some, rx_table_decimal(reader->pass->table), divisor,
            (char *)slot->array + (first_row + done) * rx_cell_size(slot->storage));
        for (; unread; unread &= unread - 1) {
            size_t i = (size_t)__builtin_ctzll(unread);
            const uint16_t *start = some.starts + i * some.stride;
            store_any(reader, slot, first_row + done + i, some.text + start[0],
                      some.text + start[1] - 1);
        }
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
    cells.fields = reader->file->field_count;
    for (size_t row = reader->row;; reader->row = row += cells.rows) {
        find_cells(&cells, &reader->scanner, end_row - row);
        if (!cells.rows)
            return;
        for (const size_t *field = reader->dense_fields; *field != RX_NONE; field++) {
            rx_storage storage = reader->slots[*field].storage;
            bool is_decimal = storage == RX_STORAGE_FIXED || storage == RX_STORAGE_NUMBERS;
            if (is_decimal && rx_kernel_in_use()->read_decimals)
                read_column_by_kernel(reader, &cells, *field, row);
            else
                read_column(reader, &cells, *field, row);
        }
    }
}
