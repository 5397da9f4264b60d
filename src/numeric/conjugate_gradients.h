/* Preconditioned conjugate gradients, which solve A x = b for a symmetric positive definite A that
 * is known only by its products with vectors. */
#ifndef RX_NUMERIC_CONJUGATE_GRADIENTS_H
#define RX_NUMERIC_CONJUGATE_GRADIENTS_H

#include <stddef.h>

typedef struct {
    size_t size, most_steps;
    /* The iteration ends when r' M^-1 r has fallen to this share of its first value, where r is the
     * residual and M the preconditioner. */
    double reduction;
    /* Writes M^-1 r and returns r' M^-1 r. It may return 0 to end the iteration by its own rule. */
    double (*precondition)(void *context, const double *residual, double *out);
    /* Writes A d and returns d' A d. */
    double (*multiply)(void *context, const double *direction, double *out);
    void *context;
} rx_linear_system;

/* `x` holds b at first, and the solution afterwards. `work` has room for three vectors. A direction
 * without positive curvature is added to `x` once and ends the iteration, which suits a Newton
 * step, since such a direction still leads downhill. */
void rx_conjugate_gradients(const rx_linear_system *system, double *x, double *work);

#endif
