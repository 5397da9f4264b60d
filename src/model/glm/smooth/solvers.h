/* The two ways to minimize an objective. Both get fits that have their shape, penalty and zeroed
 * coefficients, and fill in the rest. */
#ifndef RX_MODEL_GLM_SMOOTH_SOLVERS_H
#define RX_MODEL_GLM_SMOOTH_SOLVERS_H

#include "model/glm/smooth/objective.h"

/* `minimizer: auto`: L-BFGS on top of a preconditioner that is renewed whenever that saves passes.
 * The fits advance together, sharing each pass. `starts` is NULL or has a fit to start from for
 * each. */
void rx_solve_together(rx_arena *arena, const rx_objective *objective, const rx_linear_fit *starts,
                       rx_linear_fit *fits, size_t count);
/* What that needs for each fit, apart from dense preconditioners. */
double rx_solver_bytes(const rx_design *design, size_t size);

/* The minimizer that the problem names, from all coefficients zero. */
void rx_solve_by_name(rx_arena *arena, const rx_objective *objective, rx_linear_fit *fit);

#endif
