/* The sums of powers and the extremes of an array, for a vector kernel. The plain kernel takes the
 * values that do not fill a vector. */
#ifndef RX_NUMERIC_KERNELS_SIMD_SUMMARIES_H
#define RX_NUMERIC_KERNELS_SIMD_SUMMARIES_H

#include "numeric/kernels/simd.h"

#include <math.h>

static KERNEL_TARGET void add_powers(size_t count, const double *x, const double *weights,
                                     double sums[5]) {
    vector added[5] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vector value = load(x + i), term = weights ? load(weights + i) : broadcast(1);
#pragma GCC unroll 5
        for (size_t k = 0; k < 5; k++, term *= value)
            added[k] += term;
    }
#pragma GCC unroll 5
    for (size_t k = 0; k < 5; k++)
        sums[k] += horizontal_sum(added[k]);
    rx_plain_kernel.add_powers(count - i, x + i, weights ? weights + i : NULL, sums);
}

static KERNEL_TARGET rx_extremes extremes(size_t count, const double *x) {
    vector least = broadcast(INFINITY), most = -least;
    vector_mask are_numbers = least > most;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        rx_prefetch_far_ahead(x + i);
        vector value = load(x + i);
        least = where(value < least, value, least);
        most = where(value > most, value, most);
        are_numbers &= value <= INFINITY;
    }
    rx_extremes found = rx_plain_kernel.extremes(count - i, x + i);
    for (size_t lane = 0; lane < LANES; lane++)
        found = (rx_extremes){fmin(found.least, least[lane]), fmax(found.most, most[lane]),
                              found.has_nan || !are_numbers[lane]};
    return found;
}

#endif
