/* Elementary functions over arrays, by the kernel chosen at start-up. They are right to a few
 * units in the last place, infinities and NaN included, and an element's result does not depend on
 * its position. Output may be the input. They start no threads. */
#ifndef RX_NUMERIC_ELEMENTWISE_H
#define RX_NUMERIC_ELEMENTWISE_H

#include <stddef.h>

/* "plain", "avx2" or "avx512"; RUNEXP_KERNEL overrides the choice. */
const char *rx_kernel_name(void);

/* 1 / (1 + exp(-x)) */
void rx_vector_sigmoid(size_t count, const double *x, double *out);
/* log(1 + exp(x)) */
void rx_vector_softplus(size_t count, const double *x, double *out);
/* log(p / (1 - p)) */
void rx_vector_logit(size_t count, const double *p, double *out);

/* The cross-entropy of finite log-odds against targets in [0, 1]. Returns the sum of weight * loss,
 * replaces each margin by weight * (p - target), and sets curvature to weight * p * (1 - p).
 * `weights` and `curvature` may be NULL. */
double rx_vector_cross_entropy(size_t count, double *margins, const double *targets,
                               const double *weights, double *curvature);
/* The softmax of `count` rows, whose value for class k is values[k * stride + row]. Replaces the
 * values by weight * probability, and gives each row's log-sum-exp. NULL weights are 1. */
void rx_vector_softmax(size_t classes, size_t count, size_t stride, const double *weights,
                       double *values, double *log_totals);

#endif
