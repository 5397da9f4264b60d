/* The guess that ignores every feature. Its parameters are the training rows' class shares (with
 * two classes, the positive one's alone), or their mean. */
#include "model/model.h"

#include <math.h>

static rx_status fit(rx_arena *arena, const rx_problem *problem, const rx_penalty *penalties,
                     size_t count, rx_fit *fits, rx_error *error) {
    (void)penalties, (void)count, (void)error;
    const rx_outcome *outcome = problem->outcome;
    const rx_truth *truth = &problem->sample.truth;
    double *means = RX_NEW(arena, double, rx_score_runs(outcome)), total = 0;
    for (size_t row = 0; row < truth->rows; row++) {
        double weight = truth->weights ? truth->weights[row] : 1;
        total += weight;
        if (!outcome->classes)
            means[0] += weight * truth->values[row];
        else if (outcome->classes > 2)
            means[truth->labels[row]] += weight;
        else if (truth->labels[row] == outcome->positive)
            means[0] += weight;
    }
    for (size_t i = 0; i < rx_score_runs(outcome); i++)
        means[i] /= total;
    fits[0] = (rx_fit){.parameters = means,
                       .parameter_count = rx_score_runs(outcome),
                       .converged = true,
                       .objective = NAN};
    return RX_OK;
}

static void score(rx_arena *arena, const rx_fit *fit, const rx_outcome *outcome,
                  const double *margins, rx_scores *scores) {
    (void)margins;
    scores->constant = true;
    scores->width = fit->parameter_count;
    scores->raw = rx_copy(arena, fit->parameters, fit->parameter_count, sizeof(double));
    if (outcome->classes)
        rx_scores_from_probabilities(arena, scores->raw, scores);
}

static bool well_formed(const rx_fit *fit, const rx_outcome *outcome) {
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
