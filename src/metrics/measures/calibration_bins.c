#include "metrics/measures/calibration_bins.h"

#include "metrics/measures/sorted_scores.h"

typedef struct {
    rx_series series;
    const double *cuts;
    size_t cut_count;
} stratification;

static void add_to_strata(const void *context, size_t first, size_t count, void *sums) {
    const stratification job = *(const stratification *)context;
    const double *values = job.series.values + first * job.series.step;
    /* A binary search of all rows in step, which has no branch to mispredict. */
    uint32_t below[RX_ROW_BLOCK] = {0};
    for (uint32_t open = (uint32_t)job.cut_count + 1; open > 1; open -= open / 2) {
        uint32_t half = open / 2;
        const double *cuts = job.cuts + half - 1;
        for (size_t i = 0; i < count; i++)
            below[i] += half * (values[i * job.series.step] > cuts[below[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        rx_stratum *stratum = (rx_stratum *)sums + below[i];
        double weight = rx_weight_at(job.series.truth, first + i);
        stratum->weight[job.series.truth->labels[first + i] == job.series.positive] += weight;
        stratum->sum += weight * values[i * job.series.step];
    }
}

void rx_stratify(rx_arena *scratch, rx_series series, const double *cuts, size_t cut_count,
                 rx_stratum *strata) {
    stratification job = {series, cuts, cut_count};
    rx_sum_blocks(scratch, series.truth->rows, add_to_strata, &job, strata,
                  (cut_count + 1) * sizeof *strata);
}

void rx_bin_probabilities(rx_arena *scratch, rx_series probabilities, const double *deciles,
                          rx_stratum *bins) {
    double found[RX_BINS - 1];
    if (!deciles) {
        rx_order order = rx_sort_series(scratch, probabilities);
        rx_quantiles(&order, probabilities, RX_BINS, found);
        rx_release(order.rows);
    }
    rx_stratify(scratch, probabilities, deciles ? deciles : found, RX_BINS - 1, bins);
}

static double mean_gap(const rx_stratum *bins, double (*gap)(double observed, double predicted)) {
    double sum = 0, total = 0;
    for (const rx_stratum *bin = bins; bin < bins + RX_BINS; bin++) {
        double weight = bin->weight[0] + bin->weight[1];
        if (weight > 0)
            sum += weight * gap(bin->weight[1] / weight, bin->sum / weight);
        total += weight;
    }
    return rx_divide(sum, total);
}

static double distance(double observed, double predicted) {
    return fabs(observed - predicted);
}

static double relative_entropy(double observed, double predicted) {
    return observed > 0 ? observed * log(observed / predicted) : 0;
}

static double divergence(double observed, double predicted) {
    double sum = relative_entropy(observed, predicted) +
                 relative_entropy(1 - observed, predicted > 1 ? 0 : 1 - predicted);
    return sum < 0 ? 0 : sum;
}

double rx_calibration_error(const rx_stratum *bins) {
    return mean_gap(bins, distance);
}

double rx_calibration_kl(const rx_stratum *bins) {
    return mean_gap(bins, divergence);
}
