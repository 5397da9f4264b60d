/* Metrics that are the mean of a loss over rows, or a function of such a mean. */
#ifndef RX_METRICS_MEASURES_LOSSES_H
#define RX_METRICS_MEASURES_LOSSES_H

#include "metrics/measures/held_out_rows.h"

/* For RX_RMSE a row's loss is its squared error. For RX_R2 it is that, less `unexplained` times the
 * squared distance of its true value from `centre`. */
typedef struct {
    rx_statistic statistic;
    size_t class_index; /* RX_NONE: the positive class of two, or the form for many classes */
    double centre, unexplained;
} rx_row_loss;

static inline bool rx_is_row_loss(const rx_metric *metric) {
    return metric->statistic >= RX_LOG_LOSS && metric->statistic <= RX_R2;
}

/* Of at most RX_ROW_BLOCK rows of the first fold. */
void rx_row_losses(rx_row_loss loss, const rx_fold_scores *answers, size_t first, size_t count,
                   double *losses);
rx_moments rx_loss_moments(rx_arena *scratch, rx_row_loss loss, const rx_fold_scores *answers);

/* For each group that has rows, how far it pulls the mean loss, times the number of such groups:
 * values whose mean varies as the mean loss does when whole groups are drawn. */
double *rx_group_pulls(rx_arena *arena, rx_row_loss loss, const rx_fold_scores *answers,
                       size_t group_count, size_t *count);

/* The weighted mean and population variance of a regression's true values. */
typedef struct {
    double mean, variance;
} rx_target_spread;

rx_target_spread rx_target_spread_of(const rx_fold_scores *answers);

/* The metric that a mean loss stands for. */
double rx_loss_metric(rx_statistic statistic, const rx_fold_scores *answers, rx_moments losses);

#endif
