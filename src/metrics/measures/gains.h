/* Gains: what the rows with the highest scores hold, for each hundredth of the rows. */
#ifndef RX_METRICS_MEASURES_GAINS_H
#define RX_METRICS_MEASURES_GAINS_H

#include "metrics/measures/sorted_scores.h"

enum { RX_GAIN_STEPS = 100 };

/* Weighted sums over the top rows. */
typedef struct {
    double rows, positives;
    double saved; /* how much less they cost when flagged than when passed; 0 without costs */
} rx_gain;

/* Element i is the top i + 1 hundredths of the rows' weight, so the last is all rows. Where a share
 * ends inside a row or a tie, it takes that in proportion. `order` sorts the rows of `truth`. */
const rx_gain *rx_gains(rx_arena *arena, const rx_truth *truth, const rx_sorted_scores *order);

static inline rx_gain rx_gain_plus(rx_gain sum, double factor, rx_gain part) {
    return (rx_gain){sum.rows + factor * part.rows, sum.positives + factor * part.positives,
                     sum.saved + factor * part.saved};
}

#endif
