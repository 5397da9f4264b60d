/* Splits text into cells, for every format. */
#ifndef RX_DATA_TEXT_SCANNER_H
#define RX_DATA_TEXT_SCANNER_H

#include "base/text.h"
#include "data/options.h"

typedef struct {
    char separator; /* a space stands for any run of spaces and tabs */
    char quote;     /* 0: none */
    char closer;    /* 0, or a brace that ends the row as a line end does */
    char comment;   /* 0, or the character that starts a comment */
    bool escapes;   /* ARFF: either quote may enclose a cell, and a backslash escapes */
} rx_dialect;

typedef struct {
    rx_dialect dialect;
    const char *at, *end; /* *end is a line end, and 16 more bytes can be read */
    rx_text *unescaped;
} rx_scanner;

/* A cell without its quotes and outer spaces. It is valid until the next one is scanned. */
typedef struct {
    const char *start; /* in the scanned text */
    const char *chars;
    size_t length;
} rx_cell_text;

typedef enum {
    RX_SCAN_MORE, /* the scanner stands behind a separator */
    RX_SCAN_LAST, /* it stands at the row's end */
    RX_SCAN_OPEN_QUOTE,
    RX_SCAN_AFTER_QUOTE
} rx_scan;

enum { RX_SCAN_PADDING = 17 };

rx_scanner rx_scanner_new(rx_arena *arena, rx_dialect dialect, const char *text, const char *end);
rx_scan rx_scan_cell(rx_scanner *scanner, rx_cell_text *cell);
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

#endif
