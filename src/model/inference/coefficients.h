/* The steps by which a model type fills an rx_inference. */
#ifndef RX_MODEL_INFERENCE_COEFFICIENTS_H
#define RX_MODEL_INFERENCE_COEFFICIENTS_H

#include "model/glm/least_squares.h"
#include "model/inference.h"

/* Work that grows with the cube of the coefficients' count is done for at most this many. */
enum { RX_MAX_INFERRED = 5000 };

/* A row with an estimate and nothing else. */
rx_coefficient rx_bare_coefficient(const char *class_name, const char *term, double estimate);

/* Appends one row for each term of a linear predictor, and returns the first. `states` may be
 * NULL. */
rx_coefficient *rx_list_coefficients(rx_arena *arena, const rx_transform *transform,
                                     const double *beta, const rx_term_state *states,
                                     const char *class_name, rx_inference *inference);

/* Whether the loss could still fall. A separated fit never counts as converged. */
bool rx_stopped_short(const rx_linear_problem *problem, const rx_linear_fit *fit);

/* Whether tests and intervals hold for `count` coefficients of the fit; if not, sets the note. */
bool rx_inference_holds(const rx_linear_problem *problem, const rx_linear_fit *fit, size_t count,
                        rx_inference *inference);

/* In the data's units, from the factor of the information matrix of one or more predictors. */
double *rx_standard_errors(rx_arena *arena, const rx_transform *transform,
                           const rx_cholesky *information);

/* Wald's test and interval: by Student's t, or with infinite `df` by the normal distribution. */
void rx_wald(rx_coefficient *row, double std_error, double df, double confidence);

/* The upper tail of the F distribution. */
double rx_f_tail(double statistic, double df, double residual_df);

void rx_add_diagnostic(rx_arena *arena, rx_inference *inference, const char *test, double statistic,
                       double p_value);

/* Sets up one test for each column, with the count of its coefficients that are not dropped as its
 * degrees of freedom. Test i is that of source i + 1. With too many columns there are none. */
void rx_list_term_tests(rx_arena *arena, const rx_transform *transform, const bool *dropped,
                        size_t count, rx_inference *inference);
/* `dropped`, and the terms of one source besides. */
bool *rx_without_source(rx_arena *arena, const rx_transform *transform, const bool *dropped,
                        size_t count, size_t source);

#endif
