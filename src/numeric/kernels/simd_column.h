/* Reading a column of doubles, or of fixed-point cells as the same doubles. */
#ifndef RX_NUMERIC_KERNELS_SIMD_COLUMN_H
#define RX_NUMERIC_KERNELS_SIMD_COLUMN_H

#include "base/parallel.h"
#include "numeric/kernels/simd.h"

/* This many columns are read together, since memory delivers several streams faster than one. */
enum { STREAMS = 4 };

typedef struct {
    const char *cells;
    vector centre;
    vector inverse, rest; /* their sum is 1 / divisor to 100 bits */
} stream;

SIMD_INLINE size_t cell_size(bool fixed) {
    return fixed ? sizeof(int32_t) : sizeof(double);
}

SIMD_INLINE stream open_stream(bool fixed, const rx_dense_column *column, size_t row) {
    stream s = {(const char *)column->cells + row * cell_size(fixed),
                .centre = broadcast(column->centre)};
    if (fixed) {
        s.inverse = broadcast(1 / column->divisor);
        s.rest = fmadd(-s.inverse, broadcast(column->divisor), broadcast(1)) * s.inverse;
    }
    return s;
}

/* Converts and centres cells. A quotient of two 31-bit integers is never within a relative 2^-85 of
 * the midpoint between two doubles, so multiplying by the two-part inverse rounds exactly as
 * dividing would. */
SIMD_INLINE vector centred(bool fixed, const stream *s, vector cells) {
    return (fixed ? fmadd(cells, s->inverse, cells * s->rest) : cells) - s->centre;
}

SIMD_INLINE vector load_numbers(bool fixed, const void *from) {
    return fixed ? load_int32(from) : load(from);
}

SIMD_INLINE vector read_centred(bool fixed, const stream *s, size_t i) {
    return centred(fixed, s, load_numbers(fixed, s->cells + i * cell_size(fixed)));
}

/* How many of `count` columns to read together: STREAMS that are stored alike, or one. */
SIMD_INLINE size_t streams_at(const rx_dense_column *columns, size_t count) {
    for (size_t j = 1; j < STREAMS; j++)
        if (j >= count || !columns[j].divisor != !columns->divisor)
            return 1;
    return STREAMS;
}

/* The address of a row's cell, for prefetching. */
SIMD_INLINE const char *address_of(const rx_dense_column *column, size_t row) {
    return (const char *)column->cells + row * cell_size(column->divisor != 0);
}

#endif
