/* Products and moments of columns that are read in place. With a single vector to multiply by, a
 * cell takes part in too little arithmetic to pay for packing it. */
#ifndef RX_NUMERIC_KERNELS_SIMD_IN_PLACE_H
#define RX_NUMERIC_KERNELS_SIMD_IN_PLACE_H

#include "numeric/kernels/simd_column.h"

/* Multiplies by `count` columns, and prefetches the columns `next` from `next_row` on. */
SIMD_INLINE void multiply_columns(bool transpose, bool fixed, size_t count,
                                  const rx_dense_column *columns, const rx_dense_column *next,
                                  size_t next_row, rx_rows range, const double *from, double *to) {
    stream streams[STREAMS];
    const char *fetched[STREAMS];
    vector of_column[STREAMS];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        streams[j] = open_stream(fixed, &columns[j], range.first);
        fetched[j] = address_of(&next[j], next_row);
        of_column[j] = broadcast(transpose ? 0 : from[j]);
    }
    size_t i = 0;
    for (; i + LANES <= range.count; i += LANES) {
        vector of_row = in_register(load((transpose ? from : to) + i));
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            vector x = read_centred(fixed, &streams[j], i);
            __builtin_prefetch(fetched[j] + i * cell_size(fixed), 0, 2);
            if (transpose)
                of_column[j] = fmadd(x, of_row, of_column[j]);
            else
                of_row = fmadd(x, of_column[j], of_row);
        }
        if (!transpose)
            store(to + i, of_row);
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        double sum = transpose ? horizontal_sum(of_column[j]) : 0;
        for (size_t last = i; last < range.count; last++) {
            double x = rx_dense_cell(&columns[j], range.first + last) - columns[j].centre;
            if (transpose)
                sum += x * from[last];
            else
                to[last] += x * from[j];
        }
        if (transpose)
            to[j] += sum;
    }
}

/* The transposed product follows the direct one, so with few columns it finds its rows in the cache
 * and prefetches later rows. Otherwise the next columns are prefetched. */
SIMD_INLINE void multiply_range(bool transpose, const rx_dense_column *columns, size_t count,
                                rx_rows range, const double *from, double *to) {
    enum { CACHED_CELLS = 1 << 17 };
    bool cached = transpose && count * range.count <= CACHED_CELLS;
    for (size_t j = 0, group; j < count; j += group) {
        const rx_dense_column *own = columns + j;
        group = streams_at(own, count - j);
        const rx_dense_column *next = cached ? own : columns + rx_min(j + group, count - group);
        size_t next_row = range.first + (cached ? range.count : 0);
        const double *source = from + (transpose ? 0 : j);
        double *target = to + (transpose ? j : 0);
        if (group == STREAMS && own->divisor)
            multiply_columns(transpose, true, STREAMS, own, next, next_row, range, source, target);
        else if (group == STREAMS)
            multiply_columns(transpose, false, STREAMS, own, next, next_row, range, source, target);
        else if (own->divisor)
            multiply_columns(transpose, true, 1, own, next, next_row, range, source, target);
        else
            multiply_columns(transpose, false, 1, own, next, next_row, range, source, target);
    }
}

static KERNEL_TARGET void multiply_in_place(const rx_dense_column *columns, size_t count,
                                            rx_rows range, const double *from, double *to) {
    multiply_range(false, columns, count, range, from, to);
}

static KERNEL_TARGET void transpose_in_place(const rx_dense_column *columns, size_t count,
                                             rx_rows range, const double *from, double *to) {
    multiply_range(true, columns, count, range, from, to);
}

SIMD_INLINE void sum_deviations(bool fixed, const rx_dense_column *column, rx_rows range,
                                const double *weights, double sums[2]) {
    stream s = open_stream(fixed, column, range.first);
    vector first = {0}, second = {0};
    size_t i = 0;
    for (; i + LANES <= range.count; i += LANES) {
        __builtin_prefetch(s.cells + (range.count + i) * cell_size(fixed), 0, 2); /* next block */
        vector d = read_centred(fixed, &s, i), weighted = load(weights + i) * d;
        first += weighted;
        second += weighted * d;
    }
    sums[0] += horizontal_sum(first);
    sums[1] += horizontal_sum(second);
    rx_plain_kernel.add_deviations(column, (rx_rows){NULL, range.first + i, range.count - i},
                                   weights + i, sums);
}

static KERNEL_TARGET void add_deviations(const rx_dense_column *column, rx_rows range,
                                         const double *weights, double sums[2]) {
    if (column->divisor)
        sum_deviations(true, column, range, weights, sums);
    else
        sum_deviations(false, column, range, weights, sums);
}

#endif
