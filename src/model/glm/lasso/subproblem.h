/* One step of the lasso's solver: the minimum of the penalty plus a quadratic model of the loss. */
#ifndef RX_MODEL_GLM_LASSO_SUBPROBLEM_H
#define RX_MODEL_GLM_LASSO_SUBPROBLEM_H

#include "model/glm/loss.h"

#include <gsl/gsl_rng.h>

typedef struct {
    const rx_sample *sample;
    const rx_loss *loss;
    size_t width, order; /* order = outputs * width */
    rx_penalty penalty;
    const bool *excluded; /* NULL, or one flag per term */
    const double *units;  /* per term: the slope that counts as a violation of 1 */

    /* The model is taken at `beta`. Its second derivatives are in `hessian` if that is given;
     * else they come from the design's `columns`. */
    const double *beta, *gradient, *hessian;
    rx_compressed columns;
    gsl_rng *random;
} rx_lasso_model;

/* How far a coefficient at `value`, where the loss has that slope, is from being optimal. */
double rx_lasso_violation(const rx_lasso_model *model, size_t coefficient, double value,
                          double slope);

/* The change of the penalty when a coefficient moves. */
double rx_lasso_penalty_change(const rx_lasso_model *model, size_t coefficient, double from,
                               double to);

/* Sets `next` to coefficients whose violations under the model are within `tolerance`. Only those
 * move that are not zero or not optimal at `beta`. False if it gave up short of that. */
bool rx_lasso_step(rx_arena *scratch, const rx_lasso_model *model, double tolerance, double *next);

#endif
