/* Tests whether a classifier does differently in one level of a column than in all other rows. */
#ifndef RX_METRICS_LEVEL_GAPS_H
#define RX_METRICS_LEVEL_GAPS_H

#include "metrics/evaluation.h"

enum { RX_GAP_RECALL, RX_GAP_SPECIFICITY, RX_GAP_AUC, RX_GAP_METRICS };

/* One metric in a level and in the other rows, with the sampling error of their difference. With
 * many classes it is the mean over those classes for which both sides have a value. */
typedef struct {
    double inside, outside;
    double variance, df;
} rx_level_gap;

/* Compares each level with the rest in the held-out rows of one repeat, which are pooled in `truth`
 * and `scores`. Returns RX_GAP_METRICS gaps for each level, which are NaN where undefined. */
rx_level_gap *rx_level_gaps(rx_arena *arena, const rx_study *study, const rx_truth *truth,
                            const rx_scores *scores, const uint16_t *level_of_row,
                            size_t level_count);

static inline double rx_gap_p_value(rx_level_gap gap) {
    return rx_two_sided_p((gap.inside - gap.outside) / sqrt(gap.variance), gap.df);
}

#endif
