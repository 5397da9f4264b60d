/* Which rows are held out when. Folds follow from the seed, the rows and the validation keys. */
#ifndef RX_RUN_SPLIT_FOLDS_H
#define RX_RUN_SPLIT_FOLDS_H

#include "run/results.h"

typedef struct {
    rx_fold *items;
    size_t count;
} rx_folds;

rx_status rx_make_folds(rx_arena *arena, const rx_experiment *experiment, const rx_dataset *dataset,
                        rx_folds *folds, rx_error *error);

/* Folds within `rows` that respect groups and time. There are fewer than `count`, possibly none,
 * where the rows allow no more. */
rx_folds rx_make_inner_folds(rx_arena *arena, const rx_experiment *experiment,
                             const rx_dataset *dataset, rx_rows rows, size_t count, uint64_t key);

/* Lists a fold's training rows, given `all` the rows that were split, which must rise. They are
 * listed on demand, because keeping every fold's list would take rows^2 of memory under
 * leave-one-out. */
rx_rows rx_fold_training_rows(rx_arena *arena, const rx_fold *fold, rx_rows all);

static inline size_t rx_fold_training_count(const rx_fold *fold, rx_rows all) {
    return fold->train.count ? fold->train.count : all.count - fold->test.count;
}

static inline rx_rows rx_own_rows(const rx_dataset *dataset) {
    return (rx_rows){.count = dataset->own_rows};
}

/* "5-fold stratified cross-validation" */
const char *rx_describe_validation(rx_arena *arena, const rx_experiment *experiment,
                                   const rx_dataset *dataset, rx_folds folds);

#endif
