/* Cubic B-splines as in R's bs(): the first one is left out, since the intercept makes it
 * redundant. `knots` ascend and include each boundary once. Inner knots lie strictly between the
 * boundaries and may repeat. */
#ifndef RX_FEATURES_TRANSFORM_SPLINE_H
#define RX_FEATURES_TRANSFORM_SPLINE_H

#include "base/arena.h"

enum { RX_SPLINE_DEGREE = 3 };

/* The value at x of B-spline number `which`, from 1. Beyond the boundary knots it follows its
 * tangent, since a cubic would soon reach values that no training row supports. */
double rx_spline_at(const double *knots, size_t knot_count, size_t which, double x);
/* The same between the boundary knots, but beyond them the outermost cubics continue. */
double rx_spline_cubic_at(const double *knots, size_t knot_count, size_t which, double x);

typedef struct {
    double value, copies;
} rx_weighted_value;

/* Sorts `values`, and replaces the `count` knots by even quantiles (R's type 7) from the least
 * value to the greatest. Inner knots that fall on an end are left out; returns how many stay. */
size_t rx_spline_knots(rx_weighted_value *values, size_t value_count, double *knots, size_t count);

#endif
