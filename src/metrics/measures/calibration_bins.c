/* Rows in bins of their scores, and the calibration metrics that come from such bins. */
#include "metrics/measures/measures.h"

#include "base/parallel.h"

#include <string.h>

enum { PREFIXES = 1 << 16, MANY_ROWS = 4 * PREFIXES };

typedef struct {
    rx_series series;
    const double *boundaries;
    /* A value's bin is one of the `span` bins from first_bins[its prefix] on, or from 0 on. */
    const uint32_t *first_bins;
    uint32_t span;
} binning;

/* The leading bits of a number, as an integer that never falls as the number rises. */
static inline uint32_t prefix_of(double value) {
    float rounded = (float)value + 0.0F; /* -0 ties with 0 */
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (bits ^ (-(bits >> 31) | 1U << 31)) >> 16;
}

/* Few boundaries share a prefix, so a table by prefix leaves little to search. */
static void index_by_prefix(rx_arena *arena, binning *job, uint32_t boundary_count) {
    uint32_t *first_bins = RX_NEW(arena, uint32_t, PREFIXES), most = 0;
    for (size_t i = 0; i < boundary_count; i++)
        most = (uint32_t)rx_max(most, ++first_bins[prefix_of(job->boundaries[i])]);
    for (uint32_t prefix = 0, below = 0; prefix < PREFIXES; prefix++) {
        uint32_t own = first_bins[prefix];
        first_bins[prefix] = (uint32_t)rx_min(below, boundary_count - most);
        below += own;
    }
    job->first_bins = first_bins;
    job->span = most + 1;
}

static void add_block(const void *context, size_t first, size_t count, void *sums) {
    const binning job = *(const binning *)context;
    const double *values = job.series.values + first * job.series.step;
    /* A binary search for all rows together, which has no branch to mispredict. */
    uint32_t below[RX_ROW_BLOCK] = {0};
    for (size_t i = 0; job.first_bins && i < count; i++)
        below[i] = job.first_bins[prefix_of(rx_read_in_turn(&values[i * job.series.step]))];
    for (uint32_t open = job.span; open > 1; open -= open / 2) {
        uint32_t half = open / 2;
        const double *boundaries = job.boundaries + half - 1;
        for (size_t i = 0; i < count; i++)
            below[i] += half * (values[i * job.series.step] > boundaries[below[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        rx_score_bin *bin = (rx_score_bin *)sums + below[i];
        double weight = rx_row_weight(job.series.truth, first + i);
        bin->weight[job.series.truth->labels[first + i] == job.series.positive] += weight;
        bin->sum += weight * values[i * job.series.step];
        bin->squares += weight * weight;
    }
}

void rx_add_to_bins(rx_arena *scratch, rx_series series, const double *boundaries,
                    size_t boundary_count, rx_score_bin *bins) {
    binning job = {series, boundaries, NULL, (uint32_t)boundary_count + 1};
    if (series.truth->rows >= MANY_ROWS)
        index_by_prefix(scratch, &job, (uint32_t)boundary_count);
    rx_sum_blocks(scratch, series.truth->rows, add_block, &job, bins,
                  (boundary_count + 1) * sizeof *bins);
    rx_release(job.first_bins);
}

const rx_score_bin *rx_decile_bins(rx_calibration_data *data) {
    if (data->has_bins)
        return data->bins;
    rx_series series =
        rx_pooled_series(data->arena, data->scored, &data->truth, RX_PROBABILITIES, data->column);
    double found[RX_BINS - 1];
    if (!data->deciles) {
        rx_sorted_scores order = rx_sort_series(data->arena, series);
        rx_quantiles(&order, series, RX_BINS, found);
        rx_release_order(order);
    }
    rx_add_to_bins(data->arena, series, data->deciles ? data->deciles : found, RX_BINS - 1,
                   data->bins);
    data->has_bins = true;
    return data->bins;
}

rx_score_bin rx_all_bins(rx_calibration_data *data) {
    const rx_score_bin *bins = rx_decile_bins(data);
    rx_score_bin all = {0};
    for (const rx_score_bin *bin = bins; bin < bins + RX_BINS; bin++) {
        all.weight[0] += bin->weight[0];
        all.weight[1] += bin->weight[1];
        all.sum += bin->sum;
    }
    return all;
}

double rx_observed_expected(rx_calibration_data *data) {
    rx_score_bin all = rx_all_bins(data);
    return rx_divide(all.weight[1], all.sum);
}

static double mean_over_bins(const rx_score_bin *bins,
                             double (*discrepancy)(double observed, double predicted)) {
    double sum = 0, total = 0;
    for (const rx_score_bin *bin = bins; bin < bins + RX_BINS; bin++) {
        double weight = bin->weight[0] + bin->weight[1];
        if (weight > 0)
            sum += weight * discrepancy(bin->weight[1] / weight, bin->sum / weight);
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

double rx_calibration_error(rx_calibration_data *data) {
    return mean_over_bins(rx_decile_bins(data), distance);
}

double rx_calibration_kl(rx_calibration_data *data) {
    return mean_over_bins(rx_decile_bins(data), divergence);
}
