/* Text to cells, for every format. */
#ifndef RX_DATA_SCANNER_H
#define RX_DATA_SCANNER_H

#include "base/text.h"
#include "data/options.h"

typedef struct {
    rx_data_format format; /* ARFF has both quotes, backslashes and % comments */
    char separator;        /* a space stands for any run of spaces and tabs */
    char quote;            /* 0: none */
    char closer;           /* 0, or a brace that ends the row as a line end does */
} rx_dialect;

typedef struct {
    rx_dialect dialect;
    const char *at, *end; /* *end is a line end, and 16 more bytes can be read */
    rx_text *unescaped;
} rx_scanner;

/* Without quotes and outer spaces; it lasts until the next one is scanned. */
typedef struct {
    const char *start; /* in the scanned text */
    const char *chars;
    size_t length;
} rx_cell;

typedef enum {
    RX_SCAN_MORE, /* the scanner stands behind a separator */
    RX_SCAN_LAST, /* it stands at the row's end */
    RX_SCAN_OPEN_QUOTE,
    RX_SCAN_AFTER_QUOTE
} rx_scan;

enum { RX_SCAN_PADDING = 17 };

rx_scanner rx_scanner_new(rx_arena *arena, rx_dialect dialect, const char *text, const char *end);
rx_scan rx_scan_cell(rx_scanner *scanner, rx_cell *cell);
/* The message for a scan that failed. */
const char *rx_scan_problem(const rx_scanner *scanner, rx_scan scan);

/* Moves to the next row that is neither blank nor a comment; false at the end of the text. */
bool rx_scan_to_row(rx_scanner *scanner);
/* Moves to the end of the row and counts its cells; 0 if it has a fault. */
size_t rx_skip_row(rx_scanner *scanner);
void rx_skip_line(rx_scanner *scanner);
void rx_skip_spaces(rx_scanner *scanner);

static inline bool rx_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline bool rx_is_space(char c) {
    return c == ' ' || c == '\t';
}

static inline bool rx_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Reads -?digits[.digits] of up to 15 digits and returns its end, else NULL. Such a numerator and
 * its power of ten are both exact, so the one division rounds correctly (Clinger, 1990). */
static inline const char *rx_scan_decimal(const char *at, char mark, double *value) {
    static const double powers[2][16] = {
        {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15},
        {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13,
         -1e14, -1e15}};
    bool negative = *at == '-';
    const char *first = at += negative;
    uint64_t numerator = 0;
    for (; rx_is_digit(*at); at++)
        numerator = numerator * 10 + (uint64_t)(*at - '0');
    size_t whole = (size_t)(at - first), decimals = 0;
    if (*at == mark) {
        for (first = ++at; rx_is_digit(*at); at++)
            numerator = numerator * 10 + (uint64_t)(*at - '0');
        decimals = (size_t)(at - first);
    }
    if (whole + decimals - 1 >= 15)
        return NULL;
    *value = (double)(int64_t)numerator / powers[negative][decimals];
    return at;
}

#endif
