/* Elementary functions of vectors. */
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

/* An even count of coefficients, lowest first; two chains, so that their latencies overlap. */
LANEWISE lanes polynomial(lanes x, const double *coefficients, size_t count) {
    lanes square = x * x, even = all(coefficients[count - 2]), odd = all(coefficients[count - 1]);
#pragma GCC unroll 8
    for (size_t i = count - 2; i > 0; i -= 2) {
        even = fused(even, square, all(coefficients[i - 2]));
        odd = fused(odd, square, all(coefficients[i - 1]));
    }
    return fused(odd, x, even);
}

/* exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, and Taylor's series for exp(r). */
LANEWISE lanes exp_of(lanes x) {
    static const double taylor[] = {1.0 / 2,        1.0 / 6,         1.0 / 24,
                                    1.0 / 120,      1.0 / 720,       1.0 / 5040,
                                    1.0 / 40320,    1.0 / 362880,    1.0 / 3628800,
                                    1.0 / 39916800, 1.0 / 479001600, 1 / 6227020800.0};
    x = choose(magnitude(x) > 750, choose(x > 0, all(750), all(-750)), x);
    lanes rounded = fused(x, all(M_LOG2E), all(rounder)), k = rounded - rounder;
    lanes r = fused(k, all(-ln2_low), fused(k, all(-ln2_high), x));
    lanes near_one = 1 + fused(r * r, polynomial(r, taylor, RX_COUNT(taylor)), r);
    /* 2^k in two factors, since it may itself be out of range. */
    lane_bits both = (lane_bits)(rounded + 2.0 * EXPONENT_BIAS), half = both >> 1;
    return near_one * (lanes)(half << FRACTION_BITS) * (lanes)((both - half) << FRACTION_BITS);
}

/* ln((1 + s) / (1 - s)) for |s| <= 3 - 2 sqrt(2), that is of ratios within sqrt(2) of 1. */
LANEWISE lanes log_of_ratio(lanes s) {
    static const double series[] = {2.0 / 1,  2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                    2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    return s * polynomial(s * s, series, RX_COUNT(series));
}

/* x = 2^k m with m within sqrt(2) of 1. */
LANEWISE lanes log_of(lanes x) {
    lane_mask subnormal = x < DBL_MIN;
    lane_bits bits = (lane_bits)choose(subnormal, x * 0x1p54, x), one = (lane_bits)all(1);
    lane_bits exponent = (bits + one - (lane_bits)all(M_SQRT1_2)) >> FRACTION_BITS;
    lanes m = (lanes)(bits + one - (exponent << FRACTION_BITS));
    lanes k = (lanes)(exponent + (lane_bits)all(rounder)) - (rounder + EXPONENT_BIAS) -
              choose(subnormal, all(54), all(0));
    lanes y = fused(k, all(ln2_high), fused(k, all(ln2_low), log_of_ratio((m - 1) / (m + 1))));
    y = choose(x < INFINITY, y, x);
    return choose(x <= 0, choose(x == 0, all(-INFINITY), all(NAN)), y);
}

/* ln(1 + x) for x in [0, 1]; the upper part as ln(2) + ln((1 + x) / 2). */
LANEWISE lanes log1p_of(lanes x) {
    lanes upper = choose(x > M_SQRT2 - 1, all(1), all(0));
    return fused(upper, all(M_LN2), log_of_ratio((x - upper) / (x + (2 + upper))));
}

LANEWISE lanes sigmoid_of(lanes x) {
    lanes odds = exp_of(-magnitude(x));
    return choose(x > 0, all(1), odds) / (1 + odds);
}

LANEWISE lanes softplus_of(lanes x) {
    return choose(x > 0, x, all(0)) + log1p_of(exp_of(-magnitude(x)));
}

LANEWISE lanes logit_of(lanes p) {
    lanes s = 2 * p - 1;
    return choose(magnitude(s) < 3 - 2 * M_SQRT2, log_of_ratio(s), log_of(p / (1 - p)));
}

typedef enum { EXP, LOG, SIGMOID, SOFTPLUS, LOGIT } function;

LANEWISE lanes value_of(function f, lanes x) {
    switch (f) {
    case EXP:
        return exp_of(x);
    case LOG:
        return log_of(x);
    case SIGMOID:
        return sigmoid_of(x);
    case SOFTPLUS:
        return softplus_of(x);
    default:
        return logit_of(x);
    }
}

LANEWISE void map(function f, size_t count, const double *x, double *out) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(out + i, value_of(f, load(x + i)));
    if (i < count)
        store_first(out + i, value_of(f, load_first(x + i, count - i)), count - i);
}

static KERNEL_TARGET void exp_each(size_t count, const double *x, double *out) {
    map(EXP, count, x, out);
}

static KERNEL_TARGET void log_each(size_t count, const double *x, double *out) {
    map(LOG, count, x, out);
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

/* The weighted losses of `count` rows from `at`; `odds` is exp(-|margin|). */
LANEWISE lanes cross_entropy_of(size_t at, size_t count, lanes odds, double *margins,
                                const double *targets, const double *weights, double *curvature) {
    static const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
    lanes weight = load_first(weights ? weights + at : ones, count);
    lanes margin = load_first(margins + at, count);
    lanes likely = 1 / (1 + odds), unlikely = odds * likely;
    lanes miss = choose(margin > 0, all(1), all(0)) - load_first(targets + at, count);
    store_first(margins + at, weight * (miss + choose(margin > 0, -unlikely, unlikely)), count);
    if (curvature)
        store_first(curvature + at, weight * unlikely * likely, count);
    return weight * fused(miss, margin, log1p_of(odds));
}

/* Two short loops over a batch keep more vectors in flight than one long loop. */
static KERNEL_TARGET double cross_entropy(size_t count, double *margins, const double *targets,
                                          const double *weights, double *curvature) {
    enum { BATCH = 32 };
    lanes sum = {0}, odds[BATCH];
    size_t at = 0;
    while (count - at >= LANES) {
        size_t vectors = rx_min(BATCH, (count - at) / LANES);
        for (size_t v = 0; v < vectors; v++)
            odds[v] = exp_of(-magnitude(load(margins + at + v * LANES)));
        for (size_t v = 0; v < vectors; v++, at += LANES)
            sum += cross_entropy_of(at, LANES, odds[v], margins, targets, weights, curvature);
    }
    if (at < count) {
        lanes last = exp_of(-magnitude(load_first(margins + at, count - at)));
        sum += cross_entropy_of(at, count - at, last, margins, targets, weights, curvature);
    }
    return sum_of_lanes(sum);
}

/* Each class's run is swept along the rows, since runs that lie a power of two apart would evict
 * each other from the cache. */
static KERNEL_TARGET void softmax(size_t classes, size_t count, size_t stride,
                                  const double *weights, double *values, double *log_totals) {
    enum { BATCH = 32 };
    size_t at = 0;
    for (size_t vectors; (vectors = rx_min(BATCH, (count - at) / LANES)); at += vectors * LANES) {
        lanes highest[BATCH], totals[BATCH];
        double *first = values + at, *end = first + classes * stride;
        for (size_t v = 0; v < vectors; v++) {
            highest[v] = load(first + v * LANES);
            totals[v] = all(0);
        }
        for (const double *run = first + stride; run < end; run += stride)
            for (size_t v = 0; v < vectors; v++) {
                lanes margin = load(run + v * LANES);
                highest[v] = choose(margin > highest[v], margin, highest[v]);
            }
        for (double *run = first; run < end; run += stride)
            for (size_t v = 0; v < vectors; v++) {
                lanes share = exp_of(load(run + v * LANES) - highest[v]);
                store(run + v * LANES, share);
                totals[v] += share;
            }
        for (size_t v = 0; v < vectors; v++) {
            store(log_totals + at + v * LANES, highest[v] + log_of(totals[v]));
            totals[v] = (weights ? load(weights + at + v * LANES) : all(1)) / totals[v];
        }
        for (double *run = first; run < end; run += stride)
            for (size_t v = 0; v < vectors; v++)
                store(run + v * LANES, load(run + v * LANES) * totals[v]);
    }
    rx_plain_kernel.softmax(classes, count - at, stride, weights ? weights + at : NULL, values + at,
                            log_totals + at);
}

#endif
