/* The histogram of the held-out rows' margins in the first repeat. */
#include "run/analyses/sampling.h"

#include "metrics/measures/held_out_rows.h"

#include <gsl/gsl_sort.h>
#include <math.h>

enum { SAMPLE_ROWS = 2000 };

static size_t first_repeat_folds(const rx_results *results) {
    size_t count = 0;
    while (count < results->fold_count && results->folds[count].repeat == 0)
        count++;
    return count;
}

/* The 99th percentile of the absolute margins, estimated from a sample. */
static double margin_range(const rx_gathering *gathering, size_t model, double centre) {
    double *sizes = NULL;
    size_t count = 0, stride = gathering->results->dataset->rows / SAMPLE_ROWS + 1;
    for (size_t fold = 0, folds = first_repeat_folds(gathering->results); fold < folds; fold++) {
        const rx_scores *scores = &gathering->results->models[model].scores[fold];
        for (size_t i = 0; i < rx_scores_stored(scores); i += stride)
            if (isfinite(scores->raw[i]))
                *RX_PUSH(gathering->scratch, sizes, count) = fabs(scores->raw[i] - centre);
    }
    if (count == 0)
        return 0;
    gsl_sort(sizes, 1, count);
    return fmin(sizes[count * 99 / 100], 1e100);
}

typedef struct {
    const rx_dataset *dataset;
    rx_rows rows;
    const rx_scores *scores;
    const rx_margin_histogram *histogram;
} binning;

static void add_to_bins(const void *context, size_t first, size_t count, void *sums) {
    const binning job = *(const binning *)context;
    double(*shares)[RX_MARGIN_BINS] = sums, centre = job.histogram->centre;
    double bins_per_unit = RX_MARGIN_BINS / (job.histogram->high - job.histogram->low);
    const double steps[2] = {-bins_per_unit, bins_per_unit};
    for (size_t i = first; i < first + count; i++) {
        size_t row = rx_row_at(job.rows, i);
        bool positive = job.dataset->truth.labels[row] == job.dataset->outcome.positive;
        double score = job.scores->raw[rx_scores_at(job.scores, 0, i)] - centre;
        double place = score * steps[positive] + RX_MARGIN_BINS / 2.0;
        place = place > 0 ? place : 0;
        int bin = (int)(place < RX_MARGIN_BINS - 1 ? place : RX_MARGIN_BINS - 1);
        shares[positive][bin] += rx_row_weight(&job.dataset->truth, row);
    }
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)why_not;
    return plan->dataset->outcome.kind == RX_TWO_CLASSES &&
           model != rx_baseline_index(plan->experiment);
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    const rx_results *results = gathering->results;
    const rx_dataset *dataset = results->dataset;

    const rx_model_spec *spec = results->models[model].spec;
    const rx_model_type *type = spec->type;
    rx_margin_histogram *histogram = RX_NEW(gathering->arena, rx_margin_histogram, 1);
    histogram->centre = rx_model_can(type, RX_FOR_REGRESSION) ? type->raw_threshold : 0;
    const rx_model_result *result = &results->models[model];
    if (rx_model_can(type, RX_PRETRAINED) && !result->scores->probability)
        histogram->centre = rx_mirror_threshold(result->scores, result->predictor->threshold);
    histogram->high = fmax(ceil(margin_range(gathering, model, histogram->centre)), 2);
    histogram->low = -histogram->high;

    for (size_t fold = 0, folds = first_repeat_folds(results); fold < folds; fold++) {
        binning job = {dataset, results->folds[fold].test, &results->models[model].scores[fold],
                       histogram};
        rx_sum_blocks(gathering->scratch, job.scores->rows, add_to_bins, &job, histogram->shares,
                      sizeof histogram->shares);
    }
    double totals[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t bin = 0; bin < RX_MARGIN_BINS; bin++)
            totals[side] += histogram->shares[side][bin];
        for (size_t bin = 0; bin < RX_MARGIN_BINS && totals[side] > 0; bin++)
            histogram->shares[side][bin] /= totals[side];
    }
    gathering->out->figure_data[model] = histogram;
    return RX_OK;
}

const rx_analysis rx_margins_analysis = {"margins", .applies = applies,
                                         .gather_model = gather_model};
