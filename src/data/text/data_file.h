/* Start here for text/. An open data file: its text, its dialect, the fields that its head names,
 * and its rows cut into chunks that threads can read independently. */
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
    const char *const *level_codes; /* where the levels are value labels; else NULL */
    const char *label;              /* a variable label, or NULL */
    size_t column;                  /* the table's, or RX_NONE */
    const char *date_pattern;       /* as an ARFF date declares it, or NULL */
} rx_field;

/* A run of whole rows. rx_find_chunks() sets upper bounds (the room), and reading sets the counts.
 */
typedef struct {
    size_t offset, length;
    size_t row_room, entry_room;
    size_t first_row, rows, first_entry, entries;
} rx_chunk;

/* A row that is no observation; see table/stray_rows.h. */
typedef struct {
    size_t offset, length;
    size_t rows_before; /* those that are observations */
} rx_stray_row;

typedef struct {
    rx_stray_row *items; /* among the chunks at hand */
    size_t count;
    size_t total;             /* in all of the text so far */
    const char *named[6];     /* the first few, for the finding: "line 2 (question texts)" */
    const char *questions[2]; /* the rows below the header, to know them again */
    bool is_past_head;
} rx_strays;

typedef struct {
    rx_input input;
    const rx_read_options *options;
    size_t needed_columns;  /* how many of `columns` new rows must have; 0: all */
    bool sheet_is_hint;     /* `sheet` is the first file's, and only chooses among several */
    rx_text text;           /* the head of a plain file; else all that is at hand */
    bool on_disk;           /* read by offset, not from `text` */
    size_t length;          /* of the text to cut into chunks */
    size_t lines_before;    /* lines that a stream has discarded */
    size_t start;           /* of the first data row */
    size_t full_rows_above; /* above the header, with as many filled cells as it has */
    size_t title_rows, title_cells; /* all rows above the header, and the most cells one fills */
    bool may_repeat_header;         /* a column's name occurs as a cell among the chunks */
    rx_strays strays;

    /* Columns whose type or levels are settled, which decides between value labels and codes. */
    const rx_field *expected;
    size_t expected_count;

    const struct rx_file_format *format;
    struct rx_converted *converted; /* NULL unless the text was written from a binary file */
    rx_dialect dialect;
    rx_field *fields;
    size_t field_count;

    rx_chunk *chunks;
    size_t chunk_count;
    size_t row_room, entry_room;
    uint64_t checksum;
} rx_data_file;

/* Reads on towards `length` bytes of text. One call adds at most 32 MiB, so that an endless line is
 * refused before it fills the memory. */
rx_status rx_data_file_fill(rx_data_file *file, size_t length, rx_error *error);
/* spool.c: puts all of the text `on_disk`, unless no temporary file can be made. */
rx_status rx_data_file_spool(rx_data_file *file, rx_error *error);
/* Cuts the whole file into chunks. Text that cannot be read by offset is spooled, or held in memory
 * if it is short. */
rx_status rx_find_all_chunks(rx_arena *arena, rx_data_file *file, rx_error *error);

/* Checks the encoding, computes the checksum and cuts `length` bytes into chunks. Unless
 * `is_whole`, a last row without a line end belongs to no chunk. */
rx_status rx_find_chunks(rx_arena *arena, rx_data_file *file, bool is_whole, rx_error *error);

/* Copies text into a growing buffer, padded for a scanner. False if the file no longer has it. */
bool rx_data_file_read(rx_arena *arena, const rx_data_file *file, size_t offset, size_t length,
                       char **buffer);
#define RX_FILE_CHANGED "the file changed or failed while it was read; run again"

/* strays.c. From here on rx_data_file_read() gives spaces for the row; `what` names its kind. */
void rx_add_stray_row(rx_data_file *file, rx_stray_row row, const char *what);
void rx_blank_stray_rows(const rx_strays *strays, char *text, size_t offset, size_t length);
/* The position of an observation when the stray rows are counted too. */
size_t rx_row_among_strays(const rx_strays *strays, size_t row);

rx_place rx_data_file_place(const rx_data_file *file, size_t offset);
size_t rx_count_lines(const char *text, size_t length);
/* The offset behind the last line end; 0 if there is none. */
size_t rx_last_line_start(const char *text, size_t length);

/* The offset of the first byte that is NUL or no UTF-8 among the characters that start within
 * `length` bytes, or RX_NONE. `readable` bytes may be looked at. */
size_t rx_find_bad_byte(const char *text, size_t length, size_t readable);
rx_status rx_refuse_bad_byte(const rx_data_file *file, size_t offset, rx_error *error);

#endif
