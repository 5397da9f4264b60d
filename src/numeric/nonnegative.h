/* Minimises a convex quadratic over the vectors that have no negative entry. */
#ifndef RX_NUMERIC_NONNEGATIVE_H
#define RX_NUMERIC_NONNEGATIVE_H

#include "base/arena.h"

/* Writes the x >= 0 that minimises x'Ax / 2 - b'x. `a` is symmetric and positive definite. The cost
 * grows as the fourth power of the order, so this is for a few unknowns. */
void rx_minimize_nonnegative(rx_arena *arena, size_t order, const double *a, const double *b,
                             double *x);

#endif
