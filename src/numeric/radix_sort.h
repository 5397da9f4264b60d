/* A stable parallel sort of doubles, from the highest down. */
#ifndef RX_NUMERIC_RADIX_SORT_H
#define RX_NUMERIC_RADIX_SORT_H

#include "base/arena.h"

#include <stdint.h>

/* The value of row i is values[i * step]. If there are `tags`, each sorted row notes whether its
 * tag is `marked_tag`, which spares the caller a random access for each row. */
typedef struct {
    const double *values;
    size_t step, rows;
    const uint16_t *tags;
    size_t marked_tag;
} rx_sort_input;

/* Packed into 12 bytes, since sorted rows are the largest array of a run with few columns. A
 * dataset has fewer than 2^31 rows. */
typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key; /* equal for equal values */
    uint32_t row : 31, marked : 1;
} rx_sorted_row;

/* Fills `rows`, leaving out those whose value is NaN, and returns how many there are. */
size_t rx_radix_sort(rx_arena *arena, rx_sort_input input, rx_sorted_row *rows);
double rx_sorted_value(rx_sorted_row row);

#endif
