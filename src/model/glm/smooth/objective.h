/* The objective of a fit without l1: the summed loss plus the l2 penalty, divided by the rows'
 * total weight.
 *
 * Softmax's loss does not change when a number is added to a term's coefficient in every class. So
 * the solvers keep each term's sum over the classes at zero, and express the result against a
 * reference class afterwards. */
#ifndef RX_MODEL_GLM_SMOOTH_OBJECTIVE_H
#define RX_MODEL_GLM_SMOOTH_OBJECTIVE_H

#include "minimize/point.h"
#include "model/glm/loss.h"

typedef struct {
    const rx_linear_problem *problem;
    const rx_loss *loss;
    size_t width, size; /* of one output's coefficients, and of all */
    const bool *held;   /* `width` flags of terms that stay 0 */
    double total_weight;
    const double *intercept_contrast; /* see rx_intercept_contrast() */
    bool is_pilot;                    /* the fits are on a subsample, and only serve as starts */
    bool from_pilot;                  /* the fits start from pilot fits */

    /* Work space for as many points as one pass may serve. */
    size_t most_points;
    double *sums, *betas, *gradients;
    /* The latest pass's margins for each of `betas`, where keeping them costs little; else NULL. */
    double *margins;
} rx_objective;

rx_objective rx_objective_make(rx_arena *arena, const rx_linear_problem *problem,
                               const rx_loss *loss, const bool *held, size_t most_points);

/* Fills in each point's value and gradient under its own l2, in one pass over the rows. */
void rx_objective_evaluate(const rx_objective *objective, const double *l2, rx_point *const *points,
                           size_t count);

/* rx_damped_curvature(), which needs no pass at a point that was just evaluated. */
double *rx_objective_curvature(rx_arena *arena, const rx_objective *objective, const double *beta,
                               double damping);

/* The penalty's part of the value. */
double rx_objective_penalty(const rx_objective *objective, double l2, const double *beta);

/* Writes the best coefficients with no term but the intercept, and returns their value. */
double rx_objective_intercepts(rx_arena *scratch, const rx_objective *objective, double *beta);

/* Subtracts from each term's coefficients that of the `reference` output, or with RX_NONE their
 * mean. Only softmax has such freedom; other losses are left alone. */
void rx_set_reference_class(const rx_objective *objective, size_t reference, double *beta);

#endif
