/* Random classification problems, and a check of fits that owes nothing to their solver. */
#ifndef RX_T_MODEL_SUPPORT_SMOOTH_H
#define RX_T_MODEL_SUPPORT_SMOOTH_H

#include "model/glm/loss.h"
#include "model/types/linear_model.h"

typedef struct {
    size_t rows, columns, classes;
    double density; /* below 1, the share of entries in a sparse design; 0: dense */
    bool weighted;
    uint64_t seed;
} problem_shape;

/* Correlated columns, and labels drawn from a softmax model of them. */
rx_linear_problem random_problem(rx_arena *arena, problem_shape shape);

/* One numeric column, and labels from 0 below `classes`. */
rx_linear_problem tiny_problem(rx_arena *arena, size_t rows, const double *cells,
                               const rx_label *labels, size_t classes);

rx_linear_fit fit_once(rx_arena *arena, const rx_model_type *type, const rx_linear_problem *problem,
                       double l2);

/* The largest relative change that a Newton step with the whole Hessian makes to a coefficient of
 * a logistic or softmax fit. Coefficients count as at least `small`. */
double distance_from_optimum(rx_arena *arena, const rx_linear_problem *problem,
                             const rx_linear_fit *fit, double small);

#endif
