/* The methods behind intervals and tests: closed forms (interval.c), and the bootstrap and the
 * jackknife of a cross-tabulation (bootstrap.c, jackknife.c). evaluate/ and compare/ apply them as
 * the metric table says. */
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
/* Carries a share's margin of error to the log-odds, which keeps its limits between 0 and 1. */
rx_estimate rx_logit_interval(double share, double margin);
rx_estimate rx_skewed_interval(double value, rx_sampling_error sampling, double confidence);
/* Clamps the limits to a range; those that are NaN stay so. */
rx_estimate rx_within(rx_estimate estimate, double least, double most);

/* The sampling error of a mean, where a weight counts copies of a row. */
rx_sampling_error rx_error_of_mean(rx_moments moments);

/* Collects the folds' values of a ranking metric, for their mean and its error. Start from {0}. */
typedef struct {
    double folds, sum, bias, squares, groups, row_fourths;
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
    bool bayesian;
} rx_bootstrap;

rx_bootstrap rx_bootstrap_new(rx_arena *arena, rx_crosstab source, uint64_t key);
/* For independent rows of two classes: a bootstrap that can also draw cells that hold no row. */
rx_bootstrap rx_bayesian_bootstrap_new(rx_arena *arena, rx_crosstab source, uint64_t key);
void rx_bootstrap_draw(rx_bootstrap *bootstrap);
/* How many resamples to take when `tables` tables of this size are resampled. */
size_t rx_bootstrap_size(size_t cells, size_t classes, size_t tables);
/* Gives the limits and no value, from the replicates that are not NaN. Reorders the replicates. */
rx_estimate rx_percentile_interval(double *replicates, size_t count, double confidence);

/* The number of layers that hold rows, which in a table by groups are its clusters. */
size_t rx_clusters_of(const rx_crosstab *table);

/* Each of `clusters` calls of rx_jackknife_next() leaves another cluster out of `rest`, and scales
 * the others up so that they stand for all. */
typedef struct {
    rx_crosstab source;
    rx_confusion all, rest;
    size_t clusters, next_cell;
} rx_jackknife;

rx_jackknife rx_jackknife_new(rx_arena *arena, rx_crosstab source, size_t classes);
void rx_jackknife_next(rx_jackknife *jackknife);

static inline double rx_jackknife_scale(const rx_jackknife *jackknife) {
    return rx_divide((double)jackknife->clusters, (double)jackknife->clusters - 1);
}

/* From a statistic's values without each cluster; those that are NaN are passed over. */
rx_sampling_error rx_jackknife_error(double value, const double *replicates, size_t count);

#endif
