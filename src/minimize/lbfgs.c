/* Limited-memory BFGS as a GSL minimizer type. */
#include "minimize/descent.h"
#include "minimize/methods.h"

enum { MEMORY = 10 };

typedef struct {
    gsl_block *storage;
    rx_descent descent;
} lbfgs_state;

static int lbfgs_alloc(void *context, size_t size) {
    lbfgs_state *state = context;
    state->storage = gsl_block_alloc(rx_descent_storage(size, MEMORY));
    if (!state->storage)
        return GSL_ENOMEM;
    state->descent = rx_descent_make(size, MEMORY, state->storage->data);
    return GSL_SUCCESS;
}

static int lbfgs_set(void *context, gsl_multimin_function_fdf *function, const gsl_vector *x,
                     double *value, gsl_vector *gradient, double step_size, double tol) {
    (void)step_size, (void)tol;
    lbfgs_state *state = context;
    rx_descent_set(&state->descent, function, x, value, gradient);
    return GSL_SUCCESS;
}

static int lbfgs_iterate(void *context, gsl_multimin_function_fdf *function, gsl_vector *x,
                         double *value, gsl_vector *gradient, gsl_vector *dx) {
    lbfgs_state *state = context;
    rx_descent_direction(&state->descent, NULL);
    return rx_descent_iterate(&state->descent, function, x, value, gradient, dx);
}

static int lbfgs_restart(void *context) {
    lbfgs_state *state = context;
    state->descent.secants = 0;
    return GSL_SUCCESS;
}

static void lbfgs_free(void *context) {
    lbfgs_state *state = context;
    gsl_block_free(state->storage);
}

static const gsl_multimin_fdfminimizer_type lbfgs = {
    "lbfgs", sizeof(lbfgs_state), lbfgs_alloc, lbfgs_set, lbfgs_iterate, lbfgs_restart, lbfgs_free};

const gsl_multimin_fdfminimizer_type *const rx_multimin_lbfgs = &lbfgs;
