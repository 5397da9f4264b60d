/* The type `scores`: another system's answers, read from columns. Its one parameter says whether
 * they are probabilities. */
#include "model/predictor.h"

#include <math.h>

void rx_predictor_use_columns(rx_arena *arena, rx_predictor *predictor, const char *const *columns,
                              bool probabilities) {
    double parameter = probabilities;
    predictor->columns = columns;
    predictor->fit = (rx_linear_fit){.outputs = rx_score_runs(&predictor->outcome),
                                     .parameters = rx_copy(arena, &parameter, 1, sizeof parameter),
                                     .parameter_count = 1,
                                     .converged = true,
                                     .objective = NAN};
}

static void score(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                  const double *margins, rx_scores *scores) {
    scores->width = rx_score_runs(outcome);
    scores->raw = margins;
    scores->stated = fit->parameters[0] != 0;
    if (scores->stated)
        rx_scores_from_probabilities(arena, margins, scores);
}

static bool well_formed(const rx_linear_fit *fit, const rx_outcome *outcome) {
    return fit->outputs == rx_score_runs(outcome) && fit->parameter_count == 1;
}

const rx_model_type rx_scores_type = {
    .name = "scores",
    .summary = "another system's scores, read from the data",
    .abilities = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_TAKES_COLUMNS,
    .score = score,
    .well_formed = well_formed,
};
