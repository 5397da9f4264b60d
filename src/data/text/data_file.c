/* Access to a data file's text by offset, and the line and column of an offset for messages. */
#include "data/text/data_file.h"

#include "base/parallel.h"
#include "data/formats/format.h"
#include "data/text/converted.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { FILL_STEP = 32 << 20, SHORT_TEXT = 8 << 20 };

bool rx_data_file_read(rx_arena *arena, const rx_data_file *file, size_t offset, size_t length,
                       char **buffer) {
    *buffer = rx_grow(arena, *buffer, length + RX_SCAN_PADDING, 1);
    memset(*buffer + length, '\n', RX_SCAN_PADDING);
    if (!file->on_disk)
        memcpy(*buffer, file->text.chars + offset, length);
    for (size_t done = 0; file->on_disk && done < length;) {
        ssize_t got =
            pread(file->input.descriptor, *buffer + done, length - done, (off_t)(offset + done));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    rx_blank_stray_rows(&file->strays, *buffer, offset, length);
    return true;
}

typedef struct {
    const char *text;
    atomic_size_t lines;
} line_count;

static void count_piece(void *context, rx_piece piece) {
    line_count *job = context;
    const char *end = job->text + piece.end;
    size_t lines = 0;
    for (const char *at = job->text + piece.first; (at = memchr(at, '\r', (size_t)(end - at)));
         at++)
        lines++;
    for (const char *at = job->text + piece.first; (at = memchr(at, '\n', (size_t)(end - at)));
         at++)
        lines += at == job->text || at[-1] != '\r';
    job->lines += lines;
}

size_t rx_count_lines(const char *text, size_t length) {
    line_count job = {text, 0};
    rx_parallel_pieces(length, count_piece, &job);
    return job.lines;
}

size_t rx_last_line_start(const char *text, size_t length) {
    while (length && !rx_is_line_end(text[length - 1]))
        length--;
    return length;
}

/* Lines are counted only here, for an error, so finding a place costs a pass up to it. */
rx_place rx_data_file_place(const rx_data_file *file, size_t offset) {
    if (file->converted)
        return (rx_place){.file = rx_format(file->text.arena, "%s: %s", file->input.name,
                                            rx_converted_place(file, offset, true))};
    rx_arena *scratch = rx_arena_new(file->text.arena);
    rx_place place = {file->input.name, file->lines_before + 1, 1};
    char *text = NULL, last = 0;
    for (size_t at = 0; at < offset; at += RX_BLOCK_BYTES) {
        size_t length = rx_min(RX_BLOCK_BYTES, offset - at);
        if (!rx_data_file_read(scratch, file, at, length, &text))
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

rx_status rx_refuse_bad_byte(const rx_data_file *file, size_t offset, rx_error *error) {
    const char *encoding = file->options->encoding.text;
    const rx_file_format *binary = file->converted ? NULL : rx_format_by_signature(&file->text);
    if (binary && binary->refusal)
        return RX_INVALID_AT(error, rx_data_file_place(file, offset), "the file is %s",
                             binary->refusal);
    char *byte = NULL;
    if (rx_data_file_read(file->text.arena, file, offset, 1, &byte) && !*byte)
        return RX_INVALID_AT(error, rx_data_file_place(file, offset),
                             "a NUL byte stands here, which is no text; remove it, or set "
                             "`encoding` if the file was saved as utf-16 or the like");
    return RX_INVALID_AT(error, rx_data_file_place(file, offset),
                         "this is not valid %s text; set `encoding` to the one that the file was "
                         "saved in, such as cp1252, cp949 or utf-16",
                         encoding ? encoding : "UTF-8");
}

rx_status rx_data_file_fill(rx_data_file *file, size_t length, rx_error *error) {
    rx_text *text = &file->text;
    RX_TRY(rx_input_fill(&file->input, text, rx_min(length, text->length + FILL_STEP), error));
    for (size_t at = 0, step; text->length - at > RX_MAX_ROW_BYTES; at += step)
        if (!(step = rx_last_line_start(text->chars + at, RX_MAX_ROW_BYTES + 1)))
            return RX_INVALID_AT(error, rx_data_file_place(file, at), RX_ROW_TOO_LONG);
    return RX_OK;
}

rx_status rx_find_all_chunks(rx_arena *arena, rx_data_file *file, rx_error *error) {
    file->on_disk = file->input.is_plain_file && !file->input.ended &&
                    file->input.file_bytes >= file->text.length;
    file->length = file->input.file_bytes;
    if (!file->on_disk && !file->input.ended) {
        RX_TRY(rx_data_file_fill(file, SHORT_TEXT, error));
        if (!file->input.ended)
            RX_TRY(rx_data_file_spool(file, error));
    }
    while (!file->on_disk && !file->input.ended)
        RX_TRY(rx_data_file_fill(file, SIZE_MAX, error));
    file->length = file->on_disk ? file->length : file->text.length;
    return rx_find_chunks(arena, file, true, error);
}
