/* Small-sample limits and p-values for a mean cost, and for the difference of two. */
#ifndef RX_METRICS_UNCERTAINTY_COST_LIMITS_H
#define RX_METRICS_UNCERTAINTY_COST_LIMITS_H

#include "metrics/uncertainty/uncertainty.h"

/* What half of each class's costliest error would add to a mean cost's variance and third moment.
 */
typedef struct {
    double variance, third;
    double evenness;   /* the mean cost of an error over the largest, in the class that has that */
    double least_cost; /* of any answer on any row */
} rx_cost_stakes;

rx_cost_stakes rx_cost_stakes_of(const rx_fold_scores *scored);

/* `sampling` is that of the mean of the rows' costs. */
rx_estimate rx_cost_interval(double cost, rx_sampling_error sampling, rx_cost_stakes stakes,
                             double confidence);

typedef struct {
    rx_estimate difference;
    double statistic, p_value;
} rx_cost_test;

/* `sampling` is that of the mean of the rows' differences in cost. */
rx_cost_test rx_test_cost_difference(double difference, rx_sampling_error sampling,
                                     rx_cost_stakes stakes, double confidence);

#endif
