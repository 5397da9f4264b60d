/* Finds the non-negative weights with which several models' held-out scores predict best together
 * (Breiman 1996). docs/models.md gives the objective. */
#ifndef RX_MODEL_STACKING_H
#define RX_MODEL_STACKING_H

#include "model/scores.h"

typedef struct {
    const rx_outcome *outcome;
    rx_truth truth; /* its weights count rows, since the penalty is set against their sum */
    /* For each member, finite log-odds, log-probabilities or predictions, laid out like the arrays
     * of rx_scores. */
    const double *const *inputs;
    size_t members;
} rx_stacking;

/* Writes one weight for each member. False if the search stopped short of the optimum. */
bool rx_stack(rx_arena *arena, const rx_stacking *problem, double *weights);

#endif
