/* The few directions in which many correlated terms make an objective far steeper than its
 * diagonal says. Left alone, they shorten every step of a minimizer. */
#ifndef RX_MODEL_GLM_SMOOTH_DEFLATION_H
#define RX_MODEL_GLM_SMOOTH_DEFLATION_H

#include "minimize/preconditioner.h"
#include "model/glm/smooth/objective.h"

enum { RX_STIFF_DIRECTIONS = 24 };

/* Adds them to a diagonal factor of (X' diag(weights) X + the penalty) / the total weight. */
void rx_find_stiff_directions(rx_arena *arena, const rx_objective *objective, double l2,
                              const double *weights, rx_factor *factor);

#endif
