/* A point with a function's value and gradient there, and arithmetic on plain vectors. */
#ifndef RX_MINIMIZE_POINT_H
#define RX_MINIMIZE_POINT_H

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <stddef.h>

typedef struct {
    double *x, *gradient;
    double value;
} rx_point;

static inline double rx_inner_product(size_t size, const double *a, const double *b) {
    return cblas_ddot((int)size, a, 1, b, 1);
}

/* to += factor * from */
static inline void rx_add_multiple(size_t size, double factor, const double *from, double *to) {
    cblas_daxpy((int)size, factor, from, 1, to, 1);
}

static inline double rx_largest_entry(size_t size, const double *x) {
    return fabs(x[cblas_idamax((int)size, x, 1)]);
}

/* to - from, for two values of a smooth function. Near a minimum that difference is lost in
 * rounding long before the gradient is, and then the trapezoid rule gives it: the slopes are the
 * gradients at both ends times the whole step. */
static inline double rx_rise(double from, double to, double slope_from, double slope_to) {
    double rounding = 1e-9 * fabs(from), trapezoid = (slope_from + slope_to) / 2;
    return fabs(to - from) <= rounding && fabs(trapezoid) <= 2 * rounding ? trapezoid : to - from;
}

#endif
