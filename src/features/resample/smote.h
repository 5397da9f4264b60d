/* The parts of SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002): new rows between neighbours. */
#ifndef RX_FEATURES_RESAMPLE_SMOTE_H
#define RX_FEATURES_RESAMPLE_SMOTE_H

#include "features/design.h"

enum { RX_NEIGHBOURS = 5 };

/* Nearest first; of rows equally near, the earlier. */
typedef struct {
    size_t count;
    uint32_t rows[RX_NEIGHBOURS];
    double keys[RX_NEIGHBOURS]; /* the squared distance, less the squared length of the own row */
} rx_neighbours;

/* For each of `rows`, the nearest other rows of the design, by Euclidean distance. */
rx_neighbours *rx_find_neighbours(rx_arena *arena, const rx_design *design, const uint32_t *rows,
                                  size_t count);

/* The row `share` of the way from one row to another. */
typedef struct {
    uint32_t from, to;
    double share;
} rx_blend;

/* A design of the old rows followed by the blends. What is sparse stays sparse. */
rx_status rx_design_extend(rx_arena *arena, const rx_design *design, const rx_blend *blends,
                           size_t count, const rx_design **extended, rx_error *error);

#endif
