/* Copying rows of columns into a tile. This is where a pass waits for memory. */
#ifndef RX_FEATURES_LANES_PACK_H
#define RX_FEATURES_LANES_PACK_H

#include "base/parallel.h"
#include "features/lanes.h"

/* Memory delivers several streams faster than one, and they share the loads of the row index. */
enum { STREAMS = 4, BYTES_AHEAD = 8 };

LANEWISE lanes load_rows(const double *column, rx_rows rows, size_t i) {
    if (!rows.index)
        return load(column + rows.first + i);
    lanes x = {0};
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++)
        x[lane] = column[rows.index[i + lane]];
    return x;
}

/* `count` columns, while the same rows of those in `next` are fetched. The last columns have no
 * next ones, and fetch their own later rows. */
LANEWISE void pack_doubles(size_t count, const rx_dense_column *columns,
                           const rx_dense_column *next, rx_rows rows, double *out, size_t stride) {
    const double *cells[STREAMS], *fetched[STREAMS];
    double centres[STREAMS];
    size_t lowest = rows.count ? rx_row_at(rows, 0) : 0;
    size_t reach = rows.count ? rx_max(rx_row_at(rows, rows.count - 1), lowest) - lowest : 0;
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        cells[j] = columns[j].cells;
        centres[j] = columns[j].centre;
        fetched[j] = next == columns ? cells[j] + reach : next[j].cells;
    }
    size_t i = 0;
    for (; i + LANES <= rows.count; i += LANES) {
        lanes x[STREAMS];
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            __builtin_prefetch(fetched[j] + rx_row_at(rows, i));
            __builtin_prefetch(fetched[j] + rx_row_at(rows, i + LANES / 2));
            x[j] = load_rows(cells[j], rows, i);
        }
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++)
            store(out + j * stride + i, x[j] - centres[j]);
    }
    for (; i < rows.count; i++)
        for (size_t j = 0; j < count; j++)
            out[j * stride + i] =
                ((const double *)columns[j].cells)[rx_row_at(rows, i)] - columns[j].centre;
}

LANEWISE void pack_bytes(size_t count, const rx_dense_column *columns, const rx_dense_column *next,
                         rx_rows rows, uint8_t *out, size_t stride) {
    enum { STEP = 32 };
    const uint8_t *cells[STREAMS];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        cells[j] = columns[j].cells;
    for (size_t first = 0; first < rows.count; first += STEP) {
        size_t end = rx_min(first + STEP, rows.count);
        bool whole = !rows.index && end - first == STEP;
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            __builtin_prefetch((const uint8_t *)next[j].cells + rx_row_at(rows, end - 1));
            if (whole)
                memcpy(out + j * stride + first, cells[j] + rows.first + first, STEP);
        }
        for (size_t i = first; !whole && i < end; i++) {
            size_t row = rx_row_at(rows, i);
#pragma GCC unroll 4
            for (size_t j = 0; j < count; j++)
                out[j * stride + i] = cells[j][row];
        }
    }
}

LANEWISE void pack_group(size_t count, size_t first, const rx_dense_column *columns, size_t known,
                         rx_rows rows, const rx_tile *tile) {
    const rx_dense_column *next =
        columns + rx_min(first + (tile->bytes ? BYTES_AHEAD : STREAMS), known - count);
    size_t at = first * tile->stride;
    if (tile->bytes)
        pack_bytes(count, columns + first, next, rows, (uint8_t *)tile->cells + at, tile->stride);
    else
        pack_doubles(count, columns + first, next, rows, (double *)tile->cells + at, tile->stride);
}

static KERNEL_TARGET void pack(const rx_dense_column *columns, size_t following, rx_rows rows,
                               const rx_tile *tile) {
    size_t first = 0, known = tile->columns + following;
    for (; first + STREAMS <= tile->columns; first += STREAMS)
        pack_group(STREAMS, first, columns, known, rows, tile);
    for (; first < tile->columns; first++)
        pack_group(1, first, columns, known, rows, tile);
}

#endif
