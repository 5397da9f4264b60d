/* Copying rows of columns into a tile. This is where a pass waits for memory. */
#ifndef RX_FEATURES_LANES_PACK_H
#define RX_FEATURES_LANES_PACK_H

#include "features/lanes_column.h"

enum { BYTES_AHEAD = 8, CACHE_LINE = 64 };

/* Copies the cells of `count` columns as they are, to places `stride` bytes apart, while the same
 * rows at `fetched` come into the cache. `count` and the cells' `size` are constants. */
LANEWISE void copy_cells(size_t size, size_t count, const rx_dense_column *columns,
                         const char *const *fetched, rx_rows rows, char *out, size_t stride) {
    size_t step = CACHE_LINE / 2 / size, first = 0;
    const char *cells[STREAMS];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        cells[j] = columns[j].cells;
    for (; first + step <= rows.count; first += step) {
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            __builtin_prefetch(fetched[j] + rx_row_at(rows, first) * size);
            if (!rows.index)
                memcpy(out + j * stride + first * size, cells[j] + (rows.first + first) * size,
                       step * size);
        }
        if (!rows.index)
            continue;
#pragma GCC unroll 8
        for (size_t i = 0; i < step; i++) {
            size_t row = rows.index[first + i];
#pragma GCC unroll 4
            for (size_t j = 0; j < count; j++)
                memcpy(out + j * stride + (first + i) * size, cells[j] + row * size, size);
        }
    }
    for (; first < rows.count; first++)
        for (size_t j = 0; j < count; j++)
            memcpy(out + j * stride + first * size, cells[j] + rx_row_at(rows, first) * size, size);
}

/* Turns a column's copied cells, which lie at the end of its place, into centred doubles. */
LANEWISE void centre_cells(bool fixed, rx_dense_column column, size_t count, double *out) {
    column.cells = (char *)(out + count) - count * cell_size(fixed);
    stream s = open_stream(fixed, &column, 0);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(out + i, read_centred(fixed, &s, i));
    if (i == count)
        return;
    double rest[LANES] = {0};
    s.cells = memcpy(rest, s.cells + i * cell_size(fixed), (count - i) * cell_size(fixed));
    store_first(out + i, read_centred(fixed, &s, 0), count - i);
}

/* The last columns have no next ones, and fetch their own later rows. */
LANEWISE void pack_group(size_t size, size_t count, size_t first, const rx_dense_column *columns,
                         size_t known, rx_rows rows, const rx_tile *tile) {
    size_t next = rx_min(first + (size == 1 ? BYTES_AHEAD : STREAMS), known - count);
    size_t lowest = rx_row_at(rows, 0), highest = rx_max(rx_row_at(rows, rows.count - 1), lowest);
    const char *fetched[STREAMS];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        fetched[j] =
            (const char *)columns[next + j].cells + (next == first ? highest - lowest : 0) * size;
    if (size == 1) {
        copy_cells(size, count, columns + first, fetched, rows,
                   (char *)tile->cells + first * tile->stride, tile->stride);
        return;
    }
    double *out = (double *)tile->cells + first * tile->stride;
    copy_cells(size, count, columns + first, fetched, rows,
               (char *)(out + rows.count) - rows.count * size, tile->stride * sizeof *out);
    for (size_t j = 0; j < count; j++)
        centre_cells(size == sizeof(int32_t), columns[first + j], rows.count,
                     out + j * tile->stride);
}

LANEWISE void pack_alike(size_t count, size_t first, const rx_dense_column *columns, size_t known,
                         rx_rows rows, const rx_tile *tile) {
    if (tile->bytes)
        pack_group(1, count, first, columns, known, rows, tile);
    else if (columns[first].divisor)
        pack_group(sizeof(int32_t), count, first, columns, known, rows, tile);
    else
        pack_group(sizeof(double), count, first, columns, known, rows, tile);
}

static KERNEL_TARGET void pack(const rx_dense_column *columns, size_t following, rx_rows rows,
                               const rx_tile *tile) {
    size_t known = tile->columns + following;
    for (size_t first = 0, group; rows.count && first < tile->columns; first += group) {
        group = streams_at(columns + first, tile->columns - first);
        if (group == STREAMS)
            pack_alike(STREAMS, first, columns, known, rows, tile);
        else
            pack_alike(1, first, columns, known, rows, tile);
    }
}

#endif
