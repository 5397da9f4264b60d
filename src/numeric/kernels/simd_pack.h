/* Packing, which copies rows of columns into a tile. Its speed is bound by memory. */
#ifndef RX_NUMERIC_KERNELS_SIMD_PACK_H
#define RX_NUMERIC_KERNELS_SIMD_PACK_H

#include "numeric/kernels/simd_column.h"

enum { BYTES_AHEAD = 8 };

SIMD_INLINE bool lie_in_window(vector_offsets offsets) {
    uint64_t pairs[LANES / 2], bits = 0;
    memcpy(pairs, &offsets, sizeof offsets);
#pragma GCC unroll 4
    for (size_t i = 0; i < LANES / 2; i++)
        bits |= pairs[i];
    return (uint32_t)(bits | bits >> 32) < WINDOW;
}

/* Gathers the rows index[0 .. LANES - 1] of `count` columns that reach at least to row `last`.
 * Selected rows are mostly close together, and one shuffle then replaces a load for each. */
SIMD_INLINE void gather_rows(bool fixed, size_t count, const stream *streams, const uint32_t *index,
                             size_t last, vector *cells) {
    size_t size = cell_size(fixed), first = index[0];
    vector_offsets offsets;
    memcpy(&offsets, index, sizeof offsets);
    offsets -= index[0];
    if (first + WINDOW - 1 <= last && lie_in_window(offsets)) {
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            const char *window = streams[j].cells + first * size;
            cells[j] = fixed ? permute_int32(window, offsets) : permute(window, offsets);
        }
        return;
    }
    double copies[STREAMS][LANES];
#pragma GCC unroll 1
    for (size_t lane = 0; lane < LANES; lane++)
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++)
            memcpy((char *)copies[j] + lane * size, streams[j].cells + index[lane] * size, size);
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        cells[j] = load_numbers(fixed, copies[j]);
}

/* Packs `count` columns, and prefetches the same rows of the columns `next`. The last columns
 * prefetch their own later rows instead. */
SIMD_INLINE void pack_numbers(bool fixed, size_t count, const rx_dense_column *columns,
                              const rx_dense_column *next, rx_rows rows, const double *factors,
                              double *out, size_t stride) {
    stream streams[STREAMS];
    const char *fetched[STREAMS];
    size_t first = rx_row_at(rows, 0), last = rx_row_at(rows, rows.count - 1), i = 0;
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        streams[j] = open_stream(fixed, &columns[j], 0);
        fetched[j] = address_of(&next[j], next == columns && last > first ? last - first : 0);
    }
    for (; i + LANES <= rows.count; i += LANES) {
        vector cells[STREAMS] = {0};
        size_t at = rx_row_at(rows, i) * cell_size(fixed);
        if (rows.index)
            gather_rows(fixed, count, streams, rows.index + i, last, cells);
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            __builtin_prefetch(fetched[j] + at);
            if (!rows.index)
                cells[j] = load_numbers(fixed, streams[j].cells + at);
            cells[j] = centred(fixed, &streams[j], cells[j]);
        }
#pragma GCC unroll 4
        for (size_t j = 0; factors && j < count; j++)
            cells[j] *= load(factors + i);
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++)
            store(out + j * stride + i, cells[j]);
    }
    for (; i < rows.count; i++)
        for (size_t j = 0; j < count; j++)
            out[j * stride + i] =
                (rx_dense_cell(&columns[j], rx_row_at(rows, i)) - columns[j].centre) *
                (factors ? factors[i] : 1);
}

SIMD_INLINE void pack_bytes(size_t count, const rx_dense_column *columns,
                            const rx_dense_column *next, rx_rows rows, uint8_t *out,
                            size_t stride) {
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

SIMD_INLINE void pack_group(size_t count, size_t first, const rx_dense_column *columns,
                            size_t known, rx_rows rows, const rx_tile *tile) {
    const rx_dense_column *own = columns + first;
    const rx_dense_column *next =
        columns + rx_min(first + (tile->bytes ? BYTES_AHEAD : STREAMS), known - count);
    size_t at = first * tile->stride;
    if (tile->bytes)
        pack_bytes(count, own, next, rows, (uint8_t *)tile->cells + at, tile->stride);
    else if (own->divisor)
        pack_numbers(true, count, own, next, rows, tile->row_factors, (double *)tile->cells + at,
                     tile->stride);
    else
        pack_numbers(false, count, own, next, rows, tile->row_factors, (double *)tile->cells + at,
                     tile->stride);
}

static KERNEL_TARGET void pack(const rx_dense_column *columns, size_t following, rx_rows rows,
                               const rx_tile *tile) {
    size_t known = tile->columns + following;
    for (size_t first = 0, group; rows.count && first < tile->columns; first += group) {
        group = streams_at(columns + first, tile->columns - first);
        if (group == STREAMS)
            pack_group(STREAMS, first, columns, known, rows, tile);
        else
            pack_group(1, first, columns, known, rows, tile);
    }
}

#endif
