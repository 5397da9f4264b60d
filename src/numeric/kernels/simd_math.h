/* exp, log and the functions made of them, for a vector kernel. */
#ifndef RX_NUMERIC_KERNELS_SIMD_MATH_H
#define RX_NUMERIC_KERNELS_SIMD_MATH_H

#include "base/parallel.h"
#include "numeric/kernels/simd.h"

#include <float.h>
#include <math.h>

/* ln 2 in two parts; the first times an exponent is exact. */
static const double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
/* Adding this rounds to a whole number and leaves that in the lowest bits. */
static const double rounder = 0x1.8p52;
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

/* Horner's rule for an even number of coefficients, lowest first. The even and odd powers form
 * separate chains, so that their latencies overlap. */
SIMD_INLINE vector polynomial(vector x, const double *coefficients, size_t count) {
    vector square = x * x, even = broadcast(coefficients[count - 2]),
           odd = broadcast(coefficients[count - 1]);
#pragma GCC unroll 8
    for (size_t i = count - 2; i > 0; i -= 2) {
        even = fmadd(even, square, broadcast(coefficients[i - 2]));
        odd = fmadd(odd, square, broadcast(coefficients[i - 1]));
    }
    return fmadd(odd, x, even);
}

/* exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, and Taylor's series for exp(r). */
SIMD_INLINE vector exp_of(vector x) {
    static const double taylor[] = {1.0 / 2,        1.0 / 6,         1.0 / 24,
                                    1.0 / 120,      1.0 / 720,       1.0 / 5040,
                                    1.0 / 40320,    1.0 / 362880,    1.0 / 3628800,
                                    1.0 / 39916800, 1.0 / 479001600, 1 / 6227020800.0};
    x = where(magnitude(x) > 750, where(x > 0, broadcast(750), broadcast(-750)), x);
    vector rounded = fmadd(x, broadcast(M_LOG2E), broadcast(rounder)), k = rounded - rounder;
    vector r = fmadd(k, broadcast(-ln2_low), fmadd(k, broadcast(-ln2_high), x));
    vector near_one = 1 + fmadd(r * r, polynomial(r, taylor, RX_COUNT(taylor)), r);
    /* 2^k in two factors, since it may itself be out of range. */
    vector_bits both = (vector_bits)(rounded + 2.0 * EXPONENT_BIAS), half = both >> 1;
    return near_one * (vector)(half << FRACTION_BITS) * (vector)((both - half) << FRACTION_BITS);
}

/* ln((1 + s) / (1 - s)) for |s| <= 3 - 2 sqrt(2), that is of ratios within sqrt(2) of 1. */
SIMD_INLINE vector log_of_ratio(vector s) {
    static const double series[] = {2.0 / 1,  2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                    2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    return s * polynomial(s * s, series, RX_COUNT(series));
}

/* x = 2^k m with m within sqrt(2) of 1. */
SIMD_INLINE vector log_of(vector x) {
    vector_mask subnormal = x < DBL_MIN;
    vector_bits bits = (vector_bits)where(subnormal, x * 0x1p54, x),
                one = (vector_bits)broadcast(1);
    vector_bits exponent = (bits + one - (vector_bits)broadcast(M_SQRT1_2)) >> FRACTION_BITS;
    vector m = (vector)(bits + one - (exponent << FRACTION_BITS));
    vector k = (vector)(exponent + (vector_bits)broadcast(rounder)) - (rounder + EXPONENT_BIAS) -
               where(subnormal, broadcast(54), broadcast(0));
    vector y = fmadd(k, broadcast(ln2_high),
                     fmadd(k, broadcast(ln2_low), log_of_ratio((m - 1) / (m + 1))));
    y = where(x < INFINITY, y, x);
    return where(x <= 0, where(x == 0, broadcast(-INFINITY), broadcast(NAN)), y);
}

/* ln(1 + x) for x in [0, 1]; the upper part as ln(2) + ln((1 + x) / 2). */
SIMD_INLINE vector log1p_of(vector x) {
    vector upper = where(x > M_SQRT2 - 1, broadcast(1), broadcast(0));
    return fmadd(upper, broadcast(M_LN2), log_of_ratio((x - upper) / (x + (2 + upper))));
}

SIMD_INLINE vector sigmoid_of(vector x) {
    vector odds = exp_of(-magnitude(x));
    return where(x > 0, broadcast(1), odds) / (1 + odds);
}

SIMD_INLINE vector softplus_of(vector x) {
    return where(x > 0, x, broadcast(0)) + log1p_of(exp_of(-magnitude(x)));
}

SIMD_INLINE vector logit_of(vector p) {
    vector s = 2 * p - 1;
    return where(magnitude(s) < 3 - 2 * M_SQRT2, log_of_ratio(s), log_of(p / (1 - p)));
}

typedef enum { SIGMOID, SOFTPLUS, LOGIT } function;

SIMD_INLINE vector value_of(function f, vector x) {
    return f == SIGMOID ? sigmoid_of(x) : f == SOFTPLUS ? softplus_of(x) : logit_of(x);
}

SIMD_INLINE void map(function f, size_t count, const double *x, double *out) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        rx_prefetch_far_ahead(x + i);
        store(out + i, value_of(f, load(x + i)));
    }
    if (i < count)
        store_first(out + i, value_of(f, load_first(x + i, count - i)), count - i);
}

static KERNEL_TARGET void sigmoid_each(size_t count, const double *x, double *out) {
    map(SIGMOID, count, x, out);
}

static KERNEL_TARGET void softplus_each(size_t count, const double *x, double *out) {
    map(SOFTPLUS, count, x, out);
}

static KERNEL_TARGET void logit_each(size_t count, const double *p, double *out) {
    map(LOGIT, count, p, out);
}

/* Sets the derivatives of `count` rows from `at`, where `odds` is exp(-|margin|). Returns what each
 * row's loss exceeds ln(1 + odds) by. */
SIMD_INLINE vector logistic_derivatives(size_t at, size_t count, vector odds, vector weight,
                                        double *margins, const double *targets, double *curvature) {
    vector margin = load_first(margins + at, count);
    vector likely = 1 / (1 + odds), unlikely = odds * likely;
    vector miss = where(margin > 0, broadcast(1), broadcast(0)) - load_first(targets + at, count);
    store_first(margins + at, weight * (miss + where(margin > 0, -unlikely, unlikely)), count);
    if (curvature)
        store_first(curvature + at, weight * unlikely * likely, count);
    return miss * margin;
}

/* The weighted losses of those rows. */
SIMD_INLINE vector cross_entropy_of(size_t at, size_t count, vector odds, double *margins,
                                    const double *targets, const double *weights,
                                    double *curvature) {
    static const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
    vector weight = load_first(weights ? weights + at : ones, count);
    return weight * (logistic_derivatives(at, count, odds, weight, margins, targets, curvature) +
                     log1p_of(odds));
}

/* Two short loops over a batch keep more vectors in flight than one long loop. Without weights, the
 * batch's logarithms add up to that of a product, which is kept less 1 so that tiny losses keep
 * their digits. */
static KERNEL_TARGET double cross_entropy(size_t count, double *margins, const double *targets,
                                          const double *weights, double *curvature) {
    enum { BATCH = 32 };
    vector sum = {0}, odds[BATCH];
    size_t at = 0;
    while (count - at >= LANES) {
        size_t vectors = rx_min(BATCH, (count - at) / LANES);
        for (size_t v = 0; v < vectors; v++)
            odds[v] = exp_of(-magnitude(load(margins + at + v * LANES)));
        for (size_t v = 0; weights && v < vectors; v++, at += LANES)
            sum += cross_entropy_of(at, LANES, odds[v], margins, targets, weights, curvature);
        if (weights)
            continue;
        vector product = {0};
        for (size_t v = 0; v < vectors; v++, at += LANES) {
            sum +=
                logistic_derivatives(at, LANES, odds[v], broadcast(1), margins, targets, curvature);
            product = fmadd(product, odds[v], product + odds[v]);
        }
        sum += where(product < 1, log1p_of(product), log_of(1 + product));
    }
    if (at < count) {
        vector last = exp_of(-magnitude(load_first(margins + at, count - at)));
        sum += cross_entropy_of(at, count - at, last, margins, targets, weights, curvature);
    }
    return horizontal_sum(sum);
}

/* The loops take one class at a time for a batch of rows. Taking all classes of a row together
 * would thrash the cache when `stride` is a power of two. */
static KERNEL_TARGET void softmax(size_t classes, size_t count, size_t stride,
                                  const double *weights, double *values, double *log_totals) {
    enum { BATCH = 32 };
    size_t at = 0;
    for (size_t vectors; (vectors = rx_min(BATCH, (count - at) / LANES)); at += vectors * LANES) {
        vector highest[BATCH], totals[BATCH];
        double *first = values + at, *end = first + classes * stride;
        for (size_t v = 0; v < vectors; v++) {
            highest[v] = load(first + v * LANES);
            totals[v] = broadcast(0);
        }
        for (const double *run = first + stride; run < end; run += stride)
            for (size_t v = 0; v < vectors; v++) {
                vector margin = load(run + v * LANES);
                highest[v] = where(margin > highest[v], margin, highest[v]);
            }
        for (double *run = first; run < end; run += stride)
            for (size_t v = 0; v < vectors; v++) {
                vector share = exp_of(load(run + v * LANES) - highest[v]);
                store(run + v * LANES, share);
                totals[v] += share;
            }
        for (size_t v = 0; v < vectors; v++) {
            store(log_totals + at + v * LANES, highest[v] + log_of(totals[v]));
            totals[v] = (weights ? load(weights + at + v * LANES) : broadcast(1)) / totals[v];
        }
        for (double *run = first; run < end; run += stride)
            for (size_t v = 0; v < vectors; v++)
                store(run + v * LANES, load(run + v * LANES) * totals[v]);
    }
    rx_plain_kernel.softmax(classes, count - at, stride, weights ? weights + at : NULL, values + at,
                            log_totals + at);
}

#endif
