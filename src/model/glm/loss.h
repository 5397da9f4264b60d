/* The smooth losses of linear predictors, and the solvers that minimize them. */
#ifndef RX_MODEL_GLM_LOSS_H
#define RX_MODEL_GLM_LOSS_H

#include "model/linear_fit.h"

typedef enum { RX_LOSS_LOGISTIC, RX_LOSS_SOFTMAX, RX_LOSS_SQUARED } rx_loss_kind;

typedef struct {
    rx_loss_kind kind;
    size_t outputs; /* softmax: one per class; else 1 */
    /* Logistic, and squared on classes: the class whose target is 1. Softmax: the class whose
     * coefficients stay 0 when there is no penalty. */
    size_t class_index;
} rx_loss;

/* The margin of a class that the training rows lack, against those they have: its probability,
 * which the likelihood would drive to 0, is about 1e-13. */
#define RX_ABSENT_MARGIN (-30.0)

/* For the rows first .. first + count - 1 of `truth`: returns the sum of weight * loss, replaces
 * the margins (values[output * count + i]) by weight * slope, and if `curvature` is given sets it
 * to weight * the second derivative by each margin, laid out likewise. To softmax a label beyond
 * its outputs is an absent class. */
double rx_loss_block(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                     double *values, double *curvature);

/* What second derivatives are made of, as `outputs` runs of all rows. Softmax: the probabilities.
 * Else: weight * the second derivative. */
double *rx_loss_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                          const double *beta);
/* The same, but a row's own class counts as at least as likely as `caution`: a badly missed row has
 * a slope, and next to no curvature to restrain a step. */
double *rx_cautious_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                              const double *beta, double caution);
/* The same for one output whose margins are known. */
double *rx_curvature_at_margins(rx_arena *arena, const rx_loss *loss, const rx_truth *truth,
                                const double *margins, double caution);

/* Softmax's Hessian from those probabilities. */
void rx_softmax_hessian(rx_arena *scratch, size_t classes, const rx_sample *sample,
                        const double *probabilities, double *hessian);

/* The Hessian of the summed loss at `beta`: (outputs * width)^2 entries. */
void rx_loss_hessian(rx_arena *scratch, const rx_loss *loss, const rx_sample *sample,
                     const double *beta, double *hessian);

/* Picks the solver for each penalty. Without one, it first drops collinear terms and afterwards
 * tests for separation. */
rx_status rx_fit_loss(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                      const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                      rx_error *error);

#endif
