/* Logistic regression under Firth's penalty, whose estimates are always finite. */
#ifndef RX_MODEL_GLM_FIRTH_H
#define RX_MODEL_GLM_FIRTH_H

#include "model/glm/loss.h"
#include "model/inference.h"

/* Drops collinear terms itself. */
rx_status rx_fit_firth(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                       rx_linear_fit *fit, rx_error *error);

/* Completes the listed coefficients, and tests the columns, by the penalised profile likelihood. */
void rx_profile_firth(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                      const rx_linear_fit *fit, double confidence, rx_inference *inference);

#endif
