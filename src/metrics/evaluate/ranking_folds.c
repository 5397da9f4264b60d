/* What ranking needs around one fold: its groups, pooling, and the mean over folds. */
#include "metrics/measures/ranking.h"

#include <string.h>

rx_fold_groups rx_fold_groups_of(rx_arena *arena, const rx_truth *truth, size_t classes) {
    if (!truth->groups)
        return (rx_fold_groups){0};
    double *ids = RX_NEW(arena, double, truth->rows);
    for (size_t row = 0; row < truth->rows; row++)
        ids[row] = truth->groups[row];
    rx_order order = rx_sort_series(arena, (rx_series){truth, RX_NONE, ids, 1});
    uint32_t *of_row = RX_NEW(arena, uint32_t, truth->rows), count = 0;
    struct {
        uint32_t count, last;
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
    rx_release(order.rows);
    rx_release(ids);
    return (rx_fold_groups){of_row, count, 1 / rx_mean_value(inverse)};
}

double *rx_group_sums(rx_arena *arena, rx_fold_groups groups, const rx_truth *truth,
                      const double *values) {
    double *sums = RX_NEW(arena, double, groups.count);
    for (size_t row = 0; row < truth->rows; row++)
        sums[groups.of_row[row]] += rx_weight_at(truth, row) * values[row];
    return sums;
}

bool rx_folds_can_rank(const rx_fold_scores *answers) {
    for (size_t fold = 0; fold < answers->fold_count; fold++) {
        const rx_truth *truth = &answers->folds[fold].truth;
        for (size_t row = 1; row < truth->rows; row++)
            if (truth->labels[row] != truth->labels[0])
                return true;
    }
    return false;
}

rx_scores rx_pooled_ranking_scores(rx_arena *arena, const rx_fold_scores *answers,
                                   const rx_truth *pooled) {
    const rx_scores *first = answers->scores;
    rx_scores all = {pooled->rows, first->width, first->constant, .raw = first->raw};
    if (all.constant || answers->fold_count == 1)
        return all;
    double *raw = RX_NEW(arena, double, all.rows *all.width);
    for (size_t run = 0; run < all.width; run++) {
        rx_series series = rx_pooled_series(arena, answers, pooled, RX_RAW_SCORES, run);
        memcpy(raw + run * all.rows, series.values, all.rows * sizeof *raw);
        rx_release(series.values);
    }
    all.raw = raw;
    return all;
}

void rx_fold_mean_add(rx_fold_mean *mean, rx_rank_value fold, double groups) {
    if (isnan(fold.value))
        return;
    mean->folds++;
    mean->sum += fold.value;
    mean->bias += fold.bias;
    mean->squares += groups > 0 ? fold.group_squares : fold.row_squares;
    mean->groups += groups;
    if (groups > 0)
        rx_moments_add(&mean->between, 1, &fold.value, &(double){1 / groups});
}

rx_spread rx_fold_mean_spread(const rx_fold_mean *mean) {
    double folds = mean->folds, groups = mean->groups;
    if (groups == 0)
        return (rx_spread){rx_divide(mean->squares, folds * folds), INFINITY, 0};
    /* Influences are centred within a fold, which hides what its groups have in common: all of
     * the variance, where a fold is one group. The folds' own scatter puts that back. */
    double centre = mean->sum / folds;
    const rx_moments *sums = &mean->between;
    double between = fmax(0, sums->squares - centre * (2 * sums->sum - centre * sums->weight));
    double variance = (mean->squares + between) / (folds * folds) * rx_divide(groups, groups - 1);
    return (rx_spread){variance, groups - 1, 0};
}
