/* Explains the scores that are each a function of one column, or of none. */
#include "model/explanation.h"

#include "model/predictor.h"

#include <math.h>

/* A given probability of 0 or 1 has infinite log-odds, which the mean leaves out. */
rx_status rx_learn_mean_scores(rx_arena *arena, const rx_predictor *predictor,
                               const rx_dataset *dataset, rx_rows rows, rx_training_means *means,
                               rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_scores scores = {.rows = rows.count, .width = rx_score_columns(&predictor->outcome)};
    RX_TRY(predictor->type->predict(scratch, predictor, dataset, rows, NULL, &scores, error));
    const double *weights = dataset->truth.weights;
    double *values = RX_NEW(arena, double, scores.width);
    for (size_t column = 0; column < scores.width; column++) {
        double sum = 0, total = 0;
        for (size_t i = 0; i < rows.count; i++) {
            double score = scores.raw[rx_scores_at(&scores, column, i)];
            double weight = weights ? weights[rx_row_at(rows, i)] : 1;
            sum += isfinite(score) ? weight * score : 0;
            total += isfinite(score) ? weight : 0;
        }
        values[column] = total > 0 ? sum / total : 0;
    }
    *means = (rx_training_means){values, scores.width};
    rx_arena_free(scratch);
    return RX_OK;
}

typedef struct {
    const double *means;
    const char *const *columns;
    const rx_scores *scores;
} mean_scores;

static const char *column_name(rx_arena *arena, const void *context, size_t column) {
    (void)arena;
    return ((const mean_scores *)context)->columns[column];
}

static rx_row_explanation explain_row(rx_arena *arena, const void *context, size_t position) {
    const mean_scores *model = context;
    const rx_scores *scores = model->scores;
    size_t column = scores->width > 1 ? scores->predicted[rx_scores_at(scores, 0, position)] : 0;
    double *contributions = RX_NEW(arena, double, scores->width);
    contributions[column] =
        scores->raw[rx_scores_at(scores, column, position)] - model->means[column];
    return (rx_row_explanation){model->means[column], contributions};
}

rx_status rx_explain_by_mean_scores(rx_arena *arena, rx_training_means means,
                                    const char *const *columns, const rx_scores *scores,
                                    rx_explainer *explainer, rx_error *error) {
    if (means.count != scores->width)
        return rx_means_do_not_fit(error);
    mean_scores model = {means.values, columns, scores};
    *explainer = (rx_explainer){columns ? scores->width : 0,
                                rx_copy(arena, &model, 1, sizeof model), column_name, explain_row};
    return RX_OK;
}
