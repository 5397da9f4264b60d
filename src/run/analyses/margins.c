/* The histogram of the held-out rows' margins in the first repeat. */
#include "run/analyses/sampling.h"

#include "metrics/measures/held_out_rows.h"

#include <gsl/gsl_sort.h>
#include <math.h>

enum { PROBES = 2000 };

static size_t first_repeat_folds(const rx_results *results) {
    size_t count = 0;
    while (count < results->fold_count && results->folds[count].repeat == 0)
        count++;
    return count;
}

/* How far from 0 all but the farthest hundredth of the margins lie, judging by a sample. */
static double reach(const rx_subject *subject, double centre) {
    double *sizes = NULL;
    size_t count = 0, stride = subject->results->dataset->rows / PROBES + 1;
    for (size_t fold = 0, folds = first_repeat_folds(subject->results); fold < folds; fold++) {
        const rx_scores *scores = &subject->model->scores[fold];
        for (size_t i = 0; i < rx_scores_stored(scores); i += stride)
            if (isfinite(scores->raw[i]))
                *RX_PUSH(subject->scratch, sizes, count) = fabs(scores->raw[i] - centre);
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
    const rx_margin_picture *picture;
} binning;

static void add_to_bins(const void *context, size_t first, size_t count, void *sums) {
    const binning job = *(const binning *)context;
    double(*shares)[RX_MARGIN_BINS] = sums, centre = job.picture->centre;
    double bins_per_unit = RX_MARGIN_BINS / (job.picture->high - job.picture->low);
    const double steps[2] = {-bins_per_unit, bins_per_unit};
    for (size_t i = first; i < first + count; i++) {
        size_t row = rx_row_at(job.rows, i);
        bool positive = job.dataset->truth.labels[row] == job.dataset->outcome.positive;
        double score = job.scores->raw[rx_scores_at(job.scores, 0, i)] - centre;
        double place = score * steps[positive] + RX_MARGIN_BINS / 2.0;
        place = place > 0 ? place : 0;
        int bin = (int)(place < RX_MARGIN_BINS - 1 ? place : RX_MARGIN_BINS - 1);
        shares[positive][bin] += rx_weight_at(&job.dataset->truth, row);
    }
}

void rx_picture_margins(const rx_subject *subject, rx_pictures *pictures) {
    const rx_results *results = subject->results;
    const rx_dataset *dataset = results->dataset;
    if (dataset->outcome.classes != 2)
        return;
    const rx_model_type *type = subject->model->spec->type;
    rx_margin_picture *picture = RX_NEW(subject->arena, rx_margin_picture, 1);
    picture->centre = rx_model_can(type, RX_FOR_REGRESSION) ? type->raw_threshold : 0;
    picture->high = fmax(ceil(reach(subject, picture->centre)), 2);
    picture->low = -picture->high;

    for (size_t fold = 0, folds = first_repeat_folds(results); fold < folds; fold++) {
        binning job = {dataset, results->folds[fold].test, &subject->model->scores[fold], picture};
        rx_sum_blocks(subject->scratch, job.scores->rows, add_to_bins, &job, picture->shares,
                      sizeof picture->shares);
    }
    double totals[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t bin = 0; bin < RX_MARGIN_BINS; bin++)
            totals[side] += picture->shares[side][bin];
        for (size_t bin = 0; bin < RX_MARGIN_BINS && totals[side] > 0; bin++)
            picture->shares[side][bin] /= totals[side];
    }
    pictures->margins = picture;
}
