/* Reading a column of doubles, or of fixed-point cells as the same doubles. */
#ifndef RX_NUMERIC_KERNELS_SIMD_COLUMN_H
#define RX_NUMERIC_KERNELS_SIMD_COLUMN_H

#include "base/parallel.h"
#include "numeric/kernels/simd.h"

/* Memory delivers several streams faster than one. */
enum { STREAMS = 4 };

typedef struct {
    const char *cells;
    lanes centre;
    lanes inverse, rest; /* their sum is 1 / divisor to 100 bits */
} stream;

LANEWISE size_t cell_size(bool fixed) {
    return fixed ? sizeof(int32_t) : sizeof(double);
}

LANEWISE stream open_stream(bool fixed, const rx_dense_column *column, size_t row) {
    stream s = {(const char *)column->cells + row * cell_size(fixed),
                .centre = all(column->centre)};
    if (fixed) {
        s.inverse = all(1 / column->divisor);
        s.rest = fused(-s.inverse, all(column->divisor), all(1)) * s.inverse;
    }
    return s;
}

/* A quotient of two 31-bit integers stays 2^-85 of its size away from any tie between doubles, so
 * the product rounds as the division would. */
LANEWISE lanes centred(bool fixed, const stream *s, lanes cells) {
    return (fixed ? fused(cells, s->inverse, cells * s->rest) : cells) - s->centre;
}

LANEWISE lanes load_numbers(bool fixed, const void *from) {
    return fixed ? load_int32(from) : load(from);
}

LANEWISE lanes read_centred(bool fixed, const stream *s, size_t i) {
    return centred(fixed, s, load_numbers(fixed, s->cells + i * cell_size(fixed)));
}

/* How many of `count` columns to read together: STREAMS that are stored alike, or one. */
LANEWISE size_t streams_at(const rx_dense_column *columns, size_t count) {
    for (size_t j = 1; j < STREAMS; j++)
        if (j >= count || !columns[j].divisor != !columns->divisor)
            return 1;
    return STREAMS;
}

/* Where a row lies, for fetching it early. */
LANEWISE const char *address_of(const rx_dense_column *column, size_t row) {
    return (const char *)column->cells + row * cell_size(column->divisor != 0);
}

#endif
