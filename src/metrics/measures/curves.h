/* ROC and precision-recall curves. */
#ifndef RX_METRICS_MEASURES_CURVES_H
#define RX_METRICS_MEASURES_CURVES_H

#include "metrics/measures/sorted_scores.h"

/* Sets the points alone. */
void rx_trace_curve(rx_arena *arena, const rx_order *order, rx_curve *curve);

/* Sets `mean_roc` and `mean_pr` from the curves. The ROC's band is that of so many independent
 * positives and negatives; NaN gives none. */
void rx_average_curves(rx_arena *arena, rx_evaluation *evaluation, double positives,
                       double negatives, double confidence);

#endif
