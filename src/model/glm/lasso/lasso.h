/* The lasso and the elastic net, with exact zeros. Their solver also finishes the smooth fits that
 * extreme values or weights have stalled. */
#ifndef RX_MODEL_GLM_LASSO_LASSO_H
#define RX_MODEL_GLM_LASSO_LASSO_H

#include "model/glm/glm.h"

/* Every penalty has l1 > 0. */
rx_status rx_fit_lasso(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                       const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                       rx_error *error);

/* Checks a fit without l1 by the strict rule for extreme values and weights, and takes it on to the
 * optimum if it falls short. `held` flags the terms that stay 0. */
rx_status rx_finish_strictly(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                             const bool *held, rx_linear_fit *fit, rx_error *error);

#endif
