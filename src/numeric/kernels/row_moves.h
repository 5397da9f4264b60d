/* Takes many rows down a decision tree at once, with vectors of any width. The file that includes
 * this defines KERNEL_TARGET, and VECTOR_BYTES as that width. */
#ifndef RX_NUMERIC_KERNELS_ROW_MOVES_H
#define RX_NUMERIC_KERNELS_ROW_MOVES_H

#include "numeric/kernels/kernel.h"

#include <string.h>

typedef uint8_t row_bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t signed_row_bytes __attribute__((vector_size(VECTOR_BYTES)));

/* The places of a group of rows stay in registers throughout. */
static KERNEL_TARGET void move_rows(const rx_row_move *moves, size_t count, size_t rows,
                                    uint8_t *places) {
    enum { VECTORS = 8 };
    for (size_t first = 0; first < rows; first += VECTORS * sizeof(row_bytes)) {
        row_bytes at[VECTORS];
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++)
            memcpy(&at[v], places + first + v * sizeof *at, sizeof *at);
        for (const rx_row_move *move = moves; move < moves + count; move++) {
            /* The shift puts the range at the bottom of the signed bytes, so one comparison tests
             * it. */
            uint8_t shift = (uint8_t)(128 - move->low);
            int8_t limit = (int8_t)(move->high - move->low + 1 - 128);
            uint8_t step = move->from ^ move->outside, further = move->outside ^ move->inside;
#pragma GCC unroll 8
            for (size_t v = 0; v < VECTORS; v++) {
                row_bytes own;
                memcpy(&own, move->bytes + first + v * sizeof own, sizeof own);
                row_bytes is_inside = (row_bytes)((signed_row_bytes)(own + shift) < limit);
                at[v] ^= (row_bytes)(at[v] == move->from) & (step ^ (is_inside & further));
            }
        }
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++)
            memcpy(places + first + v * sizeof *at, &at[v], sizeof *at);
    }
}

#endif
