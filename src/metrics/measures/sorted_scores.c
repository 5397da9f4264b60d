/* Held-out rows in the order of their scores, with the classes' totals and the quantiles. */
#include "metrics/measures/sorted_scores.h"

#include <math.h>

rx_sorted_scores rx_sort_series(rx_arena *arena, rx_series series) {
    const rx_truth *truth = series.truth;
    rx_sort_input input = {series.values, series.step, truth->rows, truth->labels, series.positive};
    rx_sorted_scores order = {.rows = RX_NEW(arena, rx_sorted_row, truth->rows)};
    order.count = rx_radix_sort(arena, input, order.rows);
    return rx_reweighted(order, series.truth->weights);
}

rx_sorted_scores rx_reweighted(rx_sorted_scores order, const double *weights) {
    order.weights = weights;
    rx_tie tie = {0};
    if (weights) { /* Summed in the order in which the curves sum them, so that rates end at
                      exactly 1. */
        while (rx_next_tie(&order, &tie))
            continue;
    } else {
        size_t positives = 0;
        for (size_t at = 0; at < order.count; at++)
            positives += order.rows[at].marked;
        tie = (rx_tie){.tp = (double)positives, .fp = (double)(order.count - positives)};
    }
    order.positives = tie.tp;
    order.negatives = tie.fp;
    return order;
}

void rx_quantiles(const rx_sorted_scores *order, rx_series series, size_t parts,
                  double *quantiles) {
    double total = order->positives + order->negatives, below = 0;
    size_t at = order->count;
    for (size_t part = 1; part < parts; part++) {
        double wanted = total * (double)part / (double)parts;
        if (order->weights) {
            /* A share that is reached but for rounding counts as reached. */
            while (at > 0 && below < wanted * (1 - 1e-12))
                below += order->weights[order->rows[--at].row];
        } else {
            at = order->count - (size_t)ceil(wanted);
        }
        quantiles[part - 1] =
            at < order->count ? series.values[order->rows[at].row * series.step] : NAN;
    }
}
