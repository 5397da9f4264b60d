#include "run/analyses/sampling.h"

#include <math.h>

enum { STEPS = 300, STRETCHES = 15, FEWEST_ROWS = 5 };

static rx_band observed_shares(const rx_subject *subject, const double range[2]) {
    const rx_dataset *dataset = subject->results->dataset;
    struct {
        double rows, weight, x, positive;
    } sums[STRETCHES] = {0};
    for (size_t row = 0; row < dataset->own_rows; row++) {
        double x = rx_number_at(subject->features[0], row);
        if (!(x >= range[0] && x <= range[1]))
            continue;
        double weight = dataset->truth.weights ? dataset->truth.weights[row] : 1;
        size_t at = (size_t)fmin((x - range[0]) / (range[1] - range[0]) * STRETCHES, STRETCHES - 1);
        sums[at].rows++;
        sums[at].weight += weight;
        sums[at].x += weight * x;
        sums[at].positive += weight * rx_picture_target(dataset, row);
    }
    rx_band_point *points = RX_NEW(subject->arena, rx_band_point, STRETCHES);
    size_t count = 0;
    for (size_t at = 0; at < STRETCHES; at++)
        if (sums[at].rows >= FEWEST_ROWS)
            points[count++] = (rx_band_point){sums[at].x / sums[at].weight,
                                              sums[at].positive / sums[at].weight, NAN, NAN};
    return (rx_band){points, count};
}

rx_status rx_picture_fit(const rx_subject *subject, rx_pictures *pictures, rx_error *error) {
    if (subject->feature_count != 1)
        return RX_OK;
    rx_fit_picture *picture = RX_NEW(subject->arena, rx_fit_picture, 1);
    rx_rows rows;
    picture->feature = subject->features[0]->name;
    picture->dots = rx_picture_dots(subject, &rows);
    double range[2];
    if (!rx_picture_range(picture->dots.x, picture->dots.count, range))
        return RX_OK;

    double *x = RX_NEW(subject->arena, double, STEPS + 1);
    for (size_t i = 0; i <= STEPS; i++)
        x[i] = range[0] + (range[1] - range[0]) * ((double)i / STEPS);
    picture->x = x;
    RX_TRY(
        rx_picture_score(subject, subject->arena, &picture->x, STEPS + 1, &picture->scores, error));
    if (subject->results->dataset->outcome.classes == 2)
        picture->observed = observed_shares(subject, range);
    pictures->fit = picture;
    return RX_OK;
}
