/* The values at which the analysis `effects` sets a column, and how many rows lie near each. */
#ifndef RX_RUN_ANALYSES_EFFECT_GRID_H
#define RX_RUN_ANALYSES_EFFECT_GRID_H

#include "data/dataset.h"

enum { RX_MOST_DISTINCT_NUMBERS = 10, RX_EFFECT_STEPS = 21 };

typedef struct {
    size_t count;
    double *values; /* rising numbers, or the codes of levels */
    double *shares; /* of the weight of the rows that have a value */
} rx_effect_grid;

/* Each level, each of a few distinct numbers, or even steps from the 2.5% to the 97.5% quantile.
 * The values come from all rows of data.path and never leave their range, so every term that the
 * rows allow is defined there. The shares of numbers are measured on `sample`. */
rx_effect_grid rx_effect_grid_of(rx_arena *arena, const rx_dataset *dataset,
                                 const rx_column *column, rx_rows sample);

#endif
