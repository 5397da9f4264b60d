/* Whether the residuals of least squares look normal, independent and equal in variance. */
#ifndef RX_MODEL_INFERENCE_RESIDUAL_TESTS_H
#define RX_MODEL_INFERENCE_RESIDUAL_TESTS_H

#include "model/inference/coefficients.h"

/* Adds the three tests, and a finding for each that rejects. `factor` is that of X'WX. A test that
 * needs an argument that is NULL stays empty. */
void rx_test_residuals(rx_arena *arena, const rx_linear_problem *problem, const double *residuals,
                       const rx_cholesky *factor, rx_inference *inference, rx_findings *findings);

#endif
