/* Explains the scores of the linear types. features/contributions.h shares out the margins, and
 * this file carries those shares over to the score. */
#include "model/types/classifier.h"

#include <math.h>

typedef struct {
    const rx_contributions *margins;
    rx_margin_explainer score;
} linear_explainer;

rx_status rx_linear_model_learn_means(rx_arena *arena, const rx_predictor *predictor,
                                      const rx_dataset *dataset, rx_rows rows,
                                      rx_training_means *means, rx_error *error) {
    const rx_linear_model *model = predictor->state;
    if (rx_model_can(predictor->type, RX_FITS_CURVE))
        return rx_learn_mean_scores(arena, predictor, dataset, rows, means, error);
    return rx_learn_term_means(arena, model->transform, rows, means, error);
}

static double log_sum_of_others(const double *logs, size_t count, size_t left_out) {
    double highest = -INFINITY, sum = 0;
    for (size_t k = 0; k < count; k++)
        highest = k == left_out ? highest : fmax(highest, logs[k]);
    for (size_t k = 0; k < count; k++)
        sum += k == left_out ? 0 : exp(logs[k] - highest);
    return highest + log(sum);
}

/* (p - q) / (log p - log q), from the logarithms. */
static double logarithmic_mean(double log_p, double log_q) {
    double distance = fabs(log_p - log_q);
    return exp(fmax(log_p, log_q)) * (distance > 0 ? -expm1(-distance) / distance : 1);
}

/* A class's log-odds against the rest are not linear in the margins. But between two points, the
 * change in the log of a sum is exactly a weighted mean of the changes in its members' logs, with
 * the logarithmic means of their shares as weights (Sato, 1976; Vartia, 1976). This sets the slopes
 * that lead from the mean margins to the row's, and returns the log-odds at the former. */
static double slopes_of_log_odds(rx_arena *arena, const rx_margin_explainer *e,
                                 const double *shares, size_t predicted, double *slopes) {
    size_t classes = e->outputs, columns = e->columns;
    double *from = rx_copy(arena, e->mean_margins, classes, sizeof *from);
    double *to = rx_copy(arena, from, classes, sizeof *to);
    for (size_t k = 0; k < classes; k++) {
        for (size_t column = 0; column < columns; column++)
            to[k] += shares[column * classes + k];
        slopes[k] = 1;
        if (e->predictor->type != &rx_ovr_type)
            continue;
        /* In ovr a class's weight is the sigmoid of its margin, not the exponential. */
        double step = to[k] - from[k], tangent = 1 / (1 + exp(from[k] + step / 2));
        from[k] = rx_log_sigmoid(from[k]);
        to[k] = rx_log_sigmoid(to[k]);
        slopes[k] = fabs(step) > 1e-5 ? (to[k] - from[k]) / step : tangent;
    }
    double rest_from = log_sum_of_others(from, classes, predicted),
           rest_to = log_sum_of_others(to, classes, predicted), total = 0;
    for (size_t k = 0; k < classes; k++)
        if (k != predicted) {
            double weight = logarithmic_mean(from[k] - rest_from, to[k] - rest_to);
            slopes[k] *= weight;
            total += weight;
        }
    for (size_t k = 0; k < classes; k++)
        slopes[k] /= k == predicted ? 1 : -total;
    return from[predicted] - rest_from;
}

rx_row_explanation rx_explain_margins(rx_arena *arena, const rx_margin_explainer *e,
                                      const double *shares, size_t position) {
    if (e->outputs == 1)
        return (rx_row_explanation){*e->mean_margins, shares};
    const rx_outcome *outcome = &e->predictor->outcome;
    size_t scored =
        outcome->kind == RX_TWO_CLASSES ? outcome->positive : e->scores->predicted[position];
    size_t columns = e->columns;
    double *slopes = RX_NEW(arena, double, e->outputs), *sums = RX_NEW(arena, double, columns);
    double base = slopes_of_log_odds(arena, e, shares, scored, slopes);
    for (size_t column = 0; column < columns; column++)
        for (size_t k = 0; k < e->outputs; k++)
            sums[column] += slopes[k] * shares[column * e->outputs + k];
    return (rx_row_explanation){base, sums};
}

static rx_row_explanation explain_row(rx_arena *arena, const void *context, size_t position) {
    const linear_explainer *e = context;
    return rx_explain_margins(arena, &e->score, rx_row_contributions(arena, e->margins, position),
                              position);
}

static const char *column_name(rx_arena *arena, const void *context, size_t column) {
    return rx_contributing_name(arena, ((const linear_explainer *)context)->margins, column);
}

rx_status rx_linear_model_explain(rx_arena *arena, const rx_predictor *predictor,
                                  const rx_dataset *dataset, rx_rows rows, const rx_scores *scores,
                                  rx_explainer *explainer, rx_error *error) {
    const rx_linear_model *model = predictor->state;
    if (rx_model_can(predictor->type, RX_FITS_CURVE)) {
        rx_wanted_columns read = rx_transform_columns(arena, model->transform);
        return rx_explain_by_mean_scores(arena, predictor->means,
                                         read.count ? &read.items->name : NULL, scores, explainer,
                                         error);
    }
    rx_contributions *margins;
    RX_TRY(rx_contributions_make(arena, model->transform, predictor->means, model->fit.beta,
                                 model->fit.outputs, dataset, rows, &margins, error));
    linear_explainer e = {margins,
                          {predictor, scores, rx_mean_margins(margins),
                           rx_contributing_columns(margins), model->fit.outputs}};
    *explainer = (rx_explainer){rx_contributing_columns(margins), rx_copy(arena, &e, 1, sizeof e),
                                column_name, explain_row};
    return RX_OK;
}
