/* Weighted means and moments that allow for undefined values. */
#ifndef RX_METRICS_MEASURES_MOMENTS_H
#define RX_METRICS_MEASURES_MOMENTS_H

#include <math.h>
#include <stddef.h>

/* The weighted sums of some values to the powers 0 to 4. */
typedef struct {
    double weight, sum, squares, cubes, fourths;
} rx_moments;

/* `weights` may be NULL. */
void rx_moments_add(rx_moments *moments, size_t count, const double *values, const double *weights);
void rx_moments_merge(rx_moments *into, rx_moments from);
/* A running mean that skips NaN, and is NaN until it has a value. Start from {0}. */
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

/* The count, mean and sample standard deviation of the values that are not NaN. */
typedef struct {
    size_t count;
    double mean, sd;
} rx_summary;

rx_summary rx_summarise(const double *values, size_t count);

#endif
