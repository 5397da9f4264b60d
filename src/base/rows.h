/* A selection of rows of a table, without a copy of their cells. */
#ifndef RX_BASE_ROWS_H
#define RX_BASE_ROWS_H

#include <stddef.h>
#include <stdint.h>

/* The rows listed in `index`, in rising order. If `index` is NULL, `count` rows from `first`. */
typedef struct {
    const uint32_t *index;
    size_t first, count;
} rx_rows;

static inline size_t rx_row_at(rx_rows rows, size_t position) {
    return rows.index ? rows.index[position] : rows.first + position;
}

#endif
