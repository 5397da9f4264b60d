/* Formats CSV cells, and writes rows in batches: threads format one batch while the one before it
 * goes to the file. */
#include "report/tables/csv.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/system/interrupt.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_CELLS = 16384, BATCH_BLOCKS = 16 };

static bool looks_like_formula(const char *text, size_t length) {
    double number;
    return length > 0 && strchr("=+-@", text[0]) && !rx_parse_number(text, length, '.', &number);
}

void rx_csv_text(rx_text *out, const char *text) {
    size_t length = strlen(text);
    bool quoted = strcspn(text, ",\"\r\n") < length;
    if (quoted)
        rx_text_put(out, "\"");
    if (looks_like_formula(text, length))
        rx_text_put(out, "'");
    for (const char *quote; quoted && (quote = strchr(text, '"')); text = quote + 1) {
        rx_text_append(out, text, (size_t)(quote - text));
        rx_text_put(out, "\"\"");
    }
    rx_text_put(out, text);
    rx_text_put(out, quoted ? "\"," : ",");
}

void rx_csv_number(rx_text *out, double value) {
    char cell[RX_NUMBER_SIZE];
    size_t length = rx_format_number(value, cell);
    cell[length] = ',';
    rx_text_append(out, cell, length + 1);
}

void rx_csv_count(rx_text *out, size_t count) {
    char cell[RX_NUMBER_SIZE];
    size_t start = sizeof cell - 1;
    cell[start] = ',';
    do {
        cell[--start] = (char)('0' + count % 10);
        count /= 10;
    } while (count > 0);
    rx_text_append(out, cell + start, sizeof cell - start);
}

void rx_csv_end_row(rx_text *out) {
    out->chars[out->length - 1] = '\r';
    rx_text_append(out, "\n", 1);
}

/* Blocks of rows that were formatted together. */
typedef struct {
    rx_text blocks[BATCH_BLOCKS];
    size_t count;
} batch;

struct rx_csv {
    const char *name;
    const char *header; /* NULL once it is written */
    FILE *stream;
    bool borrowed;
    int failure; /* the errno of the first write that failed */
    /* While one batch is being formatted, the one before it is written. */
    batch filling, waiting;
};

static void close_stream(void *object) {
    rx_csv *csv = object;
    if (csv->stream && !csv->borrowed && fclose(csv->stream) != 0 && !csv->failure)
        csv->failure = errno;
    csv->stream = NULL;
}

rx_csv *rx_csv_at(rx_arena *arena, const char *path, const char *header) {
    rx_csv *csv = RX_NEW(arena, rx_csv, 1);
    csv->name = path;
    csv->header = header;
    for (size_t i = 0; i < BATCH_BLOCKS; i++) {
        csv->filling.blocks[i] = rx_text_new(arena);
        csv->waiting.blocks[i] = rx_text_new(arena);
    }
    return rx_own(arena, csv, close_stream);
}

rx_csv *rx_csv_of_report(rx_arena *arena, const char *path, const char *header, bool bom) {
    return rx_csv_at(arena, path, bom ? rx_format(arena, "\xEF\xBB\xBF%s", header) : header);
}

rx_csv *rx_csv_into(rx_arena *arena, FILE *stream, const char *name, const char *header) {
    rx_csv *csv = rx_csv_at(arena, name, header);
    csv->stream = stream;
    csv->borrowed = true;
    return csv;
}

static rx_status status_of(const rx_csv *csv, rx_error *error) {
    if (csv->failure)
        return RX_FAIL(error, "cannot write %s: %s", csv->name, strerror(csv->failure));
    return RX_OK;
}

/* A terminal would obey the control characters in a label, so there they become spaces. */
static bool write_chars(FILE *stream, const char *chars, size_t length) {
    if (!isatty(fileno(stream)))
        return fwrite(chars, 1, length, stream) == length;
    for (size_t size; length; chars += size, length -= size) {
        uint32_t code = '?';
        size = rx_max(1, rx_utf8_decode(chars, length, &code));
        char character[5] = {0};
        rx_utf8_encode(code, character);
        if (code != '\n')
            rx_make_printable(character);
        if (fputs(character, stream) == EOF)
            return false;
    }
    return true;
}

static void write_header(rx_csv *csv) {
    if (!csv->header)
        return;
    if (!csv->stream)
        csv->stream = fopen(csv->name, "we");
    if (!csv->stream || !write_chars(csv->stream, csv->header, strlen(csv->header)))
        csv->failure = errno;
    csv->header = NULL;
}

static void write_waiting(rx_csv *csv) {
    for (size_t i = 0; i < csv->waiting.count; i++) {
        const rx_text *block = &csv->waiting.blocks[i];
        if (block->length == 0)
            continue;
        write_header(csv);
        if (!csv->failure && !write_chars(csv->stream, block->chars, block->length))
            csv->failure = errno;
    }
    csv->waiting.count = 0;
}

typedef struct {
    rx_csv *csv;
    size_t first, count, block_items;
    rx_csv_item put;
    const void *context;
} batch_job;

/* Job 0 writes the batch before; each other job formats one block. */
static void advance_batch(void *context, size_t index, size_t worker) {
    (void)worker;
    const batch_job *job = context;
    if (index == 0) {
        write_waiting(job->csv);
        return;
    }
    /* A copy, since neighbouring blocks' lengths share a cache line. */
    rx_text block = job->csv->filling.blocks[index - 1];
    size_t first = job->first + (index - 1) * job->block_items;
    size_t end = rx_min(first + job->block_items, job->count);
    rx_text_clear(&block);
    for (size_t item = first; item < end; item++)
        job->put(&block, job->context, item);
    job->csv->filling.blocks[index - 1] = block;
}

rx_status rx_csv_write(rx_csv *csv, size_t count, size_t cells, rx_csv_item put,
                       const void *context, rx_error *error) {
    batch_job job = {csv, 0, count, BLOCK_CELLS / rx_max(cells, 1) + 1, put, context};
    for (; job.first < count; job.first += BATCH_BLOCKS * job.block_items) {
        if (rx_interrupted())
            return RX_FAIL(error, "interrupted");
        size_t blocks = rx_min(rx_blocks(count - job.first, job.block_items), BATCH_BLOCKS);
        if (blocks > 1) {
            rx_parallel_for(blocks + 1, advance_batch, &job);
        } else {
            advance_batch(&job, 0, 0);
            advance_batch(&job, 1, 0);
        }
        batch written = csv->waiting;
        csv->waiting = csv->filling;
        csv->waiting.count = blocks;
        csv->filling = written;
        RX_TRY(status_of(csv, error));
    }
    return RX_OK;
}

rx_status rx_csv_begin(rx_csv *csv, rx_error *error) {
    write_header(csv);
    return status_of(csv, error);
}

rx_status rx_csv_finish(rx_csv *csv, rx_error *error) {
    write_waiting(csv);
    if (csv->stream && !csv->failure && fflush(csv->stream) != 0)
        csv->failure = errno;
    close_stream(csv);
    return status_of(csv, error);
}
