/* The cost of a model's decisions: row by row, and as its threshold moves. */
#include "metrics/measures/costs.h"

static double saving_of(const rx_truth *truth, size_t row) {
    return truth->costs[row].if_flagged[0] - truth->costs[row].if_flagged[1];
}

void rx_decision_costs(rx_row_block rows, double *losses) {
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rows.first + i;
        bool flagged = rows.scores->predicted[rx_scores_at(rows.scores, 0, row)] == rows.positive;
        losses[i] = rows.truth->costs[row].if_flagged[flagged];
    }
}

double rx_saved_by_flagging(const rx_truth *truth, const rx_sorted_scores *order,
                            const rx_tie *tie) {
    double saved = 0;
    for (size_t at = tie->first; at < tie->end; at++)
        saved += rx_row_weight(truth, order->rows[at].row) * saving_of(truth, order->rows[at].row);
    return saved;
}

static size_t thresholds_below(double score, const double *thresholds, size_t count) {
    size_t below = 0;
    for (size_t open = count + 1; open > 1; open -= open / 2)
        below += score > thresholds[below + open / 2 - 1] ? open / 2 : 0;
    return below;
}

const double *rx_costs_at_thresholds(rx_arena *arena, const rx_fold_scores *scored,
                                     const double *thresholds, size_t count) {
    rx_row_cost *bins = RX_NEW(arena, rx_row_cost, count + 1);
    double rows = 0;
    for (size_t fold = 0; fold < scored->fold_count; fold++) {
        const rx_truth *truth = &scored->folds[fold].truth;
        const rx_scores *scores = &scored->scores[fold];
        const double *values = scores->probability ? scores->probability : scores->raw;
        for (size_t row = 0; row < truth->rows; row++) {
            size_t bin = thresholds_below(values[rx_scores_at(scores, 0, row)], thresholds, count);
            double weight = rx_row_weight(truth, row);
            for (size_t flagged = 0; flagged < 2; flagged++)
                bins[bin].if_flagged[flagged] += weight * truth->costs[row].if_flagged[flagged];
            rows += weight;
        }
    }
    double *costs = RX_NEW(arena, double, count);
    for (size_t at = 0; at < count; at++) {
        for (size_t bin = 0; bin <= count; bin++)
            costs[at] += bins[bin].if_flagged[bin > at];
        costs[at] /= rows;
    }
    return costs;
}
