/* What the linear solvers and their inference share: weighted sums over rows, the loss curve, and
 * the set-up of a fit. */
#ifndef RX_MODEL_GLM_FIT_HELPERS_H
#define RX_MODEL_GLM_FIT_HELPERS_H

#include "model/glm/glm.h"

double rx_total_weight(const rx_truth *truth);
/* NULL weights are 1. */
double rx_weighted_mean(const rx_truth *truth, const double *values);

/* A regression's values, or with classes 1 for the positive one and else 0. */
const double *rx_numeric_targets(rx_arena *arena, const rx_outcome *outcome, const rx_truth *truth);

/* X beta: `outputs` runs of one value per row. */
double *rx_margins_of(rx_arena *arena, const rx_design *design, const double *beta, size_t outputs);

/* The sum of weight * loss, and its gradient unless that is NULL. */
double rx_summed_loss(rx_arena *scratch, const rx_loss *loss, const rx_sample *sample,
                      const double *beta, double *gradient);

/* The same over the problem's held-out rows; NaN without any. */
double rx_held_out_loss(rx_arena *scratch, const rx_linear_problem *problem, const rx_loss *loss,
                        const double *beta);

/* Appends the fit's present state to its curve, given its summed loss and its objective's largest
 * gradient entry. `held_out_loss` is a sum too, and ignored without held-out rows. */
void rx_extend_curve(rx_arena *arena, const rx_linear_problem *problem, rx_linear_fit *fit,
                     double loss, double held_out_loss, double gradient);

/* About `count` rows of a sample, spread evenly over it. */
rx_sample rx_subsample_evenly(rx_arena *arena, const rx_sample *sample, size_t count);

/* One flag for each coefficient of the fit. */
bool *rx_dropped_terms(rx_arena *arena, const rx_linear_fit *fit);

/* Flags the problem's excluded terms and, without a penalty, the collinear ones. Gives a fit of
 * one output its shape, its penalty, zero coefficients and their states. */
rx_status rx_begin_fit(rx_arena *arena, const rx_linear_problem *problem, rx_penalty penalty,
                       rx_linear_fit *fit, rx_error *error);

/* The vector whose product with a design's coefficients is the intercept in the data's units. */
double *rx_intercept_contrast(rx_arena *arena, const rx_transform *transform);

/* The `score` and `well_formed` of model types that have one output and score rows by its
 * margin. */
void rx_score_margins(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                      const double *margins, rx_scores *scores);
bool rx_has_one_output(const rx_linear_fit *fit, const rx_outcome *outcome);

#endif
