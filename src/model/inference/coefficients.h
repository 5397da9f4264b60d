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

static inline bool rx_is_penalised(const rx_linear_fit *fit) {
    return fit->penalty.l1 > 0 || fit->penalty.l2 > 0;
}

/* Whether the loss could still fall. A separated fit never counts as converged. */
bool rx_stopped_short(const rx_linear_problem *problem, const rx_linear_fit *fit);

/* Whether tests and intervals hold for `count` coefficients of the fit; if not, sets the note. */
bool rx_inference_holds(const rx_linear_problem *problem, const rx_linear_fit *fit, size_t count,
                        rx_inference *inference);

/* The standard errors, in the data's units, of the terms of one linear predictor. */
double *rx_standard_errors(rx_arena *arena, const rx_transform *transform,
                           const rx_covariance *covariance, size_t output);

/* Wald's test and interval: by Student's t, or with infinite `df` by the normal distribution. */
void rx_wald(rx_coefficient *row, double std_error, double df, double confidence);

/* Keeps a copy of one of the model's `count` covariances, and names the method of a sandwich. */
void rx_keep_covariance(rx_arena *arena, const rx_linear_problem *problem,
                        const rx_covariance *covariance, size_t count, rx_inference *inference);
/* Applies rx_wald() to `count` rows, except those whose terms diverge. Adds to the note if a
 * sandwich leaves any without a standard error. `states` may be NULL. */
void rx_wald_rows(rx_arena *arena, const rx_linear_problem *problem, rx_coefficient *rows,
                  const double *errors, const rx_term_state *states, size_t count, double df,
                  double confidence, rx_inference *inference);

/* The upper tail of the F distribution. */
double rx_f_tail(double statistic, double df, double residual_df);

void rx_add_diagnostic(rx_arena *arena, rx_inference *inference, const char *test, double statistic,
                       double p_value);

/* Sets up one test for each column or product, with the count of its tested coefficients that are
 * not dropped as its degrees of freedom. A curved column is followed by a test of its non-linear
 * terms. With too many columns there are none. */
void rx_list_term_tests(rx_arena *arena, const rx_transform *transform, const bool *dropped,
                        size_t count, rx_inference *inference);
/* Flags, among `count` coefficients, those of the test's source and of the products that hold it.
 * Testing them together gives the same answer for any reference level. Also flags those in `also`,
 * unless that is NULL. */
bool *rx_tested_terms(rx_arena *arena, const rx_transform *transform, const bool *also,
                      size_t count, const rx_term_test *test);
/* Completes a test that has its `df`, as Wald's statistic over `df` against the F distribution. */
void rx_wald_f_test(rx_arena *arena, const rx_covariance *covariance, const double *beta,
                    const bool *tested, rx_term_test *test);

#endif
