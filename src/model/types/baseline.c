/* The guess that ignores every feature. Its parameters are the training rows' class shares (with
 * two classes, the positive one's alone), or their mean. */
#include "model/glm/fit_helpers.h"
#include "model/model.h"

#include <math.h>

static rx_status fit(rx_arena *arena, const rx_linear_problem *problem, const rx_penalty *penalties,
                     size_t count, rx_linear_fit *fits, rx_error *error) {
    (void)penalties, (void)count, (void)error;
    const rx_outcome *outcome = problem->outcome;
    const rx_truth *truth = &problem->sample.truth;
    double total = rx_total_weight(truth), *means = RX_NEW(arena, double, rx_score_runs(outcome));
    if (outcome->classes) {
        const double *totals = rx_class_totals(arena, truth, outcome->classes);
        for (size_t run = 0; run < rx_score_runs(outcome); run++)
            means[run] = totals[outcome->classes == 2 ? outcome->positive : run] / total;
    } else {
        for (size_t row = 0; row < truth->rows; row++)
            *means += rx_row_weight(truth, row) * truth->values[row];
        *means /= total;
    }
    fits[0] = (rx_linear_fit){.parameters = means,
                              .parameter_count = rx_score_runs(outcome),
                              .converged = true,
                              .objective = NAN};
    return RX_OK;
}

static void score(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                  const double *margins, rx_scores *scores) {
    (void)margins;
    scores->constant = true;
    scores->width = fit->parameter_count;
    scores->raw = rx_copy(arena, fit->parameters, fit->parameter_count, sizeof(double));
    if (outcome->classes)
        rx_scores_from_probabilities(arena, scores->raw, scores);
}

static bool well_formed(const rx_linear_fit *fit, const rx_outcome *outcome) {
    for (size_t i = 0; outcome->classes && i < fit->parameter_count; i++)
        if (fit->parameters[i] < 0 || fit->parameters[i] > 1)
            return false;
    return fit->outputs == 0 && fit->parameter_count == rx_score_runs(outcome);
}

const rx_model_type rx_baseline_type = {
    .name = "baseline",
    .summary = "the commonest class, or the mean",
    .abilities =
        RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_FOR_REGRESSION | RX_GIVES_PROBABILITIES,
    .fit = fit,
    .score = score,
    .well_formed = well_formed,
};
