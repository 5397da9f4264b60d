/* The rules for separators, quotes and comments. chunks.c mirrors those that end a row. */
#include "data/text/scanner.h"

#include <string.h>

rx_scanner rx_scanner_new(rx_arena *arena, rx_dialect dialect, const char *text, const char *end) {
    rx_text *unescaped = RX_NEW(arena, rx_text, 1);
    *unescaped = rx_text_new(arena);
    return (rx_scanner){dialect, text, end, unescaped};
}

static bool is_comment(const rx_scanner *scanner, char c) {
    return c && c == scanner->dialect.comment;
}

static bool is_quote(const rx_scanner *scanner, char c) {
    return scanner->dialect.escapes ? c == '"' || c == '\'' : c && c == scanner->dialect.quote;
}

static bool ends_row(const rx_scanner *scanner, char c) {
    return rx_is_line_end(c) || (c && c == scanner->dialect.closer);
}

void rx_skip_spaces(rx_scanner *scanner) {
    bool tabs_separate = scanner->dialect.separator == '\t';
    while (*scanner->at == ' ' || (*scanner->at == '\t' && !tabs_separate))
        scanner->at++;
}

void rx_skip_line(rx_scanner *scanner) {
    while (!rx_is_line_end(*scanner->at))
        scanner->at++;
}

/* The bytes of a space, or of a no-break space, at the start of `length` bytes. */
static size_t space_width(const char *chars, size_t length) {
    if (length >= 2 && chars[0] == '\xc2' && chars[1] == '\xa0')
        return 2;
    return length && rx_is_space(chars[0]);
}

static void trim(rx_cell_text *cell) {
    for (size_t width; (width = space_width(cell->chars, cell->length)); cell->length -= width)
        cell->chars += width;
    while (cell->length) {
        const char *end = cell->chars + cell->length;
        if (rx_is_space(end[-1]))
            cell->length--;
        else if (cell->length >= 2 && space_width(end - 2, 2) == 2)
            cell->length -= 2;
        else
            break;
    }
}

static void scan_plain(rx_scanner *scanner, rx_cell_text *cell) {
    const char *at = scanner->at;
    char separator = scanner->dialect.separator;
    if (!scanner->dialect.comment && separator != ' ') {
        while (*at != separator && !rx_is_line_end(*at))
            at++;
    } else {
        /* ARFF's % is also a percent sign, where it follows a value directly. */
        while (!ends_row(scanner, *at) &&
               !(separator == ' ' ? rx_is_space(*at) : *at == separator) &&
               !(is_comment(scanner, *at) &&
                 (!scanner->dialect.escapes || at == cell->start || rx_is_space(at[-1]))))
            at++;
    }
    cell->length = (size_t)(at - cell->chars);
    scanner->at = at;
}

/* RFC 4180: a doubled quote is one quote, and line ends are text. */
static bool scan_doubled(rx_scanner *scanner, rx_cell_text *cell) {
    char quote = *scanner->at;
    const char *from = cell->chars = scanner->at + 1, *close;
    rx_text *text = scanner->unescaped;
    while ((close = memchr(from, quote, (size_t)(scanner->end - from))) && close[1] == quote) {
        if (from == cell->chars)
            rx_text_clear(text);
        rx_text_append(text, from, (size_t)(close + 1 - from));
        from = close + 2;
    }
    if (!close)
        return false;
    cell->length = (size_t)(close - from);
    if (from != cell->chars) {
        rx_text_append(text, from, cell->length);
        *cell = (rx_cell_text){cell->start, text->chars, text->length};
    }
    scanner->at = close + 1;
    return true;
}

/* ARFF: a backslash escapes, and a quote closes on its own line. */
static bool scan_escaped(rx_scanner *scanner, rx_cell_text *cell) {
    const char *at = scanner->at + 1;
    rx_text *text = scanner->unescaped;
    rx_text_clear(text);
    for (; *at != *scanner->at; at++) {
        bool escaped = *at == '\\';
        at += escaped;
        if (rx_is_line_end(*at))
            return false;
        const char *letters = "nrt", *letter = escaped && *at ? strchr(letters, *at) : NULL;
        rx_text_append(text, letter ? &"\n\r\t"[letter - letters] : at, 1);
    }
    *cell = (rx_cell_text){cell->start, text->chars, text->length};
    scanner->at = at + 1;
    return true;
}

rx_scan rx_scan_cell(rx_scanner *scanner, rx_cell_text *cell) {
    rx_skip_spaces(scanner);
    *cell = (rx_cell_text){scanner->at, scanner->at, 0};
    if (!is_quote(scanner, *scanner->at))
        scan_plain(scanner, cell);
    else if (!(scanner->dialect.escapes ? scan_escaped(scanner, cell)
                                        : scan_doubled(scanner, cell)))
        return RX_SCAN_OPEN_QUOTE;
    trim(cell);
    const char *behind = scanner->at;
    rx_skip_spaces(scanner);
    if (is_comment(scanner, *scanner->at))
        rx_skip_line(scanner);
    if (ends_row(scanner, *scanner->at))
        return RX_SCAN_LAST;
    if (scanner->dialect.separator == ' ')
        return scanner->at > behind ? RX_SCAN_MORE : RX_SCAN_AFTER_QUOTE;
    return *scanner->at++ == scanner->dialect.separator ? RX_SCAN_MORE : RX_SCAN_AFTER_QUOTE;
}

const char *rx_scan_problem(const rx_scanner *scanner, rx_scan scan) {
    if (scanner->dialect.escapes)
        return scan == RX_SCAN_OPEN_QUOTE
                   ? "this quote is not closed on its line; close it"
                   : "text follows this value's closing quote; write an inner quote as \\'";
    return scan == RX_SCAN_OPEN_QUOTE
               ? "this quote is never closed; close it, or set `quote: none` if quotes are "
                 "ordinary text in this file"
               : "the quote that opens here is not closed at the end of a cell; close it and "
                 "double inner quotes, or set `quote: none` if quotes are ordinary text in this "
                 "file";
}

/* Skips the row if all its cells are empty. */
static bool skip_blank_row(rx_scanner *scanner) {
    const char *start = scanner->at;
    rx_cell_text cell;
    rx_scan scan;
    do
        scan = rx_scan_cell(scanner, &cell);
    while (scan == RX_SCAN_MORE && !cell.length);
    if (scan == RX_SCAN_LAST && !cell.length)
        return true;
    scanner->at = start;
    return false;
}

bool rx_scan_to_row(rx_scanner *scanner) {
    for (; scanner->at < scanner->end; scanner->at++)
        if (rx_is_digit(*scanner->at) ||
            (!rx_is_line_end(*scanner->at) && !skip_blank_row(scanner)))
            return true;
    scanner->at = scanner->end;
    return false;
}

size_t rx_skip_row(rx_scanner *scanner) {
    const char *start = scanner->at;
    size_t count = 1;
    rx_cell_text cell;
    rx_scan scan;
    while ((scan = rx_scan_cell(scanner, &cell)) == RX_SCAN_MORE)
        count++;
    if (scan == RX_SCAN_LAST)
        return count;
    scanner->at = start;
    rx_skip_line(scanner);
    return 0;
}
