/* Learns a decision threshold by trying every one between neighbouring scores. */
#include "metrics/threshold.h"
#include "metrics/measures/costs.h"

/* Utilities this close count as equal, so that rounding cannot decide between thresholds. */
static const double ROUNDING = 1e-12;

/* How well a threshold serves the rule, on a scale of about 1; NaN where that is undefined. One
 * that meets a target has a utility of at least 1, and any other has less. */
static double utility(const rx_threshold_rule *rule, const rx_metric *metric, const rx_counts *c) {
    double flagged = (c->tp + c->fp) / (c->tp + c->fp + c->fn + c->tn);
    if (rule->kind == RX_THRESHOLD_TOP)
        return flagged <= rule->value + ROUNDING ? 1 + flagged : 0;
    if (!metric) {
        double worst = rule->cost_fp * (c->fp + c->tn) + rule->cost_fn * (c->tp + c->fn);
        return -rx_divide(rule->cost_fp * c->fp + rule->cost_fn * c->fn, worst);
    }
    double value = rx_ratio_value(rx_class_ratio(metric, c, 1));
    if (isnan(value) && c->fp + c->fn == 0) /* rows of one class, and no error on them */
        return 1;
    if (rule->kind == RX_THRESHOLD_RECALL && value >= rule->value - ROUNDING)
        return 1;
    if (rule->kind == RX_THRESHOLD_PRECISION && value >= rule->value - ROUNDING)
        return 1 + c->tp / (c->tp + c->fn);
    if (rule->kind == RX_THRESHOLD_SPECIFICITY && value >= rule->value - ROUNDING)
        return 1 + flagged;
    return value;
}

static const rx_metric *metric_of(rx_threshold_kind kind) {
    static const char *const names[RX_THRESHOLD_TOP + 1] = {
        [RX_THRESHOLD_F1] = "f1",
        [RX_THRESHOLD_YOUDEN] = "youden_j",
        [RX_THRESHOLD_MCC] = "mcc",
        [RX_THRESHOLD_RECALL] = "recall",
        [RX_THRESHOLD_PRECISION] = "precision",
        [RX_THRESHOLD_SPECIFICITY] = "specificity",
    };
    return names[kind] ? rx_metric_find(names[kind]) : NULL;
}

/* The finite threshold that leaves the first `above` rows of the order above it. */
static double threshold_after(const rx_sorted_scores *order, size_t above, bool probabilities) {
    double upper = above > 0 ? rx_score_at(order, above - 1) : INFINITY;
    double lower = above < order->count ? rx_score_at(order, above) : -INFINITY;
    if (isfinite(upper) && isfinite(lower)) {
        double middle = upper / 2 + lower / 2;
        return middle < upper ? middle : lower;
    }
    if (probabilities) /* only a negative threshold flags a probability of 0 */
        return above == 0 ? 1 : upper > 0 ? 0 : -ROUNDING;
    if (isfinite(upper))
        return upper - fmax(1, fabs(upper) * ROUNDING);
    return isfinite(lower) ? lower + fmax(1, fabs(lower) * ROUNDING) : 0;
}

rx_chosen_threshold rx_choose_threshold(rx_arena *scratch, rx_threshold_rule rule,
                                        const rx_outcome *outcome, const rx_truth *truth,
                                        const rx_scores *scores) {
    bool probabilities = scores->probability != NULL;
    if (!rx_threshold_is_learned(rule)) {
        double usual = probabilities ? 0.5 : 0;
        return (rx_chosen_threshold){rule.kind == RX_THRESHOLD_FIXED ? rule.value : usual, false,
                                     NAN};
    }
    const rx_metric *metric = metric_of(rule.kind);
    const double *values = probabilities ? scores->probability : scores->raw;
    rx_sorted_scores order =
        rx_sort_series(scratch, rx_series_of(outcome, truth, scores, values, 0));

    rx_counts chosen = {0, 0, order.positives, order.negatives};
    double best = -INFINITY;
    size_t above = 0;
    rx_tie tie = {0};
    double saved = 0; /* by flagging the rows so far */
    do {
        rx_counts counts = {tie.tp, tie.fp, order.positives - tie.tp, order.negatives - tie.fp};
        if (rule.kind == RX_THRESHOLD_ROW_COSTS)
            saved += rx_saved_by_flagging(truth, &order, &tie);
        double own = rule.kind == RX_THRESHOLD_ROW_COSTS ? saved : utility(&rule, metric, &counts);
        if (own > best + ROUNDING * fabs(own)) {
            best = own;
            chosen = counts;
            above = tie.end;
        }
    } while (rx_next_tie(&order, &tie));

    rx_chosen_threshold found = {threshold_after(&order, above, probabilities), false, NAN};
    if (metric) {
        bool has_target = rule.kind == RX_THRESHOLD_RECALL || rule.kind == RX_THRESHOLD_PRECISION;
        found.reached = rx_ratio_value(rx_class_ratio(metric, &chosen, 1));
        found.unreachable = has_target && best < 1;
    }
    if (rule.kind == RX_THRESHOLD_TOP || rule.kind == RX_THRESHOLD_SPECIFICITY)
        found.unreachable = above == 0 && order.positives > 0;
    rx_release_order(order);
    return found;
}
