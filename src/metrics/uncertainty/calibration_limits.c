/* Wald limits for the calibration slope, the calibration intercept and the logarithm of observed /
 * expected. Independent rows take the variance that the binomial model gives. Groups, as which
 * sampled rows count too, take the sandwich, which is the scatter of their influences on the
 * estimate. */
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

/* The same for a line's coefficient. A row with infinite log-odds takes no part in the fit. */
static void line_influences(rx_calibration_data *data, const rx_calibration_line *line,
                            double *influences) {
    rx_series x =
        rx_pooled_series(data->arena, data->scored, &data->truth, RX_LOG_ODDS, data->column);
    size_t rows = data->truth.rows;
    for (size_t row = 0; row < rows; row++)
        influences[row] = line->intercept + line->slope * x.values[row * x.step];
    rx_vector_sigmoid(rows, influences, influences);
    for (size_t row = 0; row < rows; row++) {
        double value = x.values[row * x.step];
        double residual = (data->truth.labels[row] == x.positive) - influences[row];
        influences[row] =
            isfinite(value) ? residual * (line->bread[0] + line->bread[1] * value) : 0;
    }
}

/* The influences sum to 0, so they need no centring. */
static rx_sampling_error sandwich(rx_arena *arena, const rx_truth *truth, size_t group_count,
                                  const double *influences) {
    double *sums = RX_NEW(arena, double, group_count), squares = 0, groups = 0;
    bool *seen = RX_NEW(arena, bool, group_count);
    for (size_t row = 0; row < truth->rows; row++) {
        size_t group = truth->groups[row];
        sums[group] += rx_row_weight(truth, row) * influences[row];
        seen[group] = true;
    }
    for (size_t group = 0; group < group_count; group++) {
        squares += sums[group] * sums[group];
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
                                    size_t group_count, double confidence) {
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
        if (is_ratio)
            ratio_influences(data, influences);
        else
            line_influences(data, line, influences);
        sampling = sandwich(data->arena, &data->truth, group_count, influences);
        rx_release(influences);
    }
    if (!(sampling.variance > 0 && isfinite(sampling.variance)))
        return rx_point_estimate(value);
    rx_estimate limits = rx_symmetric_interval(centre, sampling, confidence);
    return is_ratio ? (rx_estimate){value, exp(limits.low), exp(limits.high)} : limits;
}
