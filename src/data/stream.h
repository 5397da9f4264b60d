/* Reads new rows for a saved model, a batch at a time and in constant memory. */
#ifndef RX_DATA_STREAM_H
#define RX_DATA_STREAM_H

#include "data/dataset.h"

/* A column that a model needs. Cells that mean one of `levels` (1.0 for 1, or another letter case
 * under ignore_case) arrive in that spelling. */
typedef struct {
    const char *name;
    rx_column_kind kind;
    const char *const *levels;
    size_t level_count;
    /* Of a sparse column: features beyond these are passed over. */
    size_t width;
    const char *const *feature_names;
} rx_wanted_column;

typedef struct {
    const rx_wanted_column *items;
    size_t count;
    const char *target; /* which new rows may lack */
} rx_wanted_columns;

/* `dataset` has the wanted columns and no truth. It lacks the rows that `missing: drop` leaves
 * out: the batch covers the file's data rows first_row .. first_row + row_count - 1. */
typedef struct {
    rx_dataset *dataset;
    size_t first_row, row_count;
    rx_column *copies; /* see rx_stream_copy(); they have all row_count rows */
} rx_batch;

typedef struct rx_stream rx_stream;

/* "-" is standard input. */
rx_status rx_stream_open(rx_arena *arena, const char *path, const rx_read_options *options,
                         rx_wanted_columns wanted, rx_findings *findings, rx_stream **stream,
                         rx_error *error);
/* Fails unless the file has this column. */
rx_status rx_stream_require(const rx_stream *stream, rx_name name, rx_error *error);
/* Call before the first batch to have each batch copy these columns, spelled as in the file.
 * Removes the columns that the file lacks from `names`. */
rx_status rx_stream_copy(rx_stream *stream, const char **names, size_t *count, rx_error *error);
/* Call before the first batch to have each batch added to `drift`. */
struct rx_drift;
void rx_stream_compare(rx_stream *stream, struct rx_drift *drift);
/* The batch lives in `arena`. Its row_count is 0 at the end. */
rx_status rx_stream_next(rx_arena *arena, rx_stream *stream, rx_batch *batch, rx_error *error);

/* Makes a batch of one row from the text of its cells, by the same rules. */
rx_status rx_batch_of_cells(rx_arena *arena, const rx_read_options *options,
                            rx_wanted_columns wanted, size_t count, const char *const *columns,
                            const char *const *cells, rx_batch *batch, rx_error *error);

#endif
