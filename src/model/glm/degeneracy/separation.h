/* Whether the likelihood has no maximum, because some direction separates the classes. */
#ifndef RX_MODEL_GLM_DEGENERACY_SEPARATION_H
#define RX_MODEL_GLM_DEGENERACY_SEPARATION_H

#include "model/glm/glm.h"

/* Given an unpenalised logistic or softmax fit that has stopped, with `states` allocated: sets
 * `separated`, and if so clears `converged` and marks the diverging coefficients. */
rx_status rx_find_separation(rx_arena *scratch, const rx_linear_problem *problem,
                             const rx_loss *loss, rx_linear_fit *fit, rx_error *error);

#endif
