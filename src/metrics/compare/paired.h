/* The paired tests. Each takes one metric and fills in all pairs of models at once; comparison.c
 * chooses the test and adjusts the p-values. */
#ifndef RX_METRICS_COMPARE_PAIRED_H
#define RX_METRICS_COMPARE_PAIRED_H

#include "base/parallel.h"
#include "metrics/comparison.h"

typedef struct {
    rx_fold_scores scored;
    const rx_evaluation *evaluation;
    const rx_measure *measure;
} rx_compared_model;

typedef struct {
    rx_arena *scratch;
    const rx_study *study;
    const rx_metric *metric;
    const rx_compared_model *models;
    size_t model_count;
    /* `a` and `b` index `models`. A test finds their differences set, and sets the rest. */
    rx_comparison *pairs;
    size_t pair_count;
} rx_pairing;

/* Sets the limits, statistic and p-value of a t or z test, from the difference's sampling error. */
void rx_finish_t_test(rx_comparison *pair, rx_sampling_error sampling, double confidence);

/* For each pair, the moments of the differences in loss between the rows, or else the groups, of
 * the first `folds` folds. */
rx_moments *rx_loss_differences(const rx_pairing *pairing, size_t folds);

void rx_test_mcnemar(const rx_pairing *pairing);
void rx_test_bootstrap(const rx_pairing *pairing);
void rx_test_ranking(const rx_pairing *pairing);
void rx_test_losses(const rx_pairing *pairing);
void rx_test_costs(const rx_pairing *pairing);
void rx_test_corrected(const rx_pairing *pairing);
/* After any of these: raises each p-value to the least that so few rows or groups can support. */
void rx_floor_p_values(const rx_pairing *pairing);

/* The exact two-sided p-value of `fewer` or fewer successes in `trials` fair ones. */
double rx_sign_test(double fewer, double trials);
/* Sets each `p_adjusted`; pairs without a p-value do not count. */
void rx_adjust_by_holm(rx_arena *scratch, rx_comparison *pairs, size_t count);

#endif
