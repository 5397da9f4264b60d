/* The linear inequalities that define separation.
 *
 * Each row has one inequality for each class but its own: a'd = x'(d[own class] - d[other class])
 * >= 0, which says that moving the coefficients along d does not worsen the row's fit. a'd is the
 * inequality's slack. An inequality is tight if its slack is 0 for every d that satisfies them all.
 * The classes are separated if some inequality is not tight.
 *
 * A direction d has a block of `width` entries for each class but the reference class. Arrays with
 * a value for each inequality go row by row, with classes - 1 values for each row. */
#ifndef RX_MODEL_GLM_DEGENERACY_INEQUALITIES_H
#define RX_MODEL_GLM_DEGENERACY_INEQUALITIES_H

#include "model/glm/least_squares.h"
#include "model/glm/loss.h"

typedef struct {
    const rx_sample *sample;
    const rx_loss *loss;
    size_t other_classes, order, count;
    const bool *dropped; /* `order` flags of entries that stay 0 */
} rx_inequalities;

/* The output of the fit that a block of a direction belongs to. */
size_t rx_output_of_block(const rx_inequalities *set, size_t block);

/* a'd for every inequality. */
void rx_inequality_slacks(rx_arena *scratch, const rx_inequalities *set, const double *direction,
                          double *slacks);
/* The sum of value * a. */
void rx_inequality_sum(rx_arena *scratch, const rx_inequalities *set, const double *values,
                       double *sum);
/* The factor of the sum of weight * a a'. */
rx_cholesky rx_inequality_factor(rx_arena *arena, const rx_inequalities *set,
                                 const double *weights);

/* Given flags of some tight inequalities, flags them all. Returns whether any is not tight. If so,
 * the dropped columns of `tight_factor` span the solutions. */
bool rx_find_tight_inequalities(rx_arena *arena, const rx_inequalities *set, bool *tight,
                                rx_cholesky *tight_factor);

#endif
