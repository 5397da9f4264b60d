/* Line-search Newton-CG (Nocedal and Wright, algorithm 7.1) as a GSL minimizer type. */
#include "minimize/descent.h"
#include "minimize/methods.h"

#include <string.h>

enum { MOST_PRODUCTS = 250 };
/* Conjugate gradients stop at this share of the gradient's length. */
static const double FORCING = 0.02;

typedef struct {
    gsl_block *storage;
    rx_descent descent;
    double *residual, *conjugate;
    double probe;
} newton_state;

static int newton_alloc(void *context, size_t size) {
    newton_state *state = context;
    state->storage = gsl_block_alloc(2 * size + rx_descent_storage(size, 0));
    if (!state->storage)
        return GSL_ENOMEM;
    state->residual = state->storage->data;
    state->conjugate = state->residual + size;
    state->descent = rx_descent_make(size, 0, state->conjugate + size);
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

/* The Hessian times `conjugate`, in the trial point's storage. */
static const double *hessian_product(newton_state *state, gsl_multimin_function_fdf *function) {
    rx_descent *d = &state->descent;
    double step = state->probe / cblas_dnrm2((int)d->size, state->conjugate, 1);
    memcpy(d->trial.x, d->here.x, d->size * sizeof(double));
    rx_add_multiple(d->size, step, state->conjugate, d->trial.x);
    gsl_vector_view x = gsl_vector_view_array(d->trial.x, d->size);
    gsl_vector_view gradient = gsl_vector_view_array(d->trial.gradient, d->size);
    GSL_MULTIMIN_FN_EVAL_DF(function, &x.vector, &gradient.vector);
    for (size_t i = 0; i < d->size; i++)
        d->trial.gradient[i] = (d->trial.gradient[i] - d->here.gradient[i]) / step;
    return d->trial.gradient;
}

static void solve_for_direction(newton_state *state, gsl_multimin_function_fdf *function) {
    rx_descent *d = &state->descent;
    size_t size = d->size;
    for (size_t i = 0; i < size; i++) {
        d->direction[i] = 0;
        state->conjugate[i] = state->residual[i] = -d->here.gradient[i];
    }
    double squared = rx_inner_product(size, state->residual, state->residual);
    double goal = FORCING * FORCING * squared;
    for (size_t products = 0; products < MOST_PRODUCTS && squared > goal; products++) {
        const double *product = hessian_product(state, function);
        double curvature = rx_inner_product(size, state->conjugate, product);
        if (!(curvature > 0)) {
            /* Not convex this way, which leads downhill all the same. */
            rx_add_multiple(size, 1, state->conjugate, d->direction);
            return;
        }
        rx_add_multiple(size, squared / curvature, state->conjugate, d->direction);
        rx_add_multiple(size, -squared / curvature, product, state->residual);
        double previous = squared;
        squared = rx_inner_product(size, state->residual, state->residual);
        cblas_dscal((int)size, squared / previous, state->conjugate, 1);
        rx_add_multiple(size, 1, state->residual, state->conjugate);
    }
}

static int newton_iterate(void *context, gsl_multimin_function_fdf *function, gsl_vector *x,
                          double *value, gsl_vector *gradient, gsl_vector *dx) {
    newton_state *state = context;
    solve_for_direction(state, function);
    return rx_descent_iterate(&state->descent, function, x, value, gradient, dx);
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
