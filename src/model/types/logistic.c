/* Logistic regression: the log-odds of the positive class are linear in the terms. */
#include "model/glm/firth.h"
#include "model/glm/fit_helpers.h"
#include "model/inference/likelihood.h"
#include "model/types/classifier.h"

static rx_status fit_logistic(rx_arena *arena, const rx_linear_problem *problem,
                              const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                              rx_error *error) {
    size_t positive = problem->outcome->positive;
    if (!problem->options.firth)
        return rx_fit_one_class(arena, problem, positive, penalties, count, fits, error);
    for (size_t i = 0; i < count; i++)
        RX_TRY(rx_fit_firth(arena, problem, &(rx_loss){RX_LOSS_LOGISTIC, 1, positive}, &fits[i],
                            error));
    return RX_OK;
}

static void score_logistic(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                           const double *margins, rx_scores *scores) {
    (void)fit, (void)outcome;
    scores->width = 1;
    rx_scores_from_log_odds(arena, margins, scores);
}

static const rx_linear_method method = {fit_logistic, score_logistic, rx_has_one_output,
                                        rx_infer_logistic};

const rx_model_type rx_logistic_type = {
    .name = "logistic",
    .summary = "two classes, cross-entropy loss",
    .description = {.text = "a logistic regression"},
    .abilities = RX_CLASSIFIER_ABILITIES | RX_TAKES_FIRTH,
    .hyperparameters = {&rx_ridge_penalty, &rx_lasso_penalty},
    RX_LINEAR_MODEL(&method),
};
