/* Products with columns of doubles where they lie. With one output a cell has too little arithmetic
 * to pay for packing it. */
#ifndef RX_FEATURES_LANES_IN_PLACE_H
#define RX_FEATURES_LANES_IN_PLACE_H

#include "features/lanes_pack.h"

/* `count` columns, a constant, while the rows of `next` from `next_row` on are fetched. */
LANEWISE void stream_columns(bool transpose, size_t count, const rx_dense_column *columns,
                             const rx_dense_column *next, size_t next_row, rx_rows range,
                             const double *from, double *to) {
    const double *cells[STREAMS], *fetched[STREAMS];
    lanes centres[STREAMS], of_column[STREAMS];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        cells[j] = (const double *)columns[j].cells + range.first;
        fetched[j] = (const double *)next[j].cells + next_row;
        centres[j] = all(columns[j].centre);
        of_column[j] = all(transpose ? 0 : from[j]);
    }
    size_t i = 0;
    for (; i + LANES <= range.count; i += LANES) {
        lanes of_row = load((transpose ? from : to) + i);
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            lanes x = load(cells[j] + i) - centres[j];
            __builtin_prefetch(fetched[j] + i, 0, 2);
            if (transpose)
                of_column[j] = fused(x, of_row, of_column[j]);
            else
                of_row = fused(x, of_column[j], of_row);
        }
        if (!transpose)
            store(to + i, of_row);
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        double sum = transpose ? sum_of_lanes(of_column[j]) : 0;
        for (size_t last = i; last < range.count; last++) {
            double x = cells[j][last] - columns[j].centre;
            if (transpose)
                sum += x * from[last];
            else
                to[last] += x * from[j];
        }
        if (transpose)
            to[j] += sum;
    }
}

/* The transposed product of a narrow design finds its rows in the cache, which leaves memory free
 * to deliver the later rows. Otherwise the following columns are wanted first. */
LANEWISE void stream(bool transpose, const rx_dense_column *columns, size_t count, rx_rows range,
                     const double *from, double *to) {
    enum { CACHED_CELLS = 1 << 17 };
    bool cached = transpose && count * range.count <= CACHED_CELLS;
    for (size_t j = 0, group; j < count; j += group) {
        group = count - j >= STREAMS ? STREAMS : 1;
        const rx_dense_column *next = columns + (cached ? j : rx_min(j + group, count - group));
        size_t next_row = range.first + (cached ? range.count : 0);
        const double *source = from + (transpose ? 0 : j);
        double *target = to + (transpose ? j : 0);
        if (group == STREAMS)
            stream_columns(transpose, STREAMS, columns + j, next, next_row, range, source, target);
        else
            stream_columns(transpose, 1, columns + j, next, next_row, range, source, target);
    }
}

static KERNEL_TARGET void multiply_in_place(const rx_dense_column *columns, size_t count,
                                            rx_rows range, const double *from, double *to) {
    stream(false, columns, count, range, from, to);
}

static KERNEL_TARGET void transpose_in_place(const rx_dense_column *columns, size_t count,
                                             rx_rows range, const double *from, double *to) {
    stream(true, columns, count, range, from, to);
}

#endif
