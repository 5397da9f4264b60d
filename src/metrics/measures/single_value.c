/* The value of one metric on one set of scores, for tuning and for the library's callers. */
#include "metrics/measures/measures.h"

static double value_of(rx_arena *arena, const rx_metric *metric, const rx_fold_scores *scored,
                       double beta) {
    const rx_outcome *outcome = scored->outcome;
    const rx_truth *truth = &scored->folds->truth;
    if (metric->family == RX_FROM_COUNTS) {
        rx_crosstab table = rx_cross_tabulate(arena, scored, NULL, 0);
        rx_confusion confusion = rx_confusion_new(arena, outcome->classes);
        rx_confusion_fill(&confusion, &table, false);
        return rx_ratio_value(rx_count_ratio(metric, outcome, &confusion, RX_NONE, beta));
    }
    if (metric->family == RX_FROM_RANKING) {
        rx_ranking_task task = {arena, outcome, truth, scored->scores,
                                .statistics = 1U << metric->statistic};
        return rx_rank(&task).overall[metric->statistic].value;
    }
    if (metric->of_rows) {
        rx_row_loss loss = {metric, .class_index = RX_NONE};
        return rx_loss_metric(metric, scored, rx_loss_moments(arena, loss, scored));
    }
    rx_mean mean = {0};
    for (size_t column = 0; column < rx_score_columns(outcome); column++) {
        rx_calibration_data data = {arena, scored, *truth, .column = column};
        rx_mean_add(&mean, metric->of_calibration(&data), 1);
    }
    return rx_mean_value(mean);
}

double rx_metric_value(rx_arena *scratch, const rx_metric *metric, const rx_outcome *outcome,
                       const rx_truth *truth, const rx_scores *scores, double beta) {
    if (!rx_metric_applies(metric, outcome) ||
        (metric->needs_probabilities && !scores->probability))
        return NAN;
    rx_held_out fold = {.truth = *truth};
    rx_arena *arena = rx_arena_new(scratch);
    double value = value_of(arena, metric, &(rx_fold_scores){outcome, &fold, scores, 1}, beta);
    rx_arena_free(arena);
    return value;
}
