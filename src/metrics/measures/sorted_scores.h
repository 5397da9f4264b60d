/* Rows in the order of their scores, by a parallel radix sort. */
#ifndef RX_METRICS_MEASURES_SORTED_SCORES_H
#define RX_METRICS_MEASURES_SORTED_SCORES_H

#include "metrics/measures/held_out_rows.h"

typedef struct {
    uint64_t key; /* equal for equal scores */
    uint32_t row;
    uint32_t positive;
} rx_ranked_row;

/* From the highest score down; tied rows keep their order, and those with NaN are left out. */
typedef struct {
    rx_ranked_row *rows;
    size_t count;
    const double *weights;       /* by row; NULL: all 1 */
    double positives, negatives; /* their total weights */
} rx_order;

/* The truth needs no labels. Free it early by rx_release(order.rows). */
rx_order rx_sort_series(rx_arena *arena, rx_series series);
/* The same order under other weights. */
rx_order rx_reweighted(rx_order order, const double *weights);

double rx_score_at(const rx_order *order, size_t position);

/* A run of tied rows. Start from {0}. */
typedef struct {
    size_t first, end;
    double positives, negatives;
    double tp, fp; /* the weights at or above it */
} rx_tie;

static inline bool rx_next_tie(const rx_order *order, rx_tie *tie) {
    size_t at = tie->end;
    if (at == order->count)
        return false;
    double positives = 0, negatives = 0;
    uint64_t key = order->rows[at].key;
    do {
        const rx_ranked_row *row = &order->rows[at];
        double weight = order->weights ? order->weights[row->row] : 1;
        positives += weight * row->positive;
        negatives += weight * (1 - row->positive);
    } while (++at < order->count && order->rows[at].key == key);
    *tie = (rx_tie){tie->end, at, positives, negatives, tie->tp + positives, tie->fp + negatives};
    return true;
}

/* Writes parts - 1 rising cuts: the values of `series` at which each share of the weight is
 * reached. `order` must sort those values. */
void rx_quantiles(const rx_order *order, rx_series series, size_t parts, double *cuts);

#endif
