/* Writes the rows of a binary file as delimited text, and finds their places in the file again. */
#include "data/text/converted.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/system/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

rx_status rx_read_all_bytes(rx_data_file *file, rx_error *error) {
    return rx_input_fill(&file->input, &file->text, SIZE_MAX, error);
}

rx_converted *rx_converted_new(rx_arena *arena) {
    rx_converted *out = RX_NEW(arena, rx_converted, 1);
    out->text = rx_text_new(arena);
    return out;
}

void rx_write_missing(rx_converted *out) {
    if (out->cells++)
        rx_text_append(&out->text, "\t", 1);
}

void rx_write_text(rx_converted *out, const char *chars, size_t length) {
    const char *end = chars + length, *special = chars;
    rx_write_missing(out);
    while (special < end && !strchr("\t\r\n\".,", *special))
        special++;
    if (special == end) {
        rx_text_append(&out->text, chars, length);
        return;
    }
    rx_text_put(&out->text, "\"");
    for (const char *quote; (quote = memchr(chars, '"', (size_t)(end - chars)));
         chars = quote + 1) {
        rx_text_append(&out->text, chars, (size_t)(quote - chars));
        rx_text_put(&out->text, "\"\"");
    }
    rx_text_append(&out->text, chars, (size_t)(end - chars));
    rx_text_put(&out->text, "\"");
}

void rx_write_number(rx_converted *out, double value) {
    char digits[RX_NUMBER_SIZE];
    rx_write_missing(out);
    /* An exponent would change the spelling of a long code, such as a card's number. */
    if (fabs(value) >= 1e15 && fabs(value) < 1e19)
        rx_text_printf(&out->text, "%.0f", value);
    else
        rx_text_append(&out->text, digits, rx_format_exact(value + 0.0, digits));
}

void rx_write_time(rx_converted *out, double seconds, rx_time_kind kind) {
    const double year_1 = -62135596800.0, year_10000 = 253402300800.0;
    double milliseconds = round(seconds * 1000), whole = floor(milliseconds / 1000);
    bool is_in_range = whole >= year_1 && whole < year_10000;
    time_t moment = is_in_range ? (time_t)whole : 0;
    struct tm parts;
    if (!is_in_range || !gmtime_r(&moment, &parts)) {
        rx_write_number(out, seconds);
        return;
    }
    char text[96];
    int length = 0, fraction = (int)(milliseconds - 1000 * whole);
    if (kind == RX_TIME_OF_DAY) {
        long long size = (long long)fabs(milliseconds);
        fraction = (int)(size % 1000);
        length = sprintf(text, "%s%02lld:%02lld:%02lld", milliseconds < 0 ? "-" : "",
                         size / 3600000, size / 60000 % 60, size / 1000 % 60);
    } else {
        length =
            sprintf(text, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    }
    if (kind == RX_DATE_AND_TIME)
        length +=
            sprintf(text + length, " %02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (kind != RX_DATE && fraction)
        length += sprintf(text + length, ".%03d", fraction);
    rx_write_text(out, text, (size_t)length);
}

rx_status rx_end_row(rx_converted *out, size_t number, rx_error *error) {
    enum { ROWS_BETWEEN_CHECKS = 4096 };
    rx_text_append(&out->text, "\n", 1);
    *RX_PUSH(out->text.arena, out->rows, out->row_count) = number;
    out->cells = 0;
    if (out->row_count % ROWS_BETWEEN_CHECKS)
        return RX_OK;
    return rx_require_memory((double)out->text.length, "the data's text", error);
}

void rx_use_converted(rx_data_file *file, rx_converted *rows) {
    if (file->text.room)
        rx_release(file->text.chars);
    file->text = rows->text;
    file->converted = rows;
    file->dialect = (rx_dialect){.separator = '\t', .quote = '"'};
    file->input.ended = true;
}

void rx_converted_use_commas(rx_converted *rows) {
    bool in_quotes = false;
    for (size_t i = 0; !rows->has_decimal_commas && i < rows->text.length; i++) {
        in_quotes ^= rows->text.chars[i] == '"';
        if (rows->text.chars[i] == '.' && !in_quotes)
            rows->text.chars[i] = ',';
    }
    rows->has_decimal_commas = true;
}

const char *rx_cell_name(rx_arena *arena, const char *sheet, size_t column, size_t row) {
    char letters[16] = {0}, *first = letters + sizeof letters - 1;
    for (size_t rest = column + 1; rest; rest = (rest - 1) / 26)
        *--first = (char)('A' + (rest - 1) % 26);
    return rx_format(arena, "%s!%s%zu", sheet, first, row);
}

const char *rx_converted_place(const rx_data_file *file, size_t offset, bool names_column) {
    const rx_converted *rows = file->converted;
    size_t row = 0, cell = 0;
    bool in_quotes = false;
    /* A stream moves the start of the file's text past the rows that it has read. */
    const char *end = file->text.chars + rx_min(offset, file->text.length);
    for (const char *at = rows->text.chars; at < end; at++) {
        in_quotes ^= *at == '"';
        cell += *at == '\t' && !in_quotes;
        if (*at == '\n' && !in_quotes) {
            row++;
            cell = 0;
        }
    }
    rx_arena *arena = rows->text.arena;
    row = row < rows->row_count ? rows->rows[row] : row + 1;
    if (names_column && rows->sheet)
        return rx_cell_name(arena, rows->sheet, rows->columns[cell], row);
    if (names_column && cell < file->field_count)
        return rx_format(arena, "row %zu, variable %s", row, file->fields[cell].name);
    return rx_format(arena, "row %zu", row);
}
