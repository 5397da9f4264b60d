/* Cubic splines of two kinds. B-splines are as in R's bs(): the first one is left out, since the
 * intercept makes it redundant. Restricted splines are as in Harrell's rms::rcs(). `knots` ascend
 * and include each boundary once. Inner knots lie strictly between the boundaries, and those of
 * B-splines may repeat. */
#ifndef RX_FEATURES_TRANSFORM_SPLINE_H
#define RX_FEATURES_TRANSFORM_SPLINE_H

#include "base/arena.h"

enum { RX_SPLINE_DEGREE = 3, RX_LEAST_RESTRICTED_KNOTS = 3, RX_MOST_RESTRICTED_KNOTS = 7 };

/* The value at x of B-spline number `which`, from 1. Beyond the boundary knots it follows its
 * tangent, since a cubic would soon reach values that no training row supports. */
double rx_spline_at(const double *knots, size_t knot_count, size_t which, double x);
/* The same between the boundary knots, but beyond them the outermost cubics continue. */
double rx_spline_cubic_at(const double *knots, size_t knot_count, size_t which, double x);

typedef struct {
    double value, copies; /* neither is NaN */
} rx_weighted_value;

/* Sorts `values`, and replaces the `count` knots by even quantiles (R's type 7) from the least
 * value to the greatest. Inner knots that fall on an end are left out; returns how many stay. */
size_t rx_spline_knots(rx_arena *arena, rx_weighted_value *values, size_t value_count,
                       double *knots, size_t count);

/* The value at x of a restricted spline's non-linear term number `which`, from 1 to knot_count - 2.
 * It is 0 below the first knot, linear above the last, and in the units of x. */
double rx_restricted_spline_at(const double *knots, size_t knot_count, size_t which, double x);
/* Replaces each of `x` by that value. */
void rx_restricted_spline(const double *knots, size_t knot_count, size_t which, double *x,
                          size_t count);
/* Sorts `values`, and replaces the `count` knots by Harrell's quantiles (R's type 7), of which
 * equal ones are merged. Returns how many stay, or 0 if they or the values are too few for a curve.
 */
size_t rx_restricted_knots(rx_arena *arena, rx_weighted_value *values, size_t value_count,
                           double *knots, size_t count);

#endif
