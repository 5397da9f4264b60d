/* One data file: its text, its dialect, the fields that its head names, and its rows cut into
 * chunks that threads can read apart. */
#ifndef RX_DATA_TEXT_DATA_FILE_H
#define RX_DATA_TEXT_DATA_FILE_H

#include "data/text/input.h"
#include "data/text/scanner.h"

enum { RX_MAX_ROW_BYTES = 64 << 20, RX_BLOCK_BYTES = 1 << 18 };

#define RX_ROW_TOO_LONG                                                                            \
    "this row is longer than the limit of 64 MiB; check the file's line ends and quotes"

typedef enum {
    RX_DECLARED_NOTHING,
    RX_DECLARED_NUMERIC,
    RX_DECLARED_NOMINAL,
    RX_DECLARED_STRING,
    RX_DECLARED_DATE
} rx_declared;

typedef struct {
    const char *name;
    bool unnamed;  /* named by its position for want of a name */
    size_t offset; /* of the name in the text */
    rx_declared type;
    const char *const *levels;
    size_t level_count;
    size_t column; /* the table's, or RX_NONE */
} rx_field;

/* Whole rows. The survey finds the room; reading finds the counts. */
typedef struct {
    size_t offset, length;
    size_t row_room, entry_room;
    size_t first_row, rows, first_entry, entries;
} rx_chunk;

typedef struct {
    rx_input input;
    const rx_read_options *options;
    size_t needed_columns;  /* of `columns`, in new rows for a model; 0: all */
    rx_text text;           /* the head of a plain file; else all that is at hand */
    bool on_disk;           /* read by offset, not from `text` */
    size_t length;          /* of the text to survey */
    size_t lines_before;    /* a stream's lines that are gone */
    size_t start;           /* of the first data row */
    size_t full_rows_above; /* above the header, with as many filled cells as it has */

    rx_dialect dialect;
    rx_field *fields;
    size_t field_count;

    rx_chunk *chunks;
    size_t chunk_count;
    size_t row_room, entry_room;
    uint64_t checksum;
} rx_sheet;

/* Finds the format, the dialect and the fields. The header of a CSV file is the first row that
 * holds all of `names`. */
rx_status rx_sheet_open(rx_arena *arena, rx_name path, const rx_read_options *options,
                        rx_names names, rx_sheet *sheet, rx_error *error);
/* Makes all of the text reachable, and surveys it. */
rx_status rx_sheet_survey_all(rx_arena *arena, rx_sheet *sheet, rx_error *error);

/* Checks the encoding, sums the checksum and cuts the chunks. Until `is_whole` a last row without
 * a line end belongs to no chunk. */
rx_status rx_survey(rx_arena *arena, rx_sheet *sheet, bool is_whole, rx_error *error);

/* Copies text into a growing buffer, padded for a scanner. False if the file no longer has it. */
bool rx_sheet_read(rx_arena *arena, const rx_sheet *sheet, size_t offset, size_t length,
                   char **buffer);
#define RX_FILE_CHANGED "the file changed or failed while it was read; run again"

rx_place rx_sheet_place(const rx_sheet *sheet, size_t offset);
size_t rx_count_lines(const char *text, size_t length);
/* The offset behind the last line end; 0 if there is none. */
size_t rx_last_line_start(const char *text, size_t length);

/* The offset of the first byte that is NUL or no UTF-8 among the characters that start within
 * `length` bytes, or RX_NONE. `readable` bytes may be looked at. */
size_t rx_find_bad_byte(const char *text, size_t length, size_t readable);
rx_status rx_sheet_bad_byte(const rx_sheet *sheet, size_t offset, rx_error *error);

/* The heads of the formats. The scanner stands on `text`, a copy of the sheet's first lines, and
 * is left at the first data row. */
typedef struct {
    rx_sheet *sheet;
    const char *text;
    rx_scanner scanner;
} rx_head;

static inline rx_place rx_head_place(const rx_head *head, const char *at) {
    return rx_sheet_place(head->sheet, (size_t)(at - head->text));
}

rx_status rx_read_csv_head(rx_arena *arena, rx_head *head, rx_names names, rx_error *error);
rx_status rx_read_arff_head(rx_arena *arena, rx_head *head, rx_error *error);
bool rx_has_arff_data_line(const char *text);
bool rx_looks_like_arff(rx_scanner scanner);
bool rx_looks_like_libsvm(rx_scanner scanner);

#endif
