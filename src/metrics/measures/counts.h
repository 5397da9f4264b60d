/* Confusion cells, the metrics that they give, and their bootstrap. */
#ifndef RX_METRICS_MEASURES_COUNTS_H
#define RX_METRICS_MEASURES_COUNTS_H

#include "base/random.h"
#include "metrics/measures/held_out_rows.h"

typedef struct {
    rx_label actual, predicted;
    rx_label other; /* a rival's prediction, or a bundle of groups, or 0 */
    double weight;
} rx_cell;

/* The cells that hold rows, in the order of `other`, `actual` and `predicted`. */
typedef struct {
    rx_cell *cells;
    size_t count;
    bool by_group;
} rx_tally;

/* `rival` has a second model's scores for the same folds, or is NULL. */
rx_tally rx_tally_rows(rx_arena *arena, const rx_fold_scores *answers, const rx_scores *rival);
/* Each group is a bundle of its own, unless there are so many that they must share. */
rx_tally rx_tally_groups(rx_arena *arena, const rx_fold_scores *answers, size_t group_count);

rx_confusion rx_confusion_new(rx_arena *arena, size_t classes);
/* From the cells' own predictions, or else the rival's. */
void rx_confusion_fill(rx_confusion *confusion, const rx_tally *tally, bool of_rival);

/* `class_index` RX_NONE gives the positive class of two, or the form for many classes. */
rx_ratio rx_count_ratio(const rx_metric *metric, const rx_outcome *outcome,
                        const rx_confusion *confusion, size_t class_index, double beta);

/* Draws as many rows, or bundles of groups, as a tally has, with replacement. Two tallies of the
 * same groups get the same draws from one key. */
typedef struct {
    rx_tally source, drawn;
    gsl_rng *random;
    double units; /* rows or bundles */
    uint32_t *times_drawn;
} rx_bootstrap;

rx_bootstrap rx_bootstrap_new(rx_arena *arena, rx_tally source, uint64_t key);
void rx_bootstrap_draw(rx_bootstrap *bootstrap);
/* How many resamples to take of `tallies` tallies of this size. */
size_t rx_bootstrap_size(size_t cells, size_t classes, size_t tallies);
/* The limits alone, from the replicates that are not NaN. Reorders them. */
rx_estimate rx_percentile_interval(double *replicates, size_t count, double confidence);

#endif
