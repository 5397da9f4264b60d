/* Start here for xlsx/. An Excel workbook (ECMA-376, transitional or strict): the list of its
 * sheets, what their cells share, and the cells of one sheet. */
#ifndef RX_DATA_FORMATS_XLSX_WORKBOOK_H
#define RX_DATA_FORMATS_XLSX_WORKBOOK_H

#include "data/formats/xlsx/package.h"
#include "data/text/converted.h"

/* What a cell's number format makes of its number, as far as that changes its meaning. */
typedef struct {
    enum {
        RX_SHOWN_AS_NUMBER,
        RX_SHOWN_AS_PERCENT,
        RX_SHOWN_AS_CODE, /* padded with zeros */
        RX_SHOWN_AS_DATE,
        RX_SHOWN_AS_DATE_AND_TIME,
        RX_SHOWN_AS_TIME,
        RX_SHOWN_AS_DURATION
    } kind;
    int digits; /* of a code */
} rx_number_format;

rx_number_format rx_builtin_number_format(size_t id);
/* From a code such as "dd/mm/yyyy". */
rx_number_format rx_custom_number_format(const char *code);
void rx_write_formatted(rx_converted *out, double value, rx_number_format format,
                        bool counts_from_1904);

typedef struct {
    const char *name;
    const char *part; /* NULL for a sheet without cells, such as a chart */
    bool is_hidden;
} rx_worksheet;

typedef struct {
    rx_package package;
    rx_worksheet *sheets;
    size_t sheet_count;
    bool counts_from_1904;
    bool asks_for_calculation; /* of all formulas, when it is next opened */
    rx_number_format *styles;
    size_t style_count;
    rx_text strings; /* the shared strings, end to end */
    size_t *string_ends, string_count;
} rx_workbook;

rx_status rx_workbook_open(rx_arena *arena, const rx_text *bytes, const char *name,
                           rx_workbook *book, rx_error *error);

/* Decodes in place the escapes, such as _x000D_, that stand in the text from `start` on. */
void rx_unescape_cell_text(rx_text *text, size_t start);
/* The number that the text spells in at most nine digits, or RX_NONE. */
size_t rx_xml_index(const char *text);

typedef struct {
    uint32_t row, column; /* from 1 and from 0 */
    size_t end;           /* in the text, where the next cell starts */
} rx_sheet_cell;

/* The cells that hold something, in reading order, each as text/converted.h writes it. */
typedef struct {
    rx_converted *written;
    rx_sheet_cell *items;
    size_t count, row_count;
} rx_sheet_cells;

enum { RX_SHEET_COLUMNS = 16384 };

/* Reads the cells below row `skip`. With `only_top`, it stops where no header is sought any more,
 * and passes over formulas without a value. */
rx_status rx_read_sheet(rx_arena *arena, rx_workbook *book, const rx_worksheet *sheet, size_t skip,
                        bool only_top, rx_sheet_cells *cells, rx_error *error);

#endif
