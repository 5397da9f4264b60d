/* One metric alone, for tuning. */
#include "metrics/measures/calibration_bins.h"
#include "metrics/measures/counts.h"
#include "metrics/measures/losses.h"
#include "metrics/measures/ranking.h"

static double count_value(rx_arena *arena, const rx_metric *metric, const rx_fold_scores *answers,
                          double beta) {
    rx_tally tally = rx_tally_rows(arena, answers, NULL);
    rx_confusion confusion = rx_confusion_new(arena, answers->outcome->classes);
    rx_confusion_fill(&confusion, &tally, false);
    rx_ratio ratio = rx_count_ratio(metric, answers->outcome, &confusion, RX_NONE, beta);
    return rx_divide(ratio.top, ratio.bottom);
}

static double calibration_value(rx_arena *arena, rx_statistic statistic,
                                const rx_fold_scores *answers, size_t run) {
    const rx_truth *truth = &answers->folds->truth;
    if (statistic == RX_CALIBRATION_SLOPE || statistic == RX_CALIBRATION_INTERCEPT) {
        rx_recalibration line =
            rx_recalibrate(arena, rx_pooled_series(arena, answers, truth, RX_LOG_ODDS, run));
        return statistic == RX_CALIBRATION_SLOPE ? line.slope : line.intercept;
    }
    rx_stratum bins[RX_BINS] = {0};
    rx_bin_probabilities(arena, rx_pooled_series(arena, answers, truth, RX_PROBABILITIES, run),
                         NULL, bins);
    return statistic == RX_CALIBRATION_KL ? rx_calibration_kl(bins) : rx_calibration_error(bins);
}

static double value_of(rx_arena *arena, const rx_metric *metric, const rx_fold_scores *answers,
                       double beta) {
    rx_statistic statistic = metric->statistic;
    if (metric->family == RX_FROM_COUNTS)
        return count_value(arena, metric, answers, beta);
    if (metric->family == RX_FROM_RANKING) {
        rx_ranking_task task = {arena, answers->outcome, &answers->folds->truth, answers->scores,
                                .statistics = 1U << statistic};
        return rx_rank(&task).overall[statistic].value;
    }
    if (rx_is_row_loss(metric)) {
        rx_row_loss loss = {.statistic = statistic, .class_index = RX_NONE};
        return rx_loss_metric(statistic, answers, rx_loss_moments(arena, loss, answers));
    }
    rx_mean mean = {0};
    for (size_t run = 0; run < rx_run_count(answers->outcome); run++)
        rx_mean_add(&mean, calibration_value(arena, statistic, answers, run), 1);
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
