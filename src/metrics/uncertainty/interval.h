/* Estimates, their spread, and the closed-form intervals. */
#ifndef RX_METRICS_UNCERTAINTY_INTERVAL_H
#define RX_METRICS_UNCERTAINTY_INTERVAL_H

#include <math.h>
#include <stddef.h>

typedef struct {
    double value, low, high;
} rx_estimate;

static inline rx_estimate rx_point_estimate(double value) {
    return (rx_estimate){value, NAN, NAN};
}

/* Of an estimate's sampling distribution. `df` is infinite where that is taken as normal. */
typedef struct {
    double variance, df, skew;
} rx_spread;

/* The two-sided quantile and p-value of Student's t. */
double rx_critical_value(double confidence, double df);
double rx_two_sided_p(double statistic, double df);

rx_estimate rx_wilson(double share, double trials, double critical);
rx_estimate rx_symmetric_interval(double value, rx_spread spread, double confidence);
rx_estimate rx_skewed_interval(double value, rx_spread spread, double confidence);
/* Cuts the limits to a range; absent ones stay absent. */
rx_estimate rx_within(rx_estimate estimate, double least, double most);

/* Weighted sums of the powers 0 to 3. */
typedef struct {
    double weight, sum, squares, cubes;
} rx_moments;

/* `weights` may be NULL. */
void rx_moments_add(rx_moments *moments, size_t count, const double *values, const double *weights);
void rx_moments_merge(rx_moments *into, rx_moments from);
/* Of the mean, where a weight counts copies. */
rx_spread rx_spread_of_mean(rx_moments moments);

/* A mean that passes over undefined values, and is undefined without any. */
typedef struct {
    double sum, weight;
} rx_mean;

static inline void rx_mean_add(rx_mean *mean, double value, double weight) {
    if (!isnan(value)) {
        mean->sum += weight * value;
        mean->weight += weight;
    }
}

static inline double rx_divide(double top, double bottom) {
    return bottom > 0 ? top / bottom : NAN;
}

static inline double rx_mean_value(rx_mean mean) {
    return rx_divide(mean.sum, mean.weight);
}

/* Of the values that are not NaN; `sd` divides by count - 1. */
typedef struct {
    size_t count;
    double mean, sd;
} rx_summary;

rx_summary rx_summarise(const double *values, size_t count);

#endif
