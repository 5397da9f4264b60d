/* Closed-form intervals, and the sampling errors of means over rows and over folds. */
#include "metrics/uncertainty/uncertainty.h"

#include <gsl/gsl_cdf.h>

/* Beyond this Student's t is the normal distribution to all printed digits. */
static const double NORMAL_DF = 1e12;

double rx_critical_value(double confidence, double df) {
    double tail = (1 - confidence) / 2;
    if (!(df >= 1))
        return NAN;
    return df > NORMAL_DF ? gsl_cdf_ugaussian_Qinv(tail) : gsl_cdf_tdist_Qinv(tail, df);
}

double rx_two_sided_p(double statistic, double df) {
    double size = fabs(statistic);
    if (isnan(size) || !(df >= 1))
        return NAN;
    if (isinf(size))
        return 0;
    return 2 * (df > NORMAL_DF ? gsl_cdf_ugaussian_Q(size) : gsl_cdf_tdist_Q(size, df));
}

rx_estimate rx_wilson(double share, double trials, double critical) {
    double shrinkage = critical * critical / trials;
    double centre = (share + shrinkage / 2) / (1 + shrinkage);
    double half =
        sqrt(shrinkage * share * (1 - share) + shrinkage * shrinkage / 4) / (1 + shrinkage);
    if (isnan(half))
        return rx_point_estimate(share);
    return (rx_estimate){share, share == 0 ? 0 : centre - half, share == 1 ? 1 : centre + half};
}

rx_estimate rx_symmetric_interval(double value, rx_sampling_error sampling, double confidence) {
    double half = rx_critical_value(confidence, sampling.df) * sqrt(sampling.variance);
    return (rx_estimate){value, value - half, value + half};
}

rx_estimate rx_logit_interval(double share, double margin) {
    double half = margin / (share * (1 - share));
    return (rx_estimate){share, share / (share + (1 - share) * exp(half)),
                         share / (share + (1 - share) * exp(-half))};
}

/* Hall (1992) shows that t + a t² + a² t³ / 3 + a / 2, with a = skew / 3, has no skew left. This is
 * the inverse of that transformation. */
static double skewed_quantile(double quantile, double skew) {
    double root = cbrt(1 + skew * (quantile - skew / 6));
    return 3 * (quantile - skew / 6) / (root * root + root + 1);
}

rx_estimate rx_skewed_interval(double value, rx_sampling_error sampling, double confidence) {
    double critical = rx_critical_value(confidence, sampling.df), error = sqrt(sampling.variance);
    return (rx_estimate){value, value - error * skewed_quantile(critical, sampling.skew),
                         value - error * skewed_quantile(-critical, sampling.skew)};
}

rx_estimate rx_within(rx_estimate estimate, double least, double most) {
    if (estimate.low < least)
        estimate.low = least;
    if (estimate.high > most)
        estimate.high = most;
    return estimate;
}

rx_sampling_error rx_error_of_mean(rx_moments moments) {
    double count = moments.weight, mean = moments.sum / count;
    if (count < 2 || !isfinite(moments.squares))
        return (rx_sampling_error){NAN, NAN, NAN};
    double second = moments.squares - mean * moments.sum;
    if (second <= 1e-13 * moments.squares) /* equal values, but for rounding */
        return (rx_sampling_error){0, count - 1, 0};
    double third = moments.cubes - 3 * mean * moments.squares + 2 * mean * mean * moments.sum;
    double skew = third / (second * sqrt(second));
    /* No sample gives its mean a skew beyond 1, so such a value is rounding or overflow. */
    return (rx_sampling_error){second / (count * (count - 1)), count - 1,
                               fabs(skew) <= 1 ? skew : 0};
}

void rx_fold_mean_add(rx_fold_mean *mean, rx_rank_value fold, double groups) {
    if (isnan(fold.value))
        return;
    mean->folds++;
    mean->sum += fold.value;
    mean->bias += fold.bias;
    mean->squares += groups > 0 ? fold.group_squares : fold.row_squares;
    mean->row_fourths += fold.row_fourths;
    mean->groups += groups;
    if (groups > 0)
        rx_moments_add(&mean->between, 1, &fold.value, &(double){1 / groups});
}

rx_sampling_error rx_fold_mean_error(const rx_fold_mean *mean) {
    double folds = mean->folds, groups = mean->groups;
    if (groups == 0)
        return (rx_sampling_error){rx_divide(mean->squares, folds * folds), INFINITY, 0};
    /* Influences are centred within a fold, which hides the variance that its groups share: all of
     * it, if the fold is one group. The variance between the folds puts that part back. */
    double centre = mean->sum / folds;
    const rx_moments *sums = &mean->between;
    double between = fmax(0, sums->squares - centre * (2 * sums->sum - centre * sums->weight));
    double variance = (mean->squares + between) / (folds * folds) * rx_divide(groups, groups - 1);
    return (rx_sampling_error){variance, groups - 1, 0};
}
