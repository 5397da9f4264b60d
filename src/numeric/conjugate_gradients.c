/* Conjugate gradients (Nocedal and Wright, Numerical Optimization, algorithm 5.3). */
#include "numeric/conjugate_gradients.h"

#include "numeric/vector.h"

void rx_conjugate_gradients(const rx_linear_system *system, double *x, double *work) {
    size_t size = system->size;
    double *residual = work, *direction = work + size, *product = work + 2 * size;
    for (size_t i = 0; i < size; i++) {
        residual[i] = x[i];
        x[i] = direction[i] = 0;
    }
    double goal = 0, previous = INFINITY;
    for (size_t step = 0; step < system->most_steps; step++) {
        double squared = system->precondition(system->context, residual, product);
        if (step == 0)
            goal = system->reduction * squared;
        if (!(squared > goal))
            return;
        for (size_t i = 0; i < size; i++)
            direction[i] = product[i] + squared / previous * direction[i];
        double curvature = system->multiply(system->context, direction, product);
        if (!(curvature > 0)) {
            rx_add_multiple(size, 1, direction, x);
            return;
        }
        rx_add_multiple(size, squared / curvature, direction, x);
        rx_add_multiple(size, -squared / curvature, product, residual);
        previous = squared;
    }
}
