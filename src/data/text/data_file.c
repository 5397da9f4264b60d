#include "data/text/data_file.h"

#include "base/parallel.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { HEAD_LINES = 100, ROOMY_HEAD = 8 << 20, FILL_STEP = 32 << 20 };

bool rx_sheet_read(rx_arena *arena, const rx_sheet *sheet, size_t offset, size_t length,
                   char **buffer) {
    *buffer = rx_grow(arena, *buffer, length + RX_SCAN_PADDING, 1);
    memset(*buffer + length, '\n', RX_SCAN_PADDING);
    if (!sheet->on_disk) {
        memcpy(*buffer, sheet->text.chars + offset, length);
        return true;
    }
    for (size_t done = 0; done < length;) {
        ssize_t got =
            pread(sheet->input.descriptor, *buffer + done, length - done, (off_t)(offset + done));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

size_t rx_count_lines(const char *text, size_t length) {
    size_t lines = 0;
    const char *end = text + length;
    for (const char *at = text; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        lines++;
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        lines += at == text || at[-1] != '\r';
    return lines;
}

size_t rx_last_line_start(const char *text, size_t length) {
    const char *feed = memrchr(text, '\n', length), *start = feed ? feed + 1 : text;
    const char *back = memrchr(start, '\r', length - (size_t)(start - text));
    return (size_t)((back ? back + 1 : start) - text);
}

/* Nothing counts lines while all goes well, so a place costs a pass up to it. */
rx_place rx_sheet_place(const rx_sheet *sheet, size_t offset) {
    rx_arena *scratch = rx_arena_new(sheet->text.arena);
    rx_place place = {sheet->input.name, sheet->lines_before + 1, 1};
    char *text = NULL, last = 0;
    for (size_t at = 0; at < offset; at += RX_BLOCK_BYTES) {
        size_t length = rx_min(RX_BLOCK_BYTES, offset - at);
        if (!rx_sheet_read(scratch, sheet, at, length, &text))
            break;
        place.line += rx_count_lines(text, length) - (last == '\r' && text[0] == '\n');
        size_t start = rx_last_line_start(text, length);
        if (start)
            place.column = 1;
        for (size_t i = start; i < length; i++)
            place.column += (text[i] & 0xc0) != 0x80;
        last = text[length - 1];
    }
    rx_arena_free(scratch);
    return place;
}

static const char *packing_of(const char *text) {
    static const struct {
        const char *magic, *advice;
    } packings[] = {
        {"PK\3\4", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "a workbook; save the sheet as CSV"},
        {"\x1f\x8b",
         "packed with gzip, and this build lacks zlib or it is packed twice; unpack it"},
        {"\xfd"
         "7zXZ",
         "packed with xz; unpack it"},
        {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it"},
        {"BZh9", "packed with bzip2; unpack it"},
        {"PAR1", "in the Parquet format; save the table as CSV"}};
    for (size_t i = 0; i < RX_COUNT(packings); i++)
        if (!strncmp(text, packings[i].magic, strlen(packings[i].magic)))
            return packings[i].advice;
    return NULL;
}

rx_status rx_sheet_bad_byte(const rx_sheet *sheet, size_t offset, rx_error *error) {
    const char *encoding = sheet->options->encoding.text, *packing = packing_of(sheet->text.chars);
    if (packing)
        return RX_INVALID_AT(error, rx_sheet_place(sheet, offset), "the file is %s", packing);
    char *byte = NULL;
    if (rx_sheet_read(sheet->text.arena, sheet, offset, 1, &byte) && !*byte)
        return RX_INVALID_AT(error, rx_sheet_place(sheet, offset),
                             "a NUL byte stands here, which is no text; remove it, or set "
                             "`encoding` if the file was saved as utf-16 or the like");
    return RX_INVALID_AT(error, rx_sheet_place(sheet, offset),
                         "this is not valid %s text; set `encoding` to the one that the file was "
                         "saved in, such as cp1252, cp949 or utf-16",
                         encoding ? encoding : "UTF-8");
}

static size_t whole_lines_length(const rx_sheet *sheet) {
    const rx_text *text = &sheet->text;
    return sheet->input.ended ? text->length : rx_last_line_start(text->chars, text->length);
}

/* Reads towards `length` in steps, so that an endless line is refused before it fills the memory.
 */
static rx_status fill_lines(rx_sheet *sheet, size_t length, rx_error *error) {
    rx_text *text = &sheet->text;
    RX_TRY(rx_input_fill(&sheet->input, text, rx_min(length, text->length + FILL_STEP), error));
    for (size_t at = 0, step; text->length - at > RX_MAX_ROW_BYTES; at += step)
        if (!(step = rx_last_line_start(text->chars + at, RX_MAX_ROW_BYTES + 1)))
            return RX_INVALID_AT(error, rx_sheet_place(sheet, at), RX_ROW_TOO_LONG);
    return RX_OK;
}

/* Reads on until the text at hand is enough to find the dialect and the fields. */
static rx_status fill_head(rx_sheet *sheet, rx_error *error) {
    rx_text *text = &sheet->text;
    for (size_t length = RX_BLOCK_BYTES;; length = 2 * text->length) {
        RX_TRY(fill_lines(sheet, length, error));
        size_t whole = whole_lines_length(sheet);
        size_t bad =
            rx_find_bad_byte(text->chars, whole ? whole : rx_min(text->length, 1024), text->length);
        if (bad != RX_NONE)
            return rx_sheet_bad_byte(sheet, bad, error);
        size_t lines = rx_count_lines(text->chars, whole);
        lines -= rx_min(lines, sheet->options->skip);
        if (sheet->input.ended || (sheet->dialect.format == RX_FORMAT_ARFF
                                       ? rx_has_arff_data_line(text->chars)
                                       : lines >= (text->length < ROOMY_HEAD ? HEAD_LINES : 2)))
            return RX_OK;
    }
}

static rx_data_format format_by_extension(const char *name) {
    static const struct {
        const char *extension;
        rx_data_format format;
    } known[] = {{".csv", RX_FORMAT_CSV},
                 {".tsv", RX_FORMAT_CSV},
                 {".arff", RX_FORMAT_ARFF},
                 {".svm", RX_FORMAT_LIBSVM},
                 {".libsvm", RX_FORMAT_LIBSVM}};
    size_t length = strlen(name);
    if (length > 3 && !strcasecmp(name + length - 3, ".gz"))
        length -= 3;
    for (size_t i = 0; i < RX_COUNT(known); i++) {
        size_t size = strlen(known[i].extension);
        if (length >= size && !strncasecmp(name + length - size, known[i].extension, size))
            return known[i].format;
    }
    return RX_FORMAT_AUTO;
}

/* Sets the scanner behind the byte-order mark and the lines to skip. */
static rx_status start_head(rx_arena *scratch, rx_sheet *sheet, rx_head *head, rx_error *error) {
    RX_TRY(fill_head(sheet, error));
    size_t length = whole_lines_length(sheet);
    char *text = NULL;
    rx_sheet_read(scratch, sheet, 0, length, &text);
    *head = (rx_head){sheet, text, rx_scanner_new(scratch, sheet->dialect, text, text + length)};
    rx_scanner *scanner = &head->scanner;
    while (!strncmp(scanner->at, "\xef\xbb\xbf", 3))
        scanner->at += 3;
    for (size_t line = 0; line < sheet->options->skip && scanner->at < scanner->end; line++) {
        rx_skip_line(scanner);
        scanner->at += scanner->at[0] == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    }
    if (scanner->at > scanner->end)
        scanner->at = scanner->end;
    return RX_OK;
}

static rx_data_format format_by_first_lines(const rx_head *head) {
    const rx_read_options *options = head->sheet->options;
    if (rx_looks_like_arff(head->scanner))
        return RX_FORMAT_ARFF;
    bool is_table = options->separator || options->header == RX_NO;
    return !is_table && rx_looks_like_libsvm(head->scanner) ? RX_FORMAT_LIBSVM : RX_FORMAT_CSV;
}

rx_status rx_sheet_open(rx_arena *arena, rx_name path, const rx_read_options *options,
                        rx_names names, rx_sheet *sheet, rx_error *error) {
    sheet->options = options;
    if (!sheet->input.ended) {
        sheet->text = rx_text_new(arena);
        RX_TRY(rx_input_open(arena, path, options->encoding, &sheet->input, error));
    }
    rx_data_format *format = &sheet->dialect.format;
    *format = options->format ? options->format : format_by_extension(sheet->input.name);
    rx_arena *scratch = rx_arena_new(arena);
    rx_head head;
    RX_TRY(start_head(scratch, sheet, &head, error));
    if (*format == RX_FORMAT_AUTO) {
        *format = format_by_first_lines(&head);
        RX_TRY(start_head(scratch, sheet, &head, error));
    }
    if (*format == RX_FORMAT_CSV) {
        RX_TRY(rx_read_csv_head(arena, &head, names, error));
    } else if (*format == RX_FORMAT_ARFF) {
        RX_TRY(rx_read_arff_head(arena, &head, error));
    } else {
        head.scanner.dialect.separator = ' ';
        *RX_PUSH(arena, sheet->fields, sheet->field_count) = (rx_field){.name = "label"};
    }
    while (head.scanner.at < head.scanner.end && rx_is_line_end(*head.scanner.at))
        head.scanner.at++;
    sheet->dialect = head.scanner.dialect;
    sheet->start = (size_t)(head.scanner.at - head.text);
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_sheet_survey_all(rx_arena *arena, rx_sheet *sheet, rx_error *error) {
    sheet->on_disk = sheet->input.is_plain_file && !sheet->input.ended &&
                     sheet->input.file_bytes >= sheet->text.length;
    while (!sheet->on_disk && !sheet->input.ended)
        RX_TRY(fill_lines(sheet, SIZE_MAX, error));
    sheet->length = sheet->on_disk ? sheet->input.file_bytes : sheet->text.length;
    return rx_survey(arena, sheet, true, error);
}
