/* Products with columns of doubles where they lie. With one output a cell has too little arithmetic
 * to pay for packing it. */
#ifndef RX_FEATURES_LANES_IN_PLACE_H
#define RX_FEATURES_LANES_IN_PLACE_H

#include "features/lanes_pack.h"

/* `count` columns, a constant. The transposed product finds its rows in the cache, which leaves
 * memory free to deliver the next ones. */
LANEWISE void stream_columns(bool transpose, size_t count, const rx_dense_column *columns,
                             rx_rows range, const double *from, double *to) {
    const double *cells[STREAMS];
    lanes centres[STREAMS], of_column[STREAMS];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        cells[j] = (const double *)columns[j].cells + range.first;
        centres[j] = all(columns[j].centre);
        of_column[j] = all(transpose ? 0 : from[j]);
    }
    size_t i = 0;
    for (; i + LANES <= range.count; i += LANES) {
        lanes of_row = load((transpose ? from : to) + i);
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            lanes x = load(cells[j] + i) - centres[j];
            if (transpose) {
                __builtin_prefetch(cells[j] + range.count + i, 0, 2);
                of_column[j] = fused(x, of_row, of_column[j]);
            } else {
                of_row = fused(x, of_column[j], of_row);
            }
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

static KERNEL_TARGET void multiply_in_place(const rx_dense_column *columns, size_t count,
                                            rx_rows range, const double *from, double *to) {
    size_t j = 0;
    for (; j + STREAMS <= count; j += STREAMS)
        stream_columns(false, STREAMS, columns + j, range, from + j, to);
    for (; j < count; j++)
        stream_columns(false, 1, columns + j, range, from + j, to);
}

static KERNEL_TARGET void transpose_in_place(const rx_dense_column *columns, size_t count,
                                             rx_rows range, const double *from, double *to) {
    size_t j = 0;
    for (; j + STREAMS <= count; j += STREAMS)
        stream_columns(true, STREAMS, columns + j, range, from, to + j);
    for (; j < count; j++)
        stream_columns(true, 1, columns + j, range, from, to + j);
}

#endif
