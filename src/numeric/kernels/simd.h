/* The vector type of a kernel and its basic operations. A file that builds a kernel defines KERNEL,
 * KERNEL_NAME, KERNEL_TARGET and LANES (the doubles in a vector), includes this header, defines the
 * functions that it only declares, and then includes simd_kernel.h. */
#ifndef RX_NUMERIC_KERNELS_SIMD_H
#define RX_NUMERIC_KERNELS_SIMD_H

#include "numeric/kernels/kernel.h"
#include "numeric/prefetch.h"

#include <string.h>

#define SIMD_INLINE static inline __attribute__((always_inline)) KERNEL_TARGET

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t vector_bits __attribute__((vector_size(LANES * sizeof(double))));
typedef uint32_t vector_offsets __attribute__((vector_size(LANES * sizeof(uint32_t))));
/* What a comparison gives: all ones where it holds. */
typedef __typeof__((vector){0} < (vector){0}) vector_mask;

enum { WINDOW = 2 * LANES };

/* a * b + c, rounded once. */
SIMD_INLINE vector fmadd(vector a, vector b, vector c);
SIMD_INLINE vector load_bytes(const uint8_t *from);
SIMD_INLINE vector load_int32(const void *from);
/* The cells at `offsets` from `window`, which holds WINDOW cells. */
SIMD_INLINE vector permute(const void *window, vector_offsets offsets);
SIMD_INLINE vector permute_int32(const void *window, vector_offsets offsets);
/* Keeps a value in a register, where the compiler would load it again for each use. */
SIMD_INLINE vector in_register(vector x);

SIMD_INLINE vector broadcast(double value) {
    return value - (vector){0};
}

SIMD_INLINE vector load(const double *from) {
    vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

SIMD_INLINE void store(double *to, vector x) {
    memcpy(to, &x, sizeof x);
}

/* Loads `count` doubles and sets the rest of the vector to 0. */
SIMD_INLINE vector load_first(const double *from, size_t count) {
    vector x = {0};
    memcpy(&x, from, count * sizeof *from);
    return x;
}

SIMD_INLINE void store_first(double *to, vector x, size_t count) {
    memcpy(to, &x, count * sizeof *to);
}

SIMD_INLINE vector where(vector_mask condition, vector yes, vector no) {
    return (vector)((condition & (vector_mask)yes) | (~condition & (vector_mask)no));
}

SIMD_INLINE vector magnitude(vector x) {
    return (vector)((vector_bits)x & (UINT64_MAX >> 1));
}

SIMD_INLINE double horizontal_sum(vector x) {
    double __attribute__((vector_size(2 * sizeof(double)))) pairs[LANES / 2];
    memcpy(pairs, &x, sizeof x);
#pragma GCC unroll 4
    for (size_t i = 1; i < LANES / 2; i++)
        pairs[0] += pairs[i];
    return pairs[0][0] + pairs[0][1];
}

#endif
