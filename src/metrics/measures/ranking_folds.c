/* Prepares folds for ranking: numbers their groups, and pools folds that cannot be ranked alone. */
#include "metrics/measures/measures.h"

#include <string.h>

rx_fold_groups rx_fold_groups_of(rx_arena *arena, const rx_truth *truth, size_t classes) {
    if (!truth->groups)
        return (rx_fold_groups){0};
    double *ids = RX_NEW(arena, double, truth->rows);
    for (size_t row = 0; row < truth->rows; row++)
        ids[row] = truth->groups[row];
    rx_sorted_scores order = rx_sort_series(arena, (rx_series){truth, RX_NONE, ids, 1});
    uint32_t *of_row = RX_NEW(arena, uint32_t, truth->rows), count = 0;
    struct {
        uint32_t count, last; /* how many groups hold the class, and 1 + the latest of them */
    } *holders = rx_alloc(arena, classes, sizeof *holders);
    for (rx_tie tie = {0}; rx_next_tie(&order, &tie); count++)
        for (size_t at = tie.first; at < tie.end; at++) {
            size_t row = order.rows[at].row, label = truth->labels[row];
            of_row[row] = count;
            holders[label].count += holders[label].last != count + 1;
            holders[label].last = count + 1;
        }
    rx_mean inverse = {0};
    for (size_t k = 0; k < classes; k++)
        rx_mean_add(&inverse, rx_divide(1, holders[k].count), 1);
    rx_release_order(order);
    rx_release(ids);
    return (rx_fold_groups){of_row, count, 1 / rx_mean_value(inverse)};
}

double *rx_group_sums(rx_arena *arena, rx_fold_groups groups, const rx_truth *truth,
                      const double *values) {
    double *sums = RX_NEW(arena, double, groups.count);
    for (size_t row = 0; row < truth->rows; row++)
        sums[groups.of_row[row]] += rx_row_weight(truth, row) * values[row];
    return sums;
}

bool rx_folds_can_rank(const rx_fold_scores *scored) {
    for (size_t fold = 0; fold < scored->fold_count; fold++) {
        const rx_truth *truth = &scored->folds[fold].truth;
        for (size_t row = 1; row < truth->rows; row++)
            if (truth->labels[row] != truth->labels[0])
                return true;
    }
    return false;
}

rx_scores rx_pooled_ranking_scores(rx_arena *arena, const rx_fold_scores *scored,
                                   const rx_truth *pooled) {
    const rx_scores *first = scored->scores;
    rx_scores all = {pooled->rows, first->width, first->constant, .raw = first->raw};
    if (all.constant || scored->fold_count == 1)
        return all;
    double *raw = RX_NEW(arena, double, all.rows *all.width);
    for (size_t column = 0; column < all.width; column++) {
        rx_series series = rx_pooled_series(arena, scored, pooled, RX_RAW_SCORES, column);
        memcpy(raw + column * all.rows, series.values, all.rows * sizeof *raw);
        rx_release(series.values);
    }
    all.raw = raw;
    return all;
}
