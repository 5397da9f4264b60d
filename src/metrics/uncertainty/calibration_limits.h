/* The intervals of the calibration slope, the calibration intercept and observed / expected. */
#ifndef RX_METRICS_UNCERTAINTY_CALIBRATION_LIMITS_H
#define RX_METRICS_UNCERTAINTY_CALIBRATION_LIMITS_H

#include "metrics/uncertainty/uncertainty.h"

/* `value` is the statistic's own, and has been computed from `data`. The variance is the sandwich
 * if there are groups. With `few_groups_correction`, the slope's allows for their leverage. */
rx_estimate rx_calibration_interval(rx_calibration_data *data, rx_statistic statistic, double value,
                                    size_t group_count, bool few_groups_correction,
                                    double confidence);

#endif
