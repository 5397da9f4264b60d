/* The directions in which a classifier's coefficients can move without harm to any row.
 *
 * Every row has a contest against each class but its own. Moving along d changes the contest's lead
 * by a'd = x'(d[own class] - d[rival]). The cone holds the d with a'd >= 0 in every contest, and a
 * contest is tied if a'd = 0 all over the cone.
 *
 * Directions have `width` entries for each class but the reference class, whose own are 0.
 * Values per contest lie row after row, classes - 1 for each. */
#ifndef RX_MODEL_GLM_DEGENERACY_INEQUALITIES_H
#define RX_MODEL_GLM_DEGENERACY_INEQUALITIES_H

#include "model/glm/least_squares.h"
#include "model/glm/loss.h"

typedef struct {
    const rx_sample *sample;
    const rx_loss *loss;
    size_t rivals, order, contests;
    const bool *dropped; /* `order` flags of entries that stay 0 */
} rx_cone;

/* The output that the given run of a direction belongs to. */
size_t rx_cone_output(const rx_cone *cone, size_t run);

/* a'd for every contest. */
void rx_cone_leads(rx_arena *scratch, const rx_cone *cone, const double *direction, double *leads);
/* The sum of value * a. */
void rx_cone_sum(rx_arena *scratch, const rx_cone *cone, const double *values, double *sum);
/* The factor of the sum of weight * a a'. */
rx_triangle rx_cone_factor(rx_arena *arena, const rx_cone *cone, const double *weights);

/* Given flags of some tied contests, flags them all. Returns whether any contest is not tied;
 * then the dropped terms of `tied_factor` span the cone. */
bool rx_cone_find_ties(rx_arena *arena, const rx_cone *cone, bool *tied, rx_triangle *tied_factor);

#endif
