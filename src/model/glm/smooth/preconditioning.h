/* The approximate Hessians that precondition an objective, and what each costs to compute. */
#ifndef RX_MODEL_GLM_SMOOTH_PRECONDITIONING_H
#define RX_MODEL_GLM_SMOOTH_PRECONDITIONING_H

#include "minimize/preconditioner.h"
#include "model/glm/smooth/objective.h"

/* In order from the cheapest to the most accurate. The first two have a block for each output and
 * ignore how outputs are coupled, so with one output the last two are the same. */
typedef enum {
    RX_CURVATURE_DIAGONAL, /* of centred terms */
    RX_CURVATURE_BLOCKS,
    RX_CURVATURE_FULL
} rx_curvature_shape;

typedef struct {
    const rx_objective *objective;
    double l2;
    rx_curvature_shape shape;
    size_t rows; /* the size of the subsample that a dense block is estimated from */

    /* The rest lives in `arena`, which each measurement replaces. */
    rx_arena *parent, *arena;
    rx_preconditioner preconditioner;
    /* For each term, 1 / sqrt(its diagonal entry), the least of any block. */
    const double *term_scales;
    /* The loss's Hessian over the total weight, if it is small enough to share with other fits;
     * else NULL. */
    const double *hessian;
} rx_curvature;

/* Picks the best shape that is cheap to start with. Nothing is measured yet. */
rx_curvature rx_curvature_plan(rx_arena *arena, const rx_objective *objective, double l2);

/* The time that a measurement takes, in passes; infinite if it takes too much memory. */
double rx_curvature_cost(const rx_curvature *curvature, rx_curvature_shape shape);

/* Moves to a better shape once that costs no more than the passes spent, and says if it did. */
bool rx_curvature_upgrade(rx_curvature *curvature, size_t passes_spent);

/* Computes the preconditioner at `beta`. For `damping` see rx_damped_curvature(). */
void rx_curvature_measure(rx_curvature *curvature, const double *beta, double damping);
/* Builds the preconditioner from another fit's `hessian`, without a pass over the rows. */
void rx_curvature_borrow(rx_curvature *curvature, const double *hessian);

#endif
