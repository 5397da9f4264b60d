/* Two solvers for the linear support vector machine, which minimizes
 *
 *     sum weight * max(0, 1 - sign * x beta) + l2/2 |beta less its intercept|^2.
 *
 * At the optimum l2 beta = sum weight * alpha * sign * x, and that sum's intercept is 0. A row's
 * dual variable alpha is 1 inside the margin, 0 outside it and anything between on it. Both solvers
 * go one step at a time, and a step returns the largest violation of these conditions, in units of
 * the margin. */
#ifndef RX_MODEL_SVM_HINGE_H
#define RX_MODEL_SVM_HINGE_H

#include "model/linear_fit.h"

typedef struct {
    const rx_sample *sample;
    const double *signs; /* 1 for the positive class, else -1 */
    double l2;
    double *beta, *alphas;
} rx_hinge;

/* Coordinate descent on the dual variables, which is quick on sparse rows with many terms.
 * It starts from the dual variables and the intercept. */
typedef struct rx_hinge_dual rx_hinge_dual;
rx_hinge_dual *rx_hinge_dual_new(rx_arena *arena, const rx_hinge *hinge, const rx_compressed *rows);
double rx_hinge_dual_step(rx_hinge_dual *dual, double tolerance);
/* The work so far, in passes over all rows. */
double rx_hinge_dual_passes(const rx_hinge_dual *dual);

/* Newton's method: some dozens of steps, however the terms are correlated or scaled. It starts from
 * the dual variables and the coefficients. */
typedef struct rx_hinge_newton rx_hinge_newton;
rx_hinge_newton *rx_hinge_newton_new(rx_arena *arena, const rx_hinge *hinge);
double rx_hinge_newton_step(rx_hinge_newton *newton);

#endif
