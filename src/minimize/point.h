/* A point, with a function's value and gradient there. */
#ifndef RX_MINIMIZE_POINT_H
#define RX_MINIMIZE_POINT_H

#include "numeric/vector.h"

typedef struct {
    double *x, *gradient;
    double value;
} rx_point;

/* to - from, for two values of a smooth function. Near a minimum that difference is lost in
 * rounding long before the gradient is, and then the trapezoid rule gives it: the slopes are the
 * gradients at both ends times the whole step. */
static inline double rx_value_change(double from, double to, double slope_from, double slope_to) {
    double rounding = 1e-9 * fabs(from), trapezoid = (slope_from + slope_to) / 2;
    return fabs(to - from) <= rounding && fabs(trapezoid) <= 2 * rounding ? trapezoid : to - from;
}

#endif
