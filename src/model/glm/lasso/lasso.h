/* The lasso and the elastic net, with exact zeros. */
#ifndef RX_MODEL_GLM_LASSO_LASSO_H
#define RX_MODEL_GLM_LASSO_LASSO_H

#include "model/glm/glm.h"

/* Every penalty has l1 > 0. */
rx_status rx_fit_lasso(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                       const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                       rx_error *error);

#endif
