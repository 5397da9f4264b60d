#include "metrics/uncertainty/interval.h"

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
    double pull = critical * critical / trials;
    double centre = (share + pull / 2) / (1 + pull);
    double half = sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    if (isnan(half))
        return rx_point_estimate(share);
    return (rx_estimate){share, share == 0 ? 0 : centre - half, share == 1 ? 1 : centre + half};
}

rx_estimate rx_symmetric_interval(double value, rx_spread spread, double confidence) {
    double half = rx_critical_value(confidence, spread.df) * sqrt(spread.variance);
    return (rx_estimate){value, value - half, value + half};
}

/* Hall (1992): t + a t² + a² t³ / 3 + a / 2, with a = skew / 3, has no skew left. This inverts it.
 */
static double skewed_quantile(double quantile, double skew) {
    double root = cbrt(1 + skew * (quantile - skew / 6));
    return 3 * (quantile - skew / 6) / (root * root + root + 1);
}

rx_estimate rx_skewed_interval(double value, rx_spread spread, double confidence) {
    double critical = rx_critical_value(confidence, spread.df), error = sqrt(spread.variance);
    return (rx_estimate){value, value - error * skewed_quantile(critical, spread.skew),
                         value - error * skewed_quantile(-critical, spread.skew)};
}

rx_estimate rx_within(rx_estimate estimate, double least, double most) {
    if (estimate.low < least)
        estimate.low = least;
    if (estimate.high > most)
        estimate.high = most;
    return estimate;
}

void rx_moments_add(rx_moments *moments, size_t count, const double *values,
                    const double *weights) {
    rx_moments added = {0};
    for (size_t i = 0; i < count; i++) {
        double weight = weights ? weights[i] : 1, term = weight * values[i];
        added.weight += weight;
        added.sum += term;
        added.squares += term * values[i];
        added.cubes += term * values[i] * values[i];
    }
    rx_moments_merge(moments, added);
}

void rx_moments_merge(rx_moments *into, rx_moments from) {
    into->weight += from.weight;
    into->sum += from.sum;
    into->squares += from.squares;
    into->cubes += from.cubes;
}

rx_spread rx_spread_of_mean(rx_moments moments) {
    double count = moments.weight, mean = moments.sum / count;
    if (count < 2 || !isfinite(moments.squares))
        return (rx_spread){NAN, NAN, NAN};
    double second = moments.squares - mean * moments.sum;
    if (second <= 1e-13 * moments.squares) /* equal values, but for rounding */
        return (rx_spread){0, count - 1, 0};
    double third = moments.cubes - 3 * mean * moments.squares + 2 * mean * mean * moments.sum;
    double skew = third / (second * sqrt(second));
    /* No sample gives its mean a skew beyond 1, so such a value is rounding or overflow. */
    return (rx_spread){second / (count * (count - 1)), count - 1, fabs(skew) <= 1 ? skew : 0};
}

rx_summary rx_summarise(const double *values, size_t count) {
    rx_mean mean = {0}, square = {0};
    for (size_t i = 0; i < count; i++)
        rx_mean_add(&mean, values[i], 1);
    double centre = rx_mean_value(mean);
    for (size_t i = 0; i < count; i++)
        rx_mean_add(&square, (values[i] - centre) * (values[i] - centre), 1);
    double sd = isfinite(centre) ? sqrt(rx_divide(square.sum, mean.weight - 1)) : NAN;
    return (rx_summary){(size_t)mean.weight, centre, sd};
}
