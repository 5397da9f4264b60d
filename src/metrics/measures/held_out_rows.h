/* Views of held-out rows, and sums over them that do not depend on the thread count. */
#ifndef RX_METRICS_MEASURES_HELD_OUT_ROWS_H
#define RX_METRICS_MEASURES_HELD_OUT_ROWS_H

#include "model/scores.h"
#include "numeric/prefetch.h"

/* The held-out rows of one fold. */
typedef struct {
    size_t repeat; /* from 0; folds come repeat by repeat */
    rx_truth truth;
    size_t training_rows;
} rx_held_out;

/* One model's scores in some consecutive folds. */
typedef struct {
    const rx_outcome *outcome;
    const rx_held_out *folds;
    const rx_scores *scores;
    size_t fold_count;
} rx_fold_scores;

static inline rx_fold_scores rx_some_folds(const rx_fold_scores *scored, size_t first,
                                           size_t count) {
    return (rx_fold_scores){scored->outcome, scored->folds + first, scored->scores + first, count};
}

static inline const double *rx_weights_from(const rx_truth *truth, size_t first) {
    return truth->weights ? truth->weights + first : NULL;
}

/* Scores have one column with two classes, for the positive one, and else one for each class. */
static inline size_t rx_class_of_column(const rx_outcome *outcome, size_t column) {
    return outcome->kind == RX_MANY_CLASSES ? column : outcome->positive;
}

/* A score for each row, in which higher values point to the class `positive`. */
typedef struct {
    const rx_truth *truth;
    size_t positive;
    const double *values;
    size_t step; /* 0 where all rows share one value, else 1 */
} rx_series;

/* One column of `array`, which is one of the arrays in `scores`. */
static inline rx_series rx_series_of(const rx_outcome *outcome, const rx_truth *truth,
                                     const rx_scores *scores, const double *array, size_t column) {
    return (rx_series){truth, rx_class_of_column(outcome, column),
                       array + rx_scores_at(scores, column, 0), !scores->constant};
}

/* These join the folds, one after the other. A single fold is not copied. */
rx_truth rx_pooled_truth(rx_arena *arena, const rx_fold_scores *scored);
typedef enum { RX_RAW_SCORES, RX_PROBABILITIES, RX_LOG_ODDS } rx_score_kind;
rx_series rx_pooled_series(rx_arena *arena, const rx_fold_scores *scored, const rx_truth *pooled,
                           rx_score_kind kind, size_t column);

enum { RX_ROW_BLOCK = 1024 };

/* Calls `add` on blocks of at most RX_ROW_BLOCK rows, in parallel, and adds the results to `sums`
 * in a fixed order. `sums` is `size` bytes that hold nothing but doubles. */
typedef void (*rx_block_adder)(const void *context, size_t first, size_t count, void *sums);
void rx_sum_blocks(rx_arena *scratch, size_t rows, rx_block_adder add, const void *context,
                   void *sums, size_t size);

#endif
