/* Cubic B-splines without the first one, which the intercept makes redundant: R's bs().
 * `knots` rise and include each end once; inner knots lie strictly between and may repeat. */
#ifndef RX_FEATURES_TRANSFORM_SPLINE_H
#define RX_FEATURES_TRANSFORM_SPLINE_H

#include "base/arena.h"

enum { RX_SPLINE_DEGREE = 3 };

static inline size_t rx_spline_count(size_t knot_count) {
    return knot_count - 2 + RX_SPLINE_DEGREE;
}

/* Function number `which`, from 1. Beyond the ends the outermost cubics go on. */
double rx_spline_at(const double *knots, size_t knot_count, size_t which, double x);

typedef struct {
    double value, copies;
} rx_repeated;

/* Sorts `values`, and replaces the `count` knots by even quantiles (R's type 7) from the least
 * value to the greatest. Inner knots that fall on an end are left out; returns how many stay. */
size_t rx_spline_knots(rx_repeated *values, size_t value_count, double *knots, size_t count);

#endif
