/* The parts of SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002): new rows between neighbours. */
#ifndef RX_FEATURES_RESAMPLE_SMOTE_H
#define RX_FEATURES_RESAMPLE_SMOTE_H

#include "features/design.h"

enum { RX_NEIGHBOURS = 5 };

/* The neighbours of one row, nearest first. Ties go to the earlier row. */
typedef struct {
    size_t count;
    uint32_t rows[RX_NEIGHBOURS];
    double keys[RX_NEIGHBOURS]; /* the squared distance, minus the query's squared length */
} rx_neighbours;

/* For each of `rows`, the nearest other rows of the design, by Euclidean distance. */
rx_neighbours *rx_find_neighbours(rx_arena *arena, const rx_design *design, const uint32_t *rows,
                                  size_t count);

/* The row `fraction` of the way from one row to another. */
typedef struct {
    uint32_t from, to;
    double fraction;
} rx_synthetic_row;

/* A design of the old rows followed by the synthetic ones. Sparse terms stay sparse. */
rx_status rx_design_extend(rx_arena *arena, const rx_design *design,
                           const rx_synthetic_row *synthetic, size_t count,
                           const rx_design **extended, rx_error *error);

#endif
