/* The baseline, which ignores every feature. It predicts the training rows' class shares (with two
 * classes, the positive one's alone), or their mean. */
#include "model/glm/fit_helpers.h"
#include "model/saved/parts.h"

#include <math.h>

typedef struct {
    double *means;
    size_t count;
} baseline;

static rx_status fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                     const rx_candidate *candidates, size_t count, rx_fit *fits, rx_error *error) {
    (void)candidates, (void)count, (void)error;
    const rx_outcome *outcome = &problem->dataset->outcome;
    rx_truth truth = rx_dataset_truth(scratch, problem->dataset, problem->rows);
    baseline *model = RX_NEW(arena, baseline, 1);
    model->count = rx_score_columns(outcome);
    model->means = RX_NEW(arena, double, model->count);
    double total = rx_total_weight(&truth);
    if (outcome->kind == RX_REGRESSION) {
        for (size_t row = 0; row < truth.rows; row++)
            *model->means += rx_row_weight(&truth, row) * truth.values[row];
        *model->means /= total;
    } else {
        const double *totals = rx_class_totals(scratch, &truth, outcome->classes);
        for (size_t i = 0; i < model->count; i++)
            model->means[i] =
                totals[outcome->kind == RX_TWO_CLASSES ? outcome->positive : i] / total;
    }
    *fits = (rx_fit){model, .rows = truth.rows, .converged = true, .objective = NAN};
    return RX_OK;
}

static rx_status predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    (void)dataset, (void)rows, (void)findings, (void)error;
    const baseline *model = predictor->state;
    scores->constant = true;
    scores->raw = rx_copy(arena, model->means, model->count, sizeof(double));
    if (predictor->outcome.kind != RX_REGRESSION)
        rx_scores_from_probabilities(arena, scores->raw, scores);
    return RX_OK;
}

/* Every row has the mean score, which no column moves. */
static rx_status explain(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, const rx_scores *scores, rx_explainer *explainer,
                         rx_error *error) {
    (void)predictor, (void)dataset, (void)rows;
    return rx_explain_by_mean_scores(arena, (rx_training_means){scores->raw, scores->width}, NULL,
                                     scores, explainer, error);
}

static void save(const void *state, rx_text *out) {
    const baseline *model = state;
    rx_save_parameters(out, model->means, model->count);
}

static rx_status load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                      rx_error *error) {
    baseline *model = RX_NEW(arena, baseline, 1);
    predictor->state = model;
    RX_TRY(rx_saved_finite(arena, root, "parameters", &model->means, &model->count, error));
    bool sound = model->count == rx_score_columns(&predictor->outcome);
    for (size_t i = 0; predictor->outcome.kind != RX_REGRESSION && i < model->count; i++)
        sound &= model->means[i] >= 0 && model->means[i] <= 1;
    return sound ? RX_OK : rx_saved_invalid(root, "parameters", error);
}

const rx_model_type rx_baseline_type = {
    .name = "baseline",
    .summary = "the commonest class, or the mean",
    .abilities =
        RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_FOR_REGRESSION | RX_GIVES_PROBABILITIES,
    .saved_format = 1,
    .fit = fit,
    .predict = predict,
    .save = save,
    .load = load,
    .explain = explain,
};
