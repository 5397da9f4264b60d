/* What stands behind a minimizer's name: one of GSL's method tables, or one of ours. */
#ifndef RX_MINIMIZE_METHODS_H
#define RX_MINIMIZE_METHODS_H

#include "minimize/minimizers.h"

#include <gsl/gsl_multimin.h>
#include <stdbool.h>

struct rx_minimizer {
    const char *name;
    /* One of the two. GSL's tables are variables, so a constant row holds their addresses. */
    const gsl_multimin_fdfminimizer_type *const *with_gradient;
    const gsl_multimin_fminimizer_type *const *without_gradient;
    bool second_order; /* keeps nothing between steps, and probes the curvature at each */
};

/* Limited-memory BFGS. It ignores `step_size` and `tol`. */
extern const gsl_multimin_fdfminimizer_type *const rx_multimin_lbfgs;

/* Newton's method, by conjugate gradients on Hessian-vector products. These are differences of
 * gradients `step_size` apart, so the Hessian is never formed. It ignores `tol`. */
extern const gsl_multimin_fdfminimizer_type *const rx_multimin_newton;

#endif
