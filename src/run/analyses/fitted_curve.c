/* The scores of a model along its one numeric feature, beside the observed share of positives. */
#include "run/analyses/sampling.h"

#include <math.h>

enum { STEPS = 300, BINS = 15, FEWEST_ROWS = 5 };

static rx_band observed_shares(rx_arena *arena, const rx_dataset *dataset, const rx_column *feature,
                               const double range[2]) {
    struct {
        double rows, weight, x, positive;
    } sums[BINS] = {0};
    for (size_t row = 0; row < dataset->own_rows; row++) {
        double x = rx_number_at(feature, row);
        if (!(x >= range[0] && x <= range[1]))
            continue;
        double weight = rx_row_weight(&dataset->truth, row);
        size_t at = (size_t)fmin((x - range[0]) / (range[1] - range[0]) * BINS, BINS - 1);
        sums[at].rows++;
        sums[at].weight += weight;
        sums[at].x += weight * x;
        sums[at].positive += weight * rx_target_as_number(dataset, row);
    }
    rx_band_point *points = RX_NEW(arena, rx_band_point, BINS);
    size_t count = 0;
    for (size_t at = 0; at < BINS; at++)
        if (sums[at].rows >= FEWEST_ROWS)
            points[count++] = (rx_band_point){sums[at].x / sums[at].weight,
                                              sums[at].positive / sums[at].weight, NAN, NAN};
    return (rx_band){points, count};
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)why_not;
    return rx_axis_features_of(plan->experiment, &plan->experiment->models[model]).count == 1;
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    const rx_dataset *dataset = gathering->results->dataset;
    const rx_model_result *fitted = &gathering->results->models[model];
    rx_axis_features features = rx_axis_features_of(gathering->results->experiment, fitted->spec);
    rx_fitted_curve *curve = RX_NEW(gathering->arena, rx_fitted_curve, 1);
    rx_rows rows;
    curve->feature = features.columns[0]->name;
    curve->dots = rx_sample_dots(gathering, features, &rows);
    double range[2];
    if (!rx_value_range(curve->dots.x, curve->dots.count, range))
        return RX_OK;

    double *x = RX_NEW(gathering->arena, double, STEPS + 1);
    for (size_t i = 0; i <= STEPS; i++)
        x[i] = range[0] + (range[1] - range[0]) * ((double)i / STEPS);
    curve->x = x;
    RX_TRY(rx_score_grid(gathering->arena, gathering->results, fitted, &curve->x, STEPS + 1,
                         &curve->scores, error));
    if (dataset->outcome.kind == RX_TWO_CLASSES)
        curve->observed = observed_shares(gathering->arena, dataset, features.columns[0], range);
    gathering->out->figure_data[model] = curve;
    return RX_OK;
}

const rx_analysis rx_fitted_curve_analysis = {"fitted_curve", .applies = applies,
                                              .gather_model = gather_model};
