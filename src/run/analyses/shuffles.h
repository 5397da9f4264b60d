/* Shuffles of a fold's rows, in which each row takes a cell from another row, its donor. */
#ifndef RX_RUN_ANALYSES_SHUFFLES_H
#define RX_RUN_ANALYSES_SHUFFLES_H

#include "data/dataset.h"

typedef struct {
    size_t count;
    uint32_t *donors; /* shuffle after shuffle, the position of each row's donor among the rows */
} rx_shuffles;

/* At most `most` shuffles of two or more rows. Without weights each is a permutation, no row gets
 * one donor twice, and with enough shuffles it gets every other row. With weights a row is a donor
 * in proportion to its weight, and one that stands for `copies` may be its own. */
rx_shuffles rx_make_shuffles(rx_arena *arena, const rx_truth *truth, bool copies, size_t most,
                             uint64_t key);

#endif
