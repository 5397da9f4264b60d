/* The histogram of the held-out rows' margins in the first repeat. */
#include "run/picture_parts.h"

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

    double totals[2] = {0}, bins_per_unit = RX_MARGIN_BINS / (picture->high - picture->low);
    const double steps[2] = {-bins_per_unit, bins_per_unit};
    for (size_t fold = 0, folds = first_repeat_folds(results); fold < folds; fold++) {
        const rx_scores *scores = &subject->model->scores[fold];
        for (size_t i = 0; i < scores->rows; i++) {
            size_t row = rx_row_at(results->folds[fold].test, i);
            bool positive = dataset->truth.labels[row] == dataset->outcome.positive;
            double score = scores->raw[rx_scores_at(scores, 0, i)] - picture->centre;
            double place = score * steps[positive] + RX_MARGIN_BINS / 2.0;
            place = place > 0 ? place : 0;
            int bin = (int)(place < RX_MARGIN_BINS - 1 ? place : RX_MARGIN_BINS - 1);
            picture->shares[positive][bin] +=
                dataset->truth.weights ? dataset->truth.weights[row] : 1;
        }
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t bin = 0; bin < RX_MARGIN_BINS; bin++)
            totals[side] += picture->shares[side][bin];
        for (size_t bin = 0; bin < RX_MARGIN_BINS && totals[side] > 0; bin++)
            picture->shares[side][bin] /= totals[side];
    }
    pictures->margins = picture;
}
