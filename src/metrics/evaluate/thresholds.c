/* The table of what the count metrics, the net benefit and the cost would have been at other
 * thresholds. */
#include "metrics/evaluate/evaluator.h"
#include "metrics/measures/costs.h"

enum { STEPS = 100, RATES = 5, NET_BENEFIT = RATES, COST, COLUMNS };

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
    rx_score_bin bins[STEPS] = {0};
    for (size_t fold = 0; fold < scored.fold_count; fold++) {
        const rx_scores *scores = &scored.scores[fold];
        rx_add_to_bins(self->scratch,
                       rx_series_of(scored.outcome, &scored.folds[fold].truth, scores,
                                    probabilities ? scores->probability : scores->raw, 0),
                       thresholds, count, bins);
    }
    rx_counts counts[STEPS], running = {0};
    for (size_t at = 0; at < count; at++) {
        counts[at].tn = running.tn += bins[at].weight[0];
        counts[at].fn = running.fn += bins[at].weight[1];
        counts[count - 1 - at].fp = running.fp += bins[count - at].weight[0];
        counts[count - 1 - at].tp = running.tp += bins[count - at].weight[1];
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

void rx_evaluate_thresholds(rx_evaluator *self) {
    double thresholds[STEPS - 1];
    size_t count = STEPS - 1;
    for (size_t i = 0; i < count; i++)
        thresholds[i] = rx_mirror_threshold(
            self->scored.scores,
            (double)(self->scored.scores->flags_below ? count - i : i + 1) / STEPS);
    if (!self->scored.scores->probability)
        count = score_percentiles(self, thresholds);

    rx_mean means[STEPS - 1][COLUMNS] = {0};
    for (size_t repeat = 0; repeat < self->repeats; repeat++)
        add_repeat(self, repeat, thresholds, count, means);
    rx_threshold_row *rows = RX_NEW(self->arena, rx_threshold_row, count);
    for (size_t at = 0; at < count; at++) {
        double own[COLUMNS];
        for (size_t column = 0; column < COLUMNS; column++)
            own[column] = rx_mean_value(means[at][column]);
        rows[at] = (rx_threshold_row){thresholds[at], own[0], own[1],           own[2],
                                      own[3],         own[4], own[NET_BENEFIT], own[COST]};
    }
    self->evaluation->thresholds = rows;
    self->evaluation->threshold_count = count;
}
