/* Held-out rows in the order of their scores, with the classes' totals and the quantiles. */
#include "metrics/measures/sorted_scores.h"

#include "base/parallel.h"

#include <math.h>

enum { WORD = 64 };

static void gather_marks(void *context, rx_piece piece) {
    const rx_sorted_scores *order = context;
    for (size_t first = piece.first; first < piece.end; first += WORD) {
        uint64_t word = 0;
        for (size_t at = rx_min(piece.end, first + WORD); at-- > first;) {
            rx_prefetch_far_ahead(&order->rows[at]);
            word = 2 * word + order->rows[at].marked;
        }
        order->marks[first / WORD] = word;
    }
}

rx_sorted_scores rx_sort_series(rx_arena *arena, rx_series series) {
    const rx_truth *truth = series.truth;
    rx_sort_input input = {series.values, series.step, truth->rows, truth->labels, series.positive};
    rx_sorted_scores order = {.rows = RX_NEW(arena, rx_sorted_row, truth->rows),
                              .marks = RX_NEW(arena, uint64_t, truth->rows / WORD + 1)};
    order.count = rx_radix_sort(arena, input, order.rows);
    rx_parallel_pieces(order.count, gather_marks, &order);
    return rx_reweighted(order, series.truth->weights);
}

void rx_release_order(rx_sorted_scores order) {
    rx_release(order.rows);
    rx_release(order.marks);
}

size_t rx_next_positive(const rx_sorted_scores *order, size_t first) {
    for (size_t at = first; at < order->count; at += WORD - at % WORD) {
        uint64_t later = order->marks[at / WORD] >> at % WORD;
        if (later)
            return at + (size_t)__builtin_ctzll(later);
    }
    return order->count;
}

size_t rx_count_positives(const rx_sorted_scores *order, size_t first, size_t end) {
    size_t count = 0;
    for (size_t at = first; at < end; at += WORD - at % WORD) {
        uint64_t later = order->marks[at / WORD] >> at % WORD;
        if (end - at < WORD)
            later &= (UINT64_C(1) << (end - at)) - 1;
        count += (size_t)__builtin_popcountll(later);
    }
    return count;
}

rx_sorted_scores rx_reweighted(rx_sorted_scores order, const double *weights) {
    order.weights = weights;
    rx_tie tie = {0};
    if (weights) {
        /* They are summed in the order in which the curves sum them, so rates end at exactly 1. */
        while (rx_next_tie(&order, &tie))
            continue;
    } else {
        size_t positives = rx_count_positives(&order, 0, order.count);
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
