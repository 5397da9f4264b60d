/* Held-out rows in the order of their scores, and a walk over their ties. */
#ifndef RX_METRICS_MEASURES_SORTED_SCORES_H
#define RX_METRICS_MEASURES_SORTED_SCORES_H

#include "metrics/measures/held_out_rows.h"
#include "numeric/radix_sort.h"

/* From the highest score down; tied rows keep their order, and those with NaN are left out. */
typedef struct {
    rx_sorted_row *rows; /* the positive ones are `marked` */
    size_t count;
    /* The same marks as bits, 64 to a word, so that a walk need not read the rows that it skips. */
    uint64_t *marks;
    const double *weights;       /* by row; NULL: all 1 */
    double positives, negatives; /* their total weights */
} rx_sorted_scores;

/* The truth needs no labels. */
rx_sorted_scores rx_sort_series(rx_arena *arena, rx_series series);
/* Frees an order before its arena does. */
void rx_release_order(rx_sorted_scores order);
/* The same order under other weights. */
rx_sorted_scores rx_reweighted(rx_sorted_scores order, const double *weights);

static inline double rx_score_at(const rx_sorted_scores *order, size_t position) {
    return rx_sorted_value(order->rows[position]);
}

/* The first position from `first` on that holds a positive row, or else `count`. */
size_t rx_next_positive(const rx_sorted_scores *order, size_t first);
/* How many positive rows lie from `first` to before `end`. */
size_t rx_count_positives(const rx_sorted_scores *order, size_t first, size_t end);

/* The rows that share one score. Start from {0}, and call rx_next_tie() until it is false. */
typedef struct {
    size_t first, end;
    double positives, negatives;
    double tp, fp; /* the weights at or above it */
} rx_tie;

static inline bool rx_next_tie(const rx_sorted_scores *order, rx_tie *tie) {
    size_t at = tie->end;
    if (at == order->count)
        return false;
    double positives = 0, negatives = 0;
    uint64_t key = order->rows[at].key;
    do {
        const rx_sorted_row *row = &order->rows[at];
        double weight = order->weights ? order->weights[row->row] : 1;
        positives += weight * row->marked;
        negatives += weight * (1 - row->marked);
    } while (++at < order->count && order->rows[at].key == key);
    *tie = (rx_tie){tie->end, at, positives, negatives, tie->tp + positives, tie->fp + negatives};
    return true;
}

/* Writes the parts - 1 weighted quantiles of `series`, in rising order. `order` must sort it. */
void rx_quantiles(const rx_sorted_scores *order, rx_series series, size_t parts, double *quantiles);

#endif
