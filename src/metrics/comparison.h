/* Paired tests between models that were scored on the same rows. */
#ifndef RX_METRICS_COMPARISON_H
#define RX_METRICS_COMPARISON_H

#include "metrics/evaluation.h"

typedef struct {
    size_t a, b; /* a < b, unless b is a comparator; the difference is a minus b */
    const rx_metric *metric;
    const char *test;
    double difference, low, high, statistic, p_value, p_adjusted;
    /* `p_value` raised to the least that so few rows or groups can support, and Holm's adjustment
     * of that. The verdict goes by these. */
    double p_floored, p_verdict;
} rx_comparison;

typedef struct {
    rx_comparison *items;
    size_t count;
} rx_comparisons;

/* Pair by pair. A pair has no row where a model is `in_sample` or lacks the metric, and a row has
 * only its difference where no test holds, as with fractional weights or an infinite loss. With
 * repeats the difference is the mean of the folds' differences. */
rx_comparisons rx_compare(rx_arena *arena, const rx_study *study,
                          const rx_scored_model *scored_models, const rx_evaluation *evaluations,
                          size_t models);

/* The same for the pairs with one model alone, which is `b` in each. Holm's method counts only
 * those. With RX_NONE it is rx_compare(). */
rx_comparisons rx_compare_with(rx_arena *arena, const rx_study *study,
                               const rx_scored_model *scored_models,
                               const rx_evaluation *evaluations, size_t models, size_t comparator);

/* The first of two models against the second by one metric, as a test that stands alone. What is
 * not known is NaN. */
rx_comparison rx_compare_two(rx_arena *scratch, const rx_study *study,
                             const rx_scored_model scored_models[2],
                             const rx_evaluation evaluations[2], const rx_metric *metric);

/* Whether some test holds for that metric in such a study. */
bool rx_has_paired_test(const rx_study *study, const rx_metric *metric);

/* In either order; NULL if the pair has no p-value for that metric. */
const rx_comparison *rx_comparison_of(rx_comparisons comparisons, size_t a, size_t b,
                                      const rx_metric *metric);

#endif
