/* A total cost is often decided by a handful of costly errors, and a sample that happens to hold
 * few of them looks both cheap and steady. Jeffreys's limits for a count allow for that: they are
 * the quantiles of a gamma distribution with half an event added. This file does the same for a sum
 * of unequal costs, with the gamma distribution that has the sum's variance and twice its skew. As
 * in Fay and Feuer (1997), the added error is the costliest one that the rows allow. */
#include "metrics/uncertainty/cost_limits.h"

rx_cost_stakes rx_cost_stakes_of(const rx_fold_scores *scored) {
    double costliest[2] = {0, 0}, rows = 0;
    rx_mean typical[2] = {{0}};
    rx_cost_stakes stakes = {.least_cost = INFINITY};
    for (size_t fold = 0; fold < scored->fold_count; fold++) {
        const rx_truth *truth = &scored->folds[fold].truth;
        for (size_t row = 0; row < truth->rows; row++) {
            const double *costs = truth->costs[row].if_flagged;
            rx_label label = truth->labels[row];
            costliest[label] = fmax(costliest[label], fabs(costs[1] - costs[0]));
            rx_mean_add(&typical[label], fabs(costs[1] - costs[0]), 1);
            stakes.least_cost = fmin(stakes.least_cost, fmin(costs[0], costs[1]));
            rows += rx_row_weight(truth, row);
        }
    }
    for (size_t label = 0; label < 2; label++) {
        stakes.variance += pow(costliest[label] / rows, 2) / 2;
        stakes.third += pow(costliest[label] / rows, 3) / 2;
    }
    size_t costlier = costliest[1] > costliest[0];
    stakes.evenness =
        costliest[costlier] > 0 ? rx_mean_value(typical[costlier]) / costliest[costlier] : 1;
    return stakes;
}

typedef struct {
    double mean, sd, skew;
} shifted_gamma;

/* The half errors raise the value if `side` is 1, and lower it if `side` is -1. */
static shifted_gamma gamma_around(double value, rx_sampling_error sampling, rx_cost_stakes stakes,
                                  double side) {
    double variance = sampling.variance + stakes.variance, sd = sqrt(variance);
    double third = sampling.skew * pow(sampling.variance, 1.5) + side * stakes.third;
    double skew = variance > 0 ? third / (variance * sd) : 0;
    return (shifted_gamma){value + sd * skew / 2, sd, 2 * skew};
}

/* Wilson and Hilferty (1931): the cube root of a gamma variable is nearly normal. Both directions
 * are written so that they hold at a skew of 0. */
static double quantile_at(shifted_gamma gamma, double deviate) {
    double step = deviate - gamma.skew / 6, root = 1 + gamma.skew * step / 6;
    return gamma.mean + gamma.sd * step * (root * root + root + 1) / 3;
}

static double deviate_at(shifted_gamma gamma, double value) {
    double standard = (value - gamma.mean) / gamma.sd, root = cbrt(1 + gamma.skew * standard / 2);
    return 3 * standard / (root * root + root + 1) + gamma.skew / 6;
}

rx_estimate rx_cost_interval(double cost, rx_sampling_error sampling, rx_cost_stakes stakes,
                             double confidence) {
    double critical = rx_critical_value(confidence, sampling.df);
    shifted_gamma lower = gamma_around(cost, sampling, (rx_cost_stakes){0}, 1);
    /* Where a few rows cost far more than the rest, a sample that holds one looks too costly. So
     * the added half error fades from the lower limit and is made whole in the upper one, as it is
     * in Fay and Feuer's limits. */
    lower.mean = cost + stakes.evenness * (lower.mean - cost);
    stakes.variance *= 2 - stakes.evenness;
    stakes.third *= 2 - stakes.evenness;
    shifted_gamma upper = gamma_around(cost, sampling, stakes, 1);
    rx_estimate limits = {cost, quantile_at(lower, -critical), quantile_at(upper, critical)};
    if (limits.low > cost)
        limits.low = cost;
    return rx_within(limits, stakes.least_cost, INFINITY);
}

/* Either model could have made the unseen errors, so each limit has them on its own side. A
 * chance lead brings a skew in its own favour, so the rows' skew may only widen the limits. */
rx_cost_test rx_test_cost_difference(double difference, rx_sampling_error sampling,
                                     rx_cost_stakes stakes, double confidence) {
    double critical = rx_critical_value(confidence, sampling.df);
    double skew = sampling.skew;
    sampling.skew = fmin(skew, 0);
    shifted_gamma lower = gamma_around(difference, sampling, stakes, -1);
    sampling.skew = fmax(skew, 0);
    shifted_gamma upper = gamma_around(difference, sampling, stakes, 1);
    double statistic = difference > 0   ? fmax(0, -deviate_at(lower, 0))
                       : difference < 0 ? fmin(0, -deviate_at(upper, 0))
                                        : 0;
    return (rx_cost_test){{difference, quantile_at(lower, -critical), quantile_at(upper, critical)},
                          statistic,
                          rx_two_sided_p(statistic, sampling.df)};
}
