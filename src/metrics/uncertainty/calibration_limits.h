/* The intervals of the calibration slope, the calibration intercept and observed / expected. */
#ifndef RX_METRICS_UNCERTAINTY_CALIBRATION_LIMITS_H
#define RX_METRICS_UNCERTAINTY_CALIBRATION_LIMITS_H

#include "metrics/uncertainty/uncertainty.h"

/* `value` is the statistic's own, and has been computed from `data`. The variance is the sandwich
 * if there are groups. With `few_groups_correction`, the slope's allows for their leverage. */
rx_estimate rx_calibration_interval(rx_calibration_data *data, rx_statistic statistic, double value,
                                    size_t group_count, bool few_groups_correction,
                                    double confidence);

/* A `count` of 0 means independent rows. */
typedef struct {
    size_t count;  /* of groups */
    bool are_rows; /* each row is a group of its own */
} rx_sampled_units;

/* The smooth curve's observed share at each probability; NaN outside the rows' range, or if there
 * is no curve. A `confidence` of NaN asks for no limits. */
void rx_read_calibration_curve(rx_calibration_data *data, const double *probabilities, size_t count,
                               rx_sampled_units groups, double confidence, rx_estimate *observed);

#endif
