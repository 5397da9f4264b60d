/* The table of what the count metrics, the net benefit and the cost would have been at other
 * thresholds, and the same at the finer stops of the threshold explorer. */
#include "metrics/evaluate/evaluator.h"
#include "metrics/measures/costs.h"

#include <gsl/gsl_sort_double.h>
#include <string.h>

enum { STEPS = 100, MOST_THRESHOLDS = STEPS + RX_MOST_STOPS };
enum { RATES = 5, NET_BENEFIT = RATES, COST, TP, FN, FP, TN, COLUMNS };

/* The distinct finite percentiles of the first repeat's raw scores. */
static size_t score_percentiles(const rx_evaluator *self, double *thresholds) {
    rx_arena *arena = rx_arena_new(self->scratch);
    rx_fold_scores scored = rx_repeat_scores(self, 0);
    rx_truth truth = rx_pooled_truth(arena, &scored);
    rx_series scores = rx_pooled_series(arena, &scored, &truth, RX_RAW_SCORES, 0);
    rx_sorted_scores order = rx_sort_series(arena, scores);
    rx_quantiles(&order, scores, STEPS, thresholds);
    rx_arena_free(arena);
    size_t count = 0;
    for (size_t i = 0; i < STEPS - 1; i++)
        if (isfinite(thresholds[i]) && (count == 0 || thresholds[i] > thresholds[count - 1]))
            thresholds[count++] = thresholds[i];
    return count;
}

static void add_repeat(const rx_evaluator *self, size_t repeat, const double *thresholds,
                       size_t count, rx_mean (*means)[COLUMNS]) {
    static const char *const names[RATES] = {"accuracy", "precision", "recall", "specificity",
                                             "f1"};
    rx_fold_scores scored = rx_repeat_scores(self, repeat);
    bool probabilities = scored.scores->probability != NULL;
    rx_score_bin bins[MOST_THRESHOLDS + 1] = {0};
    for (size_t fold = 0; fold < scored.fold_count; fold++) {
        const rx_scores *scores = &scored.scores[fold];
        rx_add_to_bins(self->scratch,
                       rx_series_of(scored.outcome, &scored.folds[fold].truth, scores,
                                    probabilities ? scores->probability : scores->raw, 0),
                       thresholds, count, bins);
    }
    rx_counts counts[MOST_THRESHOLDS], running = {0};
    for (size_t at = 0; at < count; at++) {
        counts[at].tn = running.tn += bins[at].weight[0];
        counts[at].fn = running.fn += bins[at].weight[1];
        counts[count - 1 - at].fp = running.fp += bins[count - at].weight[0];
        counts[count - 1 - at].tp = running.tp += bins[count - at].weight[1];
    }
    for (size_t at = 0; at < count; at++) {
        rx_mean_add(&means[at][TP], counts[at].tp, 1);
        rx_mean_add(&means[at][FN], counts[at].fn, 1);
        rx_mean_add(&means[at][FP], counts[at].fp, 1);
        rx_mean_add(&means[at][TN], counts[at].tn, 1);
    }
    for (size_t column = 0; column < RATES; column++) {
        const rx_metric *metric = rx_metric_find(names[column]);
        for (size_t at = 0; at < count; at++)
            rx_mean_add(&means[at][column], rx_ratio_value(rx_class_ratio(metric, &counts[at], 1)),
                        1);
    }
    for (size_t at = 0; probabilities && at < count; at++) {
        rx_counts c = counts[at];
        double benefit = c.tp - c.fp * thresholds[at] / (1 - thresholds[at]);
        rx_mean_add(&means[at][NET_BENEFIT], benefit / (c.tp + c.fp + c.fn + c.tn), 1);
    }
    if (scored.outcome->has_costs) {
        const double *costs = rx_costs_at_thresholds(self->scratch, &scored, thresholds, count);
        for (size_t at = 0; at < count; at++)
            rx_mean_add(&means[at][COST], costs[at], 1);
    }
}

static rx_threshold_row row_of(double threshold, const rx_mean *means) {
    double own[COLUMNS];
    for (size_t column = 0; column < COLUMNS; column++)
        own[column] = rx_mean_value(means[column]);
    return (rx_threshold_row){threshold,        own[0],    own[1],  own[2],  own[3],  own[4],
                              own[NET_BENEFIT], own[COST], own[TP], own[FN], own[FP], own[TN]};
}

void rx_evaluate_thresholds(rx_evaluator *self) {
    double thresholds[STEPS - 1];
    size_t count = STEPS - 1;
    for (size_t i = 0; i < count; i++)
        thresholds[i] = rx_mirror_threshold(
            self->scored.scores,
            (double)(self->scored.scores->flags_below ? count - i : i + 1) / STEPS);
    if (!self->scored.scores->probability)
        count = score_percentiles(self, thresholds);

    /* One pass over the rows serves the table's thresholds and the stops together. */
    double stops[RX_MOST_STOPS + 1], all[MOST_THRESHOLDS];
    size_t stop_count = self->scored.scores->constant ? 0 : rx_place_stops(self, stops);
    size_t total = count + stop_count;
    memcpy(all, thresholds, count * sizeof *all);
    memcpy(all + count, stops, stop_count * sizeof *all);
    gsl_sort(all, 1, total);
    rx_mean(*means)[COLUMNS] = (void *)RX_NEW(self->scratch, rx_mean, total * COLUMNS);
    for (size_t repeat = 0; repeat < self->repeats; repeat++)
        add_repeat(self, repeat, all, total, means);

    rx_evaluation *out = self->evaluation;
    out->thresholds = RX_NEW(self->arena, rx_threshold_row, count);
    out->stops = RX_NEW(self->arena, rx_threshold_row, stop_count ? total : 0);
    /* The table's hundredths make good stops too, but its percentiles are long to read. */
    bool hundredths = stop_count && self->scored.scores->probability;
    for (size_t at = 0, next_stop = 0; at < total; at++) {
        if (at > 0 && all[at] == all[at - 1])
            continue;
        rx_threshold_row row = row_of(all[at], means[at]);
        if (out->threshold_count < count && all[at] == thresholds[out->threshold_count])
            out->thresholds[out->threshold_count++] = row;
        bool is_stop = next_stop < stop_count && all[at] == stops[next_stop];
        next_stop += is_stop;
        if (is_stop || hundredths)
            out->stops[out->stop_count++] = row;
    }
}
