/* How a binary format hands on its rows. Its `convert` writes them cell by cell, and they become
 * the file's text, which is then read as a CSV export would be. Numbers keep every bit and have no
 * say in the decimal mark, and errors name a cell of the file instead of a line of that text. */
#ifndef RX_DATA_TEXT_CONVERTED_H
#define RX_DATA_TEXT_CONVERTED_H

#include "data/text/data_file.h"

typedef struct rx_converted {
    rx_text text; /* cells between tabs; text that holds a point or a comma is in quotes */
    size_t cells; /* so far in the current row */
    size_t *rows; /* for each row written, its number in the file */
    size_t row_count;
    const char *sheet; /* of a workbook, whose cells are named as in Sheet1!C17; else NULL */
    size_t *columns;   /* with `sheet`: for each cell of a row, its column there, from 0 */
    bool has_decimal_commas;
} rx_converted;

typedef enum { RX_DATE, RX_DATE_AND_TIME, RX_TIME_OF_DAY } rx_time_kind;

/* Reads the rest of the input, after which `file->text` has all of the file's bytes. */
rx_status rx_read_all_bytes(rx_data_file *file, rx_error *error);

/* Writing allocates, so a library's callback must write inside rx_completes(). */
rx_converted *rx_converted_new(rx_arena *arena);
void rx_write_missing(rx_converted *out);
void rx_write_text(rx_converted *out, const char *chars, size_t length);
/* NaN is a missing value. */
void rx_write_number(rx_converted *out, double value);
/* Writes ISO 8601, to the millisecond. `seconds` count from 1970-01-01, or from midnight for a
 * time of day, which may pass 24 hours. A time outside the years 1 to 9999 is written as `seconds`.
 */
void rx_write_time(rx_converted *out, double seconds, rx_time_kind kind);
/* `number` is what errors call the row. Fails if the text would outgrow the memory. */
rx_status rx_end_row(rx_converted *out, size_t number, rx_error *error);
/* Frees the file's bytes, and makes the rows its text. */
void rx_use_converted(rx_data_file *file, rx_converted *rows);

/* Rewrites the numbers for a table whose other cells have decimal commas. */
void rx_converted_use_commas(rx_converted *rows);
/* "Sheet1!C17" for a column from 0 and a row from 1. */
const char *rx_cell_name(rx_arena *arena, const char *sheet, size_t column, size_t row);
/* Where an offset of the text stands in the file: "Sheet1!C17", or "row 17, variable age". Without
 * `names_column`, it is "row 17". */
const char *rx_converted_place(const rx_data_file *file, size_t offset, bool names_column);

#endif
