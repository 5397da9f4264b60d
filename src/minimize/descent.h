/* Line searches along quasi-Newton directions (Nocedal and Wright, Numerical Optimization, chapters
 * 3 and 7). The caller evaluates the function, so it can serve several descents at once:
 *
 *     fill `here`
 *     repeat: rx_descent_direction(), rx_descent_begin(),
 *             then fill in `trial` and call rx_descent_check_trial() while that says RX_TRY_AGAIN
 */
#ifndef RX_MINIMIZE_DESCENT_H
#define RX_MINIMIZE_DESCENT_H

#include "minimize/point.h"
#include "minimize/preconditioner.h"

#include <gsl/gsl_multimin.h>

enum { RX_MOST_SECANTS = 30 };

typedef struct {
    size_t size;
    rx_point here, trial;
    double *direction;

    /* The line search: the step being tried, within a bracket. */
    double slope, step, too_short, too_long;
    size_t tries;

    /* A ring of the latest moves, with the gradient's change over each. */
    size_t memory, secants, newest;
    double *moves, *changes;
    double curvatures[RX_MOST_SECANTS];
} rx_descent;

typedef enum { RX_MOVED, RX_TRY_AGAIN, RX_STUCK } rx_trial_result;

/* The doubles of storage that a descent needs to remember `memory` secants. */
size_t rx_descent_storage(size_t size, size_t memory);
rx_descent rx_descent_make(size_t size, size_t memory, double *storage);

/* Sets `direction` to the L-BFGS step, which builds on the preconditioner if there is one. Returns
 * the decrement, -gradient . direction: twice the fall that the step promises. */
double rx_descent_direction(rx_descent *descent, const rx_preconditioner *preconditioner);

/* Puts `trial` a whole step along `direction`. False if that does not lead downhill. */
bool rx_descent_begin(rx_descent *descent);

/* Moves `here` to the trial if that meets Wolfe's conditions, or else picks another trial. */
rx_trial_result rx_descent_check_trial(rx_descent *descent);

/* For GSL minimizer types. The first evaluates `here` at x. The second searches along `direction`,
 * and returns GSL_ENOPROG if it finds nothing lower. */
void rx_descent_set(rx_descent *descent, gsl_multimin_function_fdf *function, const gsl_vector *x,
                    double *value, gsl_vector *gradient);
int rx_descent_iterate(rx_descent *descent, gsl_multimin_function_fdf *function, gsl_vector *x,
                       double *value, gsl_vector *gradient, gsl_vector *dx);

#endif
