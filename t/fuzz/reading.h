/* What the readers' fuzz targets share. Any bytes must load or be refused, and must do the same in
 * one chunk as in many; what loads must stream to its end without a crash. */
#ifndef RX_FUZZ_READING_H
#define RX_FUZZ_READING_H

#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "data/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t hash_column(const rx_column *column, size_t rows, uint64_t hash) {
    for (size_t row = 0; row < rows; row++) {
        if (column->kind == RX_COLUMN_NUMBER) {
            double value = rx_number_at(column, row) + 0.0; /* fixed point has no -0 */
            hash = rx_hash(&value, sizeof value, hash);
        } else if (column->kind == RX_COLUMN_SPARSE) {
            const rx_sparse *sparse = &column->sparse;
            for (size_t entry = sparse->starts[row]; entry < sparse->starts[row + 1]; entry++)
                hash = rx_hash(&sparse->values[sparse->codes ? sparse->codes[entry] : entry],
                               sizeof(double), hash + sparse->indices[entry]);
        } else if (column->kind != RX_COLUMN_UNREAD && column->codes[row] != RX_MISSING_LEVEL) {
            const char *level = column->levels[column->codes[row]];
            hash = rx_hash(level, strlen(level), hash);
        }
    }
    return hash;
}

/* 0 if it is refused. */
static uint64_t load_and_hash(rx_arena *arena, const rx_data_options *options,
                              rx_dataset **dataset) {
    rx_findings findings = {.arena = arena};
    rx_error error;
    if (rx_dataset_load(arena, options, &findings, dataset, &error) != RX_OK)
        return 0;
    uint64_t hash = (*dataset)->rows;
    for (size_t i = 0; i < (*dataset)->column_count; i++)
        hash = hash_column(&(*dataset)->columns[i], (*dataset)->rows, hash);
    return hash;
}

static rx_status stream_all(rx_arena *arena, const char *path, const rx_dataset *dataset,
                            rx_error *error) {
    rx_wanted_column *wanted = NULL;
    size_t count = 0;
    for (const rx_column *column = dataset->columns;
         column < dataset->columns + dataset->column_count; column++)
        if (column->is_feature)
            *RX_PUSH(arena, wanted, count) =
                (rx_wanted_column){column->name,        column->kind,         column->levels,
                                   column->level_count, column->sparse.width, column->sparse.names};
    rx_stream *stream;
    RX_TRY(rx_stream_open(arena, path, &dataset->read, (rx_wanted_columns){wanted, count, NULL},
                          NULL, &stream, error));
    for (rx_batch batch = {.row_count = 1}; batch.row_count;) {
        RX_TRY(rx_stream_next(arena, stream, &batch, error));
        for (size_t i = 0; i < count; i++)
            hash_column(&batch.dataset->columns[i], batch.dataset->rows, 0);
    }
    return RX_OK;
}

static rx_status read_in_every_way(rx_arena *arena, void *context, rx_error *error) {
    rx_data_options *options = context;
    rx_dataset *dataset;
    uint64_t whole = load_and_hash(arena, options, &dataset);
    options->read.block_bytes = 7;
    if (load_and_hash(arena, options, &dataset) != whole)
        abort();
    return whole ? stream_all(arena, options->path.text, dataset, error) : RX_OK;
}

/* The first byte picks options that every format has; the rest is the file. */
static int fuzz_reader(const uint8_t *bytes, size_t size, rx_data_options options) {
    FILE *file = tmpfile();
    int descriptor = file ? fileno(file) : -1;
    if (descriptor < 0 || write(descriptor, bytes + 1, size - 1) != (ssize_t)(size - 1))
        abort();
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    options.path.text = path;
    options.test_path.text = bytes[0] & 1 ? path : NULL;
    options.regression = bytes[0] & 2;
    options.read.missing = bytes[0] & 4 ? RX_MISSING_DROP : RX_MISSING_IMPUTE;
    rx_error error;
    rx_set_threads(1);
    rx_guarded(read_in_every_way, &options, NULL, &error);
    fclose(file);
    return 0;
}

#endif
