/* Stratified random assignment of rows, or of whole groups, to the parts of a split. */
#ifndef RX_RUN_SPLIT_FOLD_ASSIGNMENT_H
#define RX_RUN_SPLIT_FOLD_ASSIGNMENT_H

#include "base/random.h"
#include "data/dataset.h"

/* With `test_share` 0 the parts are equal. Otherwise there are two, and part 0 has that share. */
typedef struct {
    size_t parts;
    double test_share;
} rx_split_shape;

/* Each row's part. `classes` is 0 in a regression. Rows of one group stay together, and no part is
 * empty if there are as many groups (or rows) as parts. */
uint32_t *rx_assign_parts(rx_arena *arena, const rx_truth *truth, size_t classes,
                          rx_split_shape shape, gsl_rng *random);

/* How many groups these rows hold, or how many rows if there are no groups. */
size_t rx_count_units(rx_arena *scratch, const rx_truth *truth);

/* A stable counting sort of the positions below `count` by their keys. Those with key k stand from
 * starts[k] up to starts[k + 1]. */
typedef struct {
    uint32_t *positions;
    size_t *starts, keys;
} rx_buckets;

rx_buckets rx_bucket(rx_arena *arena, const uint32_t *keys, size_t count);

#endif
