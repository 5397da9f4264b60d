/* The methods behind intervals and tests: closed forms (interval.c) and the bootstrap of a
 * cross-tabulation (bootstrap.c). evaluate/ and compare/ apply them as the metric table says. */
#ifndef RX_METRICS_UNCERTAINTY_UNCERTAINTY_H
#define RX_METRICS_UNCERTAINTY_UNCERTAINTY_H

#include "base/random.h"
#include "metrics/measures/measures.h"

typedef struct {
    double value, low, high;
} rx_estimate;

static inline rx_estimate rx_point_estimate(double value) {
    return (rx_estimate){value, NAN, NAN};
}

/* Describes an estimate's sampling distribution. `df` is infinite where that is taken as normal. */
typedef struct {
    double variance, df, skew;
} rx_sampling_error;

/* The two-sided quantile and p-value of Student's t. */
double rx_critical_value(double confidence, double df);
double rx_two_sided_p(double statistic, double df);

rx_estimate rx_wilson(double share, double trials, double critical);
rx_estimate rx_symmetric_interval(double value, rx_sampling_error sampling, double confidence);
rx_estimate rx_skewed_interval(double value, rx_sampling_error sampling, double confidence);
/* Clamps the limits to a range; those that are NaN stay so. */
rx_estimate rx_within(rx_estimate estimate, double least, double most);

/* The sampling error of a mean, where a weight counts copies of a row. */
rx_sampling_error rx_error_of_mean(rx_moments moments);

/* Collects the folds' values of a ranking metric, for their mean and its error. Start from {0}. */
typedef struct {
    double folds, sum, bias, squares, groups;
    rx_moments between; /* of the folds' values, each with the weight 1 / its groups */
} rx_fold_mean;

/* `groups` is the fold's number of groups per class, or 0 to treat its rows as independent. */
void rx_fold_mean_add(rx_fold_mean *mean, rx_rank_value fold, double groups);
rx_sampling_error rx_fold_mean_error(const rx_fold_mean *mean);

/* Resamples the rows of a cross-tabulation, or its clusters, with replacement. Two tables of the
 * same groups get the same draws from the same key. */
typedef struct {
    rx_crosstab source, drawn;
    gsl_rng *random;
    double units; /* rows or clusters */
    uint32_t *times_drawn;
} rx_bootstrap;

rx_bootstrap rx_bootstrap_new(rx_arena *arena, rx_crosstab source, uint64_t key);
void rx_bootstrap_draw(rx_bootstrap *bootstrap);
/* How many resamples to take when `tables` tables of this size are resampled. */
size_t rx_bootstrap_size(size_t cells, size_t classes, size_t tables);
/* Gives the limits and no value, from the replicates that are not NaN. Reorders the replicates. */
rx_estimate rx_percentile_interval(double *replicates, size_t count, double confidence);

#endif
