/* The curvature and the Hessian of a family's loss over the rows of a design. */
#ifndef RX_MODEL_GLM_LOSS_H
#define RX_MODEL_GLM_LOSS_H

#include "model/glm/family.h"
#include "model/linear_fit.h"

/* Returns `outputs` runs of one value per row, from which the Hessian is built. They are the class
 * probabilities for softmax, and otherwise weight * the loss's second derivative. */
double *rx_loss_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                          const double *beta);
/* The same, but each row's own class counts as having a probability of at least `damping`. A badly
 * misclassified row has a large gradient and almost no curvature, so an undamped Newton step would
 * overshoot. */
double *rx_damped_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                            const double *beta, double damping);
/* The same for one output whose margins are known. */
double *rx_curvature_at_margins(rx_arena *arena, const rx_loss *loss, const rx_truth *truth,
                                const double *margins, double damping);

/* Softmax's Hessian from those probabilities. */
void rx_softmax_hessian(rx_arena *scratch, size_t classes, const rx_sample *sample,
                        const double *probabilities, double *hessian);

/* The Hessian of the summed loss at `beta`: (outputs * width)^2 entries. */
void rx_loss_hessian(rx_arena *scratch, const rx_loss *loss, const rx_sample *sample,
                     const double *beta, double *hessian);

#endif
