/* Wald limits for the calibration slope, the calibration intercept and the logarithm of observed /
 * expected. Independent rows take the variance that the binomial model gives. Groups take the
 * sandwich, which is the scatter of their influences on the estimate. With sampling weights each
 * row is a group. */
#include "metrics/uncertainty/calibration_limits.h"

#include "numeric/elementwise.h"

/* Sets each row's influence on ln(O / E), for a weight of 1. */
static void ratio_influences(rx_calibration_data *data, double *influences) {
    rx_series p =
        rx_pooled_series(data->arena, data->scored, &data->truth, RX_PROBABILITIES, data->column);
    rx_score_bin all = rx_all_bins(data);
    for (size_t row = 0; row < data->truth.rows; row++)
        influences[row] = (data->truth.labels[row] == p.positive) / all.weight[1] -
                          p.values[row * p.step] / all.sum;
}

/* The same for a line's coefficient. If `leverages` is not NULL, each group's share of the
 * coefficient's information is added to it. Rows with infinite log-odds take no part in the fit. */
static void line_influences(rx_calibration_data *data, const rx_calibration_line *line,
                            double *influences, double *leverages) {
    rx_series x =
        rx_pooled_series(data->arena, data->scored, &data->truth, RX_LOG_ODDS, data->column);
    size_t rows = data->truth.rows;
    for (size_t row = 0; row < rows; row++)
        influences[row] = line->intercept + line->slope * x.values[row * x.step];
    rx_vector_sigmoid(rows, influences, influences);
    for (size_t row = 0; row < rows; row++) {
        double value = x.values[row * x.step];
        double p = isfinite(value) ? influences[row] : 0;
        double residual = (data->truth.labels[row] == x.positive) - p;
        double pull = isfinite(value) ? line->bread[0] + line->bread[1] * value : 0;
        if (leverages)
            leverages[data->truth.groups[row]] +=
                rx_row_weight(&data->truth, row) * p * (1 - p) * pull * pull / line->variance;
        influences[row] = residual * pull;
    }
}

/* The influences sum to 0, so they need no centring. A group with much leverage draws the line to
 * itself and hides its own residuals, which dividing by 1 - leverage undoes (Mancl and DeRouen
 * 2001, for one coefficient). The cap on the leverage is Fay and Graubard's. */
static rx_sampling_error sandwich(rx_arena *arena, const rx_truth *truth, size_t group_count,
                                  const double *influences, const double *leverages) {
    double *sums = RX_NEW(arena, double, group_count), squares = 0, groups = 0;
    bool *seen = RX_NEW(arena, bool, group_count);
    for (size_t row = 0; row < truth->rows; row++) {
        size_t group = truth->groups[row];
        sums[group] += rx_row_weight(truth, row) * influences[row];
        seen[group] = true;
    }
    for (size_t group = 0; group < group_count; group++) {
        double sum = sums[group] / (1 - (leverages ? fmin(leverages[group], 0.75) : 0));
        squares += sum * sum;
        groups += seen[group];
    }
    rx_release(seen);
    rx_release(sums);
    return (rx_sampling_error){.variance = squares * rx_divide(groups, groups - 1),
                               .df = groups - 1};
}

/* The conventional variance of ln(O / E) takes E as fixed and O as binomial. */
static double ratio_variance(rx_calibration_data *data) {
    rx_score_bin all = rx_all_bins(data);
    return all.weight[0] / (all.weight[0] + all.weight[1]) / all.weight[1];
}

rx_estimate rx_calibration_interval(rx_calibration_data *data, rx_statistic statistic, double value,
                                    size_t group_count, bool few_groups_correction,
                                    double confidence) {
    bool is_ratio = statistic == RX_OBSERVED_EXPECTED;
    double centre = is_ratio ? log(value) : value;
    if (!isfinite(centre))
        return rx_point_estimate(value);
    const rx_calibration_line *line =
        statistic == RX_CALIBRATION_SLOPE ? &data->line.free : &data->line.shifted;
    rx_sampling_error sampling = {.variance = is_ratio ? ratio_variance(data) : line->variance,
                                  .df = INFINITY};
    if (group_count) {
        double *influences = RX_NEW(data->arena, double, data->truth.rows);
        bool corrected = few_groups_correction && statistic == RX_CALIBRATION_SLOPE;
        double *leverages = corrected ? RX_NEW(data->arena, double, group_count) : NULL;
        if (is_ratio)
            ratio_influences(data, influences);
        else
            line_influences(data, line, influences, leverages);
        sampling = sandwich(data->arena, &data->truth, group_count, influences, leverages);
        rx_release(influences);
    }
    if (!(sampling.variance > 0 && isfinite(sampling.variance)))
        return rx_point_estimate(value);
    rx_estimate limits = rx_symmetric_interval(centre, sampling, confidence);
    return is_ratio ? (rx_estimate){value, exp(limits.low), exp(limits.high)} : limits;
}
