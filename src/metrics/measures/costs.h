/* What a model's decisions cost, for rows whose truth has costs. */
#ifndef RX_METRICS_MEASURES_COSTS_H
#define RX_METRICS_MEASURES_COSTS_H

#include "metrics/measures/measures.h"

/* The loss of the metric `cost`. */
void rx_decision_costs(rx_row_block rows, double *losses);

/* How much less the tie's rows cost when they are flagged than when they are passed. */
double rx_saved_by_flagging(const rx_truth *truth, const rx_sorted_scores *order,
                            const rx_tie *tie);

/* The mean cost at each of some rising thresholds on the probabilities, or else the raw scores. */
const double *rx_costs_at_thresholds(rx_arena *arena, const rx_fold_scores *scored,
                                     const double *thresholds, size_t count);

#endif
