/* The smooth losses of linear predictors, and the solvers that minimize them. */
#ifndef RX_MODEL_GLM_LOSS_H
#define RX_MODEL_GLM_LOSS_H

#include "model/glm/family.h"
#include "model/linear_fit.h"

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

#endif
