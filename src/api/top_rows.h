/* Keeps the rows with the highest scores of those seen so far, in memory for those alone. */
#ifndef RX_API_TOP_ROWS_H
#define RX_API_TOP_ROWS_H

#include "base/arena.h"

typedef struct {
    double score;
    size_t row;
    char *line; /* the caller's to fill, from `arena`; released when the row drops out */
} rx_top_row;

/* Start with `arena` and `limit`, which is at least 1. */
typedef struct {
    rx_arena *arena;
    size_t limit, count;
    rx_top_row *items;
} rx_top_rows;

/* The earlier of two rows with equal scores ranks higher. A row that is kept has no line yet. */
void rx_top_rows_offer(rx_top_rows *top, double score, size_t row);
/* Puts the highest first. No row may be offered afterwards. */
void rx_top_rows_sort(rx_top_rows *top);

#endif
