/* Satterthwaite's degrees of freedom, and the AUC's interval on the logit scale. */
#include "metrics/uncertainty/small_samples.h"

/* Satterthwaite (1946) takes a variance estimate V for a chi-square with 2 V² / var(V) degrees of
 * freedom. V is a sum of independent squares, so the sum of fourth powers estimates a bound on
 * var(V) that holds even where the terms come from different classes. */
static rx_sampling_error with_satterthwaite_df(rx_sampling_error sampling, double squares,
                                               double fourths) {
    double df = 2 * squares * rx_divide(squares, fourths);
    if (sampling.variance > 0 && df >= 1 && df < sampling.df) /* false after an overflow */
        sampling.df = df;
    return sampling;
}

rx_sampling_error rx_error_of_loss(rx_moments moments, bool classic) {
    double mean = moments.sum / moments.weight, squares = moments.squares - mean * moments.sum;
    double fourths = moments.fourths - 4 * mean * moments.cubes +
                     3 * mean * mean * (2 * moments.squares - mean * moments.sum);
    bool lost_to_rounding = fourths < 1e-10 * moments.fourths;
    rx_sampling_error sampling = rx_error_of_mean(moments);
    return classic || lost_to_rounding ? sampling
                                       : with_satterthwaite_df(sampling, squares, fourths);
}

/* With groups the degrees of freedom already count those of the rarer class. */
rx_sampling_error rx_error_of_auc(const rx_fold_mean *mean, bool classic) {
    rx_sampling_error sampling = rx_fold_mean_error(mean);
    return classic || mean->groups > 0
               ? sampling
               : with_satterthwaite_df(sampling, mean->squares, mean->row_fourths);
}

rx_estimate rx_auc_interval(double auc, rx_sampling_error sampling, double units,
                            double confidence) {
    if (isnan(sampling.variance))
        return rx_point_estimate(auc);
    /* Classes that do not overlap show no variance. No AUC has more than that of a proportion of
     * the rarest class (Birnbaum and Klose, 1957), so Wilson's limits for that one are safe. */
    if (auc < 1e-12 || auc > 1 - 1e-12) {
        rx_estimate safe = rx_wilson(round(auc), units, rx_critical_value(confidence, INFINITY));
        return (rx_estimate){auc, safe.low, safe.high};
    }
    return rx_logit_interval(auc, rx_symmetric_interval(0, sampling, confidence).high);
}
