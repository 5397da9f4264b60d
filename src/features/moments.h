/* Weighted sums of values and of their squares. */
#ifndef RX_FEATURES_MOMENTS_H
#define RX_FEATURES_MOMENTS_H

#include <stddef.h>

/* With d = value - shift, adds the sums of weight * d and of weight * d^2 to `sums`. Four chains
 * of additions run side by side, and compilers make vectors of them. */
static inline void rx_add_powers(size_t count, const double *values, double shift,
                                 const double *weights, double sums[2]) {
    double first[4] = {0}, second[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++) {
            double d = values[i + lane] - shift, weighted = weights[i + lane] * d;
            first[lane] += weighted;
            second[lane] += weighted * d;
        }
    sums[0] += (first[0] + first[1]) + (first[2] + first[3]);
    sums[1] += (second[0] + second[1]) + (second[2] + second[3]);
    for (; i < count; i++) {
        double d = values[i] - shift;
        sums[0] += weights[i] * d;
        sums[1] += weights[i] * d * d;
    }
}

#endif
