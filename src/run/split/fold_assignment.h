/* Deals rows into parts so that each part has its share of every class. */
#ifndef RX_RUN_SPLIT_FOLD_ASSIGNMENT_H
#define RX_RUN_SPLIT_FOLD_ASSIGNMENT_H

#include "base/random.h"
#include "data/dataset.h"

/* With `test_share` 0 the parts are equal. Otherwise there are two, and part 0 has that share. */
typedef struct {
    size_t parts;
    double test_share;
} rx_shares;

/* Each row's part. `classes` is 0 in a regression. Rows of one group stay together, and no part is
 * empty if there are as many groups (or rows) as parts. */
uint32_t *rx_deal(rx_arena *arena, const rx_truth *truth, size_t classes, rx_shares shares,
                  gsl_rng *random);

/* The groups among these rows, or the rows if there are no groups. */
size_t rx_count_units(rx_arena *scratch, const rx_truth *truth);

/* Positions 0 .. count - 1 sorted by key, keeping their order; key k takes
 * starts[k] .. starts[k + 1]. */
typedef struct {
    uint32_t *positions;
    size_t *starts, keys;
} rx_buckets;

rx_buckets rx_bucket(rx_arena *arena, const uint32_t *keys, size_t count);

#endif
