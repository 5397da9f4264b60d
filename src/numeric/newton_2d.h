/* Newton's method for the intercept a and slope b that minimize a sum of terms f(a + b x). Each
 * caller limits the length of the steps in its own way. */
#ifndef RX_NUMERIC_NEWTON_2D_H
#define RX_NUMERIC_NEWTON_2D_H

#include <stddef.h>

typedef struct {
    double value, gradient[2];
    double hessian[3]; /* the second derivatives by a and a, a and b, b and b */
} rx_derivatives_2d;

/* Adds `count` terms to the gradient and Hessian, given the x, f' and f'' of each. */
static inline void rx_add_terms_2d(rx_derivatives_2d *sum, size_t count, const double *x,
                                   const double *first, const double *second) {
    for (size_t i = 0; i < count; i++) {
        sum->gradient[0] += first[i];
        sum->gradient[1] += first[i] * x[i];
        sum->hessian[0] += second[i];
        sum->hessian[1] += second[i] * x[i];
        sum->hessian[2] += second[i] * x[i] * x[i];
    }
}

/* Solves for the Newton step by Cramer's rule: it is `numerators` over the returned determinant. */
static inline double rx_newton_step_2d(const rx_derivatives_2d *at, double numerators[2]) {
    const double *g = at->gradient, *h = at->hessian;
    numerators[0] = h[1] * g[1] - h[2] * g[0];
    numerators[1] = h[1] * g[0] - h[0] * g[1];
    return h[0] * h[2] - h[1] * h[1];
}

#endif
