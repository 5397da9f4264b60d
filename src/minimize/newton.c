/* Line-search Newton-CG (Nocedal and Wright, algorithm 7.1) as a GSL minimizer type. */
#include "minimize/descent.h"
#include "minimize/methods.h"
#include "numeric/conjugate_gradients.h"

#include <string.h>

enum { MOST_PRODUCTS = 250 };
/* Conjugate gradients stop at this share of the gradient's length. */
static const double FORCING = 0.02;

typedef struct {
    gsl_block *storage;
    rx_descent descent;
    gsl_multimin_function_fdf *function;
    double probe; /* the distance over which gradients are differenced */
} newton_state;

static int newton_alloc(void *context, size_t size) {
    newton_state *state = context;
    state->storage = gsl_block_alloc(3 * size + rx_descent_storage(size, 0));
    if (!state->storage)
        return GSL_ENOMEM;
    state->descent = rx_descent_make(size, 0, state->storage->data + 3 * size);
    return GSL_SUCCESS;
}

static int newton_set(void *context, gsl_multimin_function_fdf *function, const gsl_vector *x,
                      double *value, gsl_vector *gradient, double step_size, double tol) {
    (void)tol;
    newton_state *state = context;
    state->probe = step_size;
    rx_descent_set(&state->descent, function, x, value, gradient);
    return GSL_SUCCESS;
}

/* The coordinates are whitened already, so the preconditioner is the identity. */
static double copy_residual(void *context, const double *residual, double *out) {
    const newton_state *state = context;
    memcpy(out, residual, state->descent.size * sizeof *out);
    return rx_inner_product(state->descent.size, residual, residual);
}

/* The Hessian times a direction, as a difference of two gradients. */
static double hessian_product(void *context, const double *direction, double *out) {
    newton_state *state = context;
    rx_descent *d = &state->descent;
    double step = state->probe / cblas_dnrm2((int)d->size, direction, 1);
    memcpy(d->trial.x, d->here.x, d->size * sizeof(double));
    rx_add_multiple(d->size, step, direction, d->trial.x);
    gsl_vector_view x = gsl_vector_view_array(d->trial.x, d->size);
    gsl_vector_view gradient = gsl_vector_view_array(out, d->size);
    GSL_MULTIMIN_FN_EVAL_DF(state->function, &x.vector, &gradient.vector);
    for (size_t i = 0; i < d->size; i++)
        out[i] = (out[i] - d->here.gradient[i]) / step;
    return rx_inner_product(d->size, direction, out);
}

static int newton_iterate(void *context, gsl_multimin_function_fdf *function, gsl_vector *x,
                          double *value, gsl_vector *gradient, gsl_vector *dx) {
    newton_state *state = context;
    rx_descent *d = &state->descent;
    state->function = function;
    for (size_t i = 0; i < d->size; i++)
        d->direction[i] = -d->here.gradient[i];
    rx_linear_system system = {d->size,       MOST_PRODUCTS,   FORCING * FORCING,
                               copy_residual, hessian_product, state};
    rx_conjugate_gradients(&system, d->direction, state->storage->data);
    return rx_descent_iterate(d, function, x, value, gradient, dx);
}

static int newton_restart(void *context) {
    (void)context;
    return GSL_SUCCESS;
}

static void newton_free(void *context) {
    newton_state *state = context;
    gsl_block_free(state->storage);
}

static const gsl_multimin_fdfminimizer_type newton = {
    "newton",       sizeof(newton_state), newton_alloc, newton_set,
    newton_iterate, newton_restart,       newton_free};

const gsl_multimin_fdfminimizer_type *const rx_multimin_newton = &newton;
