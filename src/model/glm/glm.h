/* Start here for generalised linear models: logistic, softmax and least-squares fits with l1 and l2
 * penalties.
 *
 *     family.h         each family's loss, derivatives and link
 *     loss.h           the loss's curvature and Hessian over a design
 *     penalty_path.c   hands each penalty to a solver, and finds it a start
 *     solver_rules.c   the thresholds by which solvers and preconditioners are chosen
 *     smooth/          the solvers for fits without l1
 *     lasso/           the solver for fits with l1
 *     degeneracy/      the tests for collinear terms, separated classes and extreme values
 *     least_squares.h  direct solution by Cholesky's method or QR
 *     firth.h          Firth's penalised likelihood */
#ifndef RX_MODEL_GLM_GLM_H
#define RX_MODEL_GLM_GLM_H

#include "model/glm/loss.h"

/* Makes one fit for each penalty. A fit without a penalty first drops collinear terms, and is
 * tested for separation afterwards. */
rx_status rx_fit_loss(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                      const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                      rx_error *error);

#endif
