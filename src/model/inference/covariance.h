/* The covariance of a fit's coefficients, and the standard errors and Wald statistics that follow
 * from it. It is kept as factors, since multiplying them out would lose the digits that nearly
 * collinear terms need. */
#ifndef RX_MODEL_INFERENCE_COVARIANCE_H
#define RX_MODEL_INFERENCE_COVARIANCE_H

#include "numeric/cholesky.h"

/* With R the factor of the information, the covariance is dispersion * (R'R)^-1, or for a sandwich
 * R^-1 meat R'^-1. The coefficients are on the design's scale, one linear predictor after another.
 * Dropped ones, and those of softmax's reference class, count as known to be 0. */
typedef struct {
    rx_cholesky information;
    double dispersion; /* the residual variance, or 1 for a likelihood; unused in a sandwich */
    double df;         /* of Student's t; infinite for the normal distribution */

    /* These are set by rx_set_meat(). */
    const double *meat;      /* its upper triangle; NULL if the covariance is the model's own */
    rx_cholesky padded_meat; /* finds the directions in which the meat is zero */
} rx_covariance;

/* Makes the covariance a sandwich, and keeps the pointer. */
void rx_set_meat(rx_arena *arena, rx_covariance *covariance, const double *meat);

rx_cholesky rx_factor_copy(rx_arena *arena, const rx_cholesky *factor);
rx_covariance rx_covariance_copy(rx_arena *arena, const rx_covariance *covariance);

/* The standard errors of `count` contrasts, each a row of information.order multipliers of the
 * coefficients. An error is NaN where the units of a sandwich cannot measure it. */
double *rx_contrast_errors(rx_arena *arena, const rx_covariance *covariance,
                           const double *contrasts, size_t count);

/* Wald's chi-squared, by a sandwich, for the hypothesis that the `tested` coefficients are all 0.
 * It is NaN if there are none, or if the units cannot measure them. */
double rx_wald_statistic(rx_arena *arena, const rx_covariance *covariance, const double *beta,
                         const bool *tested);

#endif
