/* Reads the smooth calibration curve at given probabilities, with Wald limits on the log-odds.
 * Groups take the sandwich, and with sampling weights each row is a group. */
#include "metrics/measures/calibration_curve.h"
#include "metrics/uncertainty/calibration_limits.h"
#include "numeric/elementwise.h"

enum { TERMS = RX_CURVE_KNOTS };

/* The sum of the groups' outer products of their scores. */
typedef struct {
    double meat[TERMS][TERMS], groups;
} scatter;

static void add_group(scatter *sums, const double score[TERMS]) {
    for (size_t j = 0; j < TERMS; j++)
        for (size_t k = 0; k < TERMS; k++)
            sums->meat[j][k] += score[j] * score[k];
    sums->groups++;
}

static scatter scatter_of(rx_arena *arena, const rx_smooth_calibration *curve,
                          rx_sampled_units groups) {
    const rx_truth *truth = curve->log_odds.truth;
    struct {
        double score[TERMS];
        bool seen;
    } *of_group = rx_alloc(arena, groups.are_rows ? 1 : groups.count, sizeof *of_group);
    scatter sums = {0};
    for (size_t row = 0; row < truth->rows; row++) {
        double score[TERMS] = {0};
        double margin =
            rx_smooth_calibration_at(curve, rx_bounded_log_odds(curve->log_odds, row), score);
        double residual = (truth->labels[row] == curve->log_odds.positive) - 1 / (1 + exp(-margin));
        for (size_t j = 0; j < TERMS; j++)
            score[j] *= rx_row_weight(truth, row) * residual;
        if (groups.are_rows) {
            add_group(&sums, score);
            continue;
        }
        for (size_t j = 0; j < TERMS; j++)
            of_group[truth->groups[row]].score[j] += score[j];
        of_group[truth->groups[row]].seen = true;
    }
    for (size_t group = 0; !groups.are_rows && group < groups.count; group++)
        if (of_group[group].seen)
            add_group(&sums, of_group[group].score);
    rx_release(of_group);
    return sums;
}

/* `sums` is NULL for independent rows. No more groups than terms cannot measure the scatter. */
static rx_sampling_error error_at(const rx_smooth_calibration *curve, const scatter *sums,
                                  const double terms[TERMS]) {
    double pull[TERMS] = {0}, variance = 0;
    for (size_t j = 0; j < curve->terms; j++)
        pull[j] = terms[j];
    rx_cholesky_solve(&curve->information, pull);
    for (size_t j = 0; j < curve->terms; j++) {
        variance += sums ? 0 : pull[j] * terms[j];
        for (size_t k = 0; sums && k < curve->terms; k++)
            variance += pull[j] * sums->meat[j][k] * pull[k];
    }
    if (!sums)
        return (rx_sampling_error){.variance = variance, .df = INFINITY};
    return (rx_sampling_error){.variance = sums->groups > (double)curve->terms
                                               ? variance * sums->groups / (sums->groups - 1)
                                               : NAN,
                               .df = sums->groups - 1};
}

void rx_read_calibration_curve(rx_calibration_data *data, const double *probabilities, size_t count,
                               rx_sampled_units groups, double confidence, rx_estimate *observed) {
    const rx_smooth_calibration *curve = rx_smooth_calibration_of(data);
    bool has_limits = curve->terms && !isnan(confidence);
    scatter sums =
        has_limits && groups.count ? scatter_of(data->arena, curve, groups) : (scatter){0};
    for (size_t i = 0; i < count; i++) {
        double x = log(probabilities[i] / (1 - probabilities[i])), terms[TERMS] = {0};
        observed[i] = rx_point_estimate(NAN);
        /* The slack keeps a probability that is an end of the range but for rounding. */
        if (!curve->terms || x < curve->least - 1e-12 || x > curve->most + 1e-12)
            continue;
        rx_estimate at = rx_point_estimate(rx_smooth_calibration_at(curve, x, terms));
        rx_sampling_error error = has_limits ? error_at(curve, groups.count ? &sums : NULL, terms)
                                             : (rx_sampling_error){0};
        if (error.variance > 0)
            at = rx_symmetric_interval(at.value, error, confidence);
        double shares[] = {at.value, at.low, at.high};
        rx_vector_sigmoid(RX_COUNT(shares), shares, shares);
        observed[i] = (rx_estimate){shares[0], shares[1], shares[2]};
    }
}
