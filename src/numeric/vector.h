/* Arithmetic on plain arrays of doubles, mostly by the BLAS. */
#ifndef RX_NUMERIC_VECTOR_H
#define RX_NUMERIC_VECTOR_H

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <stddef.h>

/* These four share a long vector among the threads, in pieces that depend on its size alone. */
double rx_inner_product(size_t size, const double *a, const double *b);
/* to += factor * from */
void rx_add_multiple(size_t size, double factor, const double *from, double *to);
/* out = base + factor * step, where a NULL base is 0 */
void rx_combine(size_t size, const double *base, double factor, const double *step, double *out);
/* x[i] *= factors[i] */
void rx_multiply_each(size_t size, const double *factors, double *x);

/* Use this in place of the BLAS's dasum, whose order of summation, and so whose last digits, follow
 * the address of `x` in OpenBLAS. */
static inline double rx_sum(size_t size, const double *x, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += x[i * stride];
    return sum;
}

static inline double rx_largest_entry(size_t size, const double *x) {
    return fabs(x[cblas_idamax((int)size, x, 1)]);
}

#endif
