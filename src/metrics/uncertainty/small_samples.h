/* Corrections that keep intervals and tests at their level when few rows carry the variance. */
#ifndef RX_METRICS_UNCERTAINTY_SMALL_SAMPLES_H
#define RX_METRICS_UNCERTAINTY_SMALL_SAMPLES_H

#include "metrics/uncertainty/uncertainty.h"

/* rx_error_of_mean() and rx_fold_mean_error(), which unless `classic` get Satterthwaite's degrees
 * of freedom. Those are few where a few rows make up most of the variance. */
rx_sampling_error rx_error_of_loss(rx_moments moments, bool classic);
rx_sampling_error rx_error_of_auc(const rx_fold_mean *mean, bool classic);

/* Limits on the logit scale. `units` counts the independent rows or groups of the rarest class,
 * which decide the limits of an AUC of 0 or 1. */
rx_estimate rx_auc_interval(double auc, rx_sampling_error sampling, double units,
                            double confidence);

#endif
