/* Deflation of a diagonal preconditioner. Many correlated terms give the Hessian a few eigenvalues
 * far above its diagonal, which would shorten every step of a minimizer. */
#ifndef RX_MODEL_GLM_SMOOTH_DEFLATION_H
#define RX_MODEL_GLM_SMOOTH_DEFLATION_H

#include "minimize/preconditioner.h"
#include "model/glm/smooth/objective.h"

enum { RX_DEFLATED_DIRECTIONS = 24 };

/* Adds the leading eigenvectors to a diagonal factor of (X' diag(weights) X + the penalty) / the
 * total weight. */
void rx_find_deflation(rx_arena *arena, const rx_objective *objective, double l2,
                       const double *weights, rx_hessian_block *factor);

#endif
