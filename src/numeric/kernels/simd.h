/* A vector of LANES doubles, compiled for KERNEL_TARGET. The including file defines both macros,
 * then the functions declared here, and then includes lanes_kernel.h. */
#ifndef RX_NUMERIC_KERNELS_SIMD_H
#define RX_NUMERIC_KERNELS_SIMD_H

#include "numeric/kernels/kernel.h"

#include <string.h>

#define LANEWISE static inline __attribute__((always_inline)) KERNEL_TARGET

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t lane_bits __attribute__((vector_size(LANES * sizeof(double))));
typedef uint32_t lane_offsets __attribute__((vector_size(LANES * sizeof(uint32_t))));
/* What a comparison gives: all ones where it holds. */
typedef __typeof__((lanes){0} < (lanes){0}) lane_mask;

enum { WINDOW = 2 * LANES };

/* a * b + c, rounded once. */
LANEWISE lanes fused(lanes a, lanes b, lanes c);
LANEWISE lanes load_bytes(const uint8_t *from);
LANEWISE lanes load_int32(const void *from);
/* The cells at `offsets` from `window`, which holds WINDOW cells. */
LANEWISE lanes pick(const void *window, lane_offsets offsets);
LANEWISE lanes pick_int32(const void *window, lane_offsets offsets);
/* Keeps a value in a register, where the compiler would load it again for each use. */
LANEWISE lanes pinned(lanes x);

LANEWISE lanes all(double value) {
    return value - (lanes){0};
}

LANEWISE lanes load(const double *from) {
    lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

LANEWISE void store(double *to, lanes x) {
    memcpy(to, &x, sizeof x);
}

/* The other lanes are 0. */
LANEWISE lanes load_first(const double *from, size_t count) {
    lanes x = {0};
    memcpy(&x, from, count * sizeof *from);
    return x;
}

LANEWISE void store_first(double *to, lanes x, size_t count) {
    memcpy(to, &x, count * sizeof *to);
}

LANEWISE lanes choose(lane_mask condition, lanes yes, lanes no) {
    return (lanes)((condition & (lane_mask)yes) | (~condition & (lane_mask)no));
}

LANEWISE lanes magnitude(lanes x) {
    return (lanes)((lane_bits)x & (UINT64_MAX >> 1));
}

LANEWISE double sum_of_lanes(lanes x) {
    double __attribute__((vector_size(2 * sizeof(double)))) pairs[LANES / 2];
    memcpy(pairs, &x, sizeof x);
#pragma GCC unroll 4
    for (size_t i = 1; i < LANES / 2; i++)
        pairs[0] += pairs[i];
    return pairs[0][0] + pairs[0][1];
}

#endif
