/* Views of held-out rows, and sums over them that do not depend on the thread count. */
#ifndef RX_METRICS_MEASURES_HELD_OUT_ROWS_H
#define RX_METRICS_MEASURES_HELD_OUT_ROWS_H

#include "metrics/evaluation.h"

/* One model's answers in some folds. */
typedef struct {
    const rx_outcome *outcome;
    const rx_held_out *folds;
    const rx_scores *scores;
    size_t fold_count;
} rx_fold_scores;

static inline rx_fold_scores rx_some_folds(const rx_fold_scores *answers, size_t first,
                                           size_t count) {
    return (rx_fold_scores){answers->outcome, answers->folds + first, answers->scores + first,
                            count};
}

static inline double rx_weight_at(const rx_truth *truth, size_t row) {
    return truth->weights ? truth->weights[row] : 1;
}

static inline const double *rx_weights_from(const rx_truth *truth, size_t first) {
    return truth->weights ? truth->weights + first : NULL;
}

/* With two classes only the positive one is set against the rest; with more, each in turn. */
static inline size_t rx_run_count(const rx_outcome *outcome) {
    return outcome->classes > 2 ? outcome->classes : 1;
}

static inline size_t rx_class_of_run(const rx_outcome *outcome, size_t run) {
    return outcome->classes > 2 ? run : outcome->positive;
}

/* A number for each row, and the class that it speaks for. */
typedef struct {
    const rx_truth *truth;
    size_t positive;
    const double *values;
    size_t step; /* 0 where all rows share one value, else 1 */
} rx_series;

/* `array` is one of those in `scores`. */
static inline rx_series rx_series_of(const rx_outcome *outcome, const rx_truth *truth,
                                     const rx_scores *scores, const double *array, size_t run) {
    return (rx_series){truth, rx_class_of_run(outcome, run), array + rx_scores_at(scores, run, 0),
                       !scores->constant};
}

/* The folds one after the other. A single fold is not copied. */
rx_truth rx_pooled_truth(rx_arena *arena, const rx_fold_scores *answers);

typedef enum { RX_RAW_SCORES, RX_PROBABILITIES, RX_LOG_ODDS } rx_score_kind;
rx_series rx_pooled_series(rx_arena *arena, const rx_fold_scores *answers, const rx_truth *pooled,
                           rx_score_kind kind, size_t run);

enum { RX_ROW_BLOCK = 1024 };

/* Has `add` add blocks of at most RX_ROW_BLOCK rows to `sums`: `size` bytes that hold doubles. */
typedef void (*rx_block_adder)(const void *context, size_t first, size_t count, void *sums);
void rx_sum_blocks(rx_arena *scratch, size_t rows, rx_block_adder add, const void *context,
                   void *sums, size_t size);

#endif
