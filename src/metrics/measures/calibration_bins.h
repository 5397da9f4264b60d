/* How well probabilities agree with what happened. */
#ifndef RX_METRICS_MEASURES_CALIBRATION_BINS_H
#define RX_METRICS_MEASURES_CALIBRATION_BINS_H

#include "metrics/measures/held_out_rows.h"

/* The rows whose values lie above one cut, and not above the next. */
typedef struct {
    double weight[2]; /* of negatives and of positives */
    double sum;       /* of weight times value */
} rx_stratum;

/* Adds the rows to cut_count + 1 strata; the cuts rise. */
void rx_stratify(rx_arena *scratch, rx_series series, const double *cuts, size_t cut_count,
                 rx_stratum *strata);

enum { RX_BINS = 10 };

/* Adds probabilities to RX_BINS bins of equal weight. Their `deciles` are found if NULL. */
void rx_bin_probabilities(rx_arena *scratch, rx_series probabilities, const double *deciles,
                          rx_stratum *bins);
double rx_calibration_error(const rx_stratum *bins);
double rx_calibration_kl(const rx_stratum *bins);

/* The logistic regression of the outcome on the log-odds. NaN where its likelihood has no maximum.
 */
typedef struct {
    double slope;
    double intercept; /* with the slope held at 1 */
} rx_recalibration;

rx_recalibration rx_recalibrate(rx_arena *scratch, rx_series log_odds);

#endif
