/* L-BFGS's two-loop recursion, and a line search for Wolfe's conditions. */
#include "minimize/descent.h"

enum { MOST_TRIES = 40 };
static const double WOLFE_DECREASE = 1e-4, WOLFE_CURVATURE = 0.9;

size_t rx_descent_storage(size_t size, size_t memory) {
    return (5 + 2 * memory) * size;
}

rx_descent rx_descent_make(size_t size, size_t memory, double *storage) {
    return (rx_descent){.size = size,
                        .here = {.x = storage, .gradient = storage + size},
                        .trial = {.x = storage + 2 * size, .gradient = storage + 3 * size},
                        .direction = storage + 4 * size,
                        .memory = memory,
                        .moves = storage + 5 * size,
                        .changes = storage + (5 + memory) * size};
}

static size_t slot_of_age(const rx_descent *d, size_t age) {
    return (d->newest + d->memory - age) % d->memory;
}

/* Multiplies `direction` by the first guess at the inverse Hessian: the preconditioner's, scaled to
 * match the newest secant. Between line searches the trial's gradient is free as work space. */
static void apply_first_guess(rx_descent *d, const rx_preconditioner *preconditioner) {
    double *work = d->trial.gradient;
    if (d->secants > 0) {
        const double *change = d->changes + d->newest * d->size;
        if (preconditioner) {
            rx_whiten(preconditioner, change, work);
            change = work;
        }
        double scale = d->curvatures[d->newest] / rx_inner_product(d->size, change, change);
        cblas_dscal((int)d->size, scale, d->direction, 1);
    }
    if (preconditioner) {
        rx_whiten(preconditioner, d->direction, d->direction);
        rx_unwhiten(preconditioner, d->direction, d->direction);
    }
}

double rx_descent_direction(rx_descent *d, const rx_preconditioner *preconditioner) {
    size_t size = d->size;
    double shares[RX_MOST_SECANTS];
    rx_combine(size, NULL, -1, d->here.gradient, d->direction);
    size_t age = 0;
    for (; age < d->secants; age++) {
        size_t slot = slot_of_age(d, age);
        shares[age] =
            rx_inner_product(size, d->moves + slot * size, d->direction) / d->curvatures[slot];
        rx_add_multiple(size, -shares[age], d->changes + slot * size, d->direction);
    }
    apply_first_guess(d, preconditioner);
    while (age-- > 0) {
        size_t slot = slot_of_age(d, age);
        double share =
            rx_inner_product(size, d->changes + slot * size, d->direction) / d->curvatures[slot];
        rx_add_multiple(size, shares[age] - share, d->moves + slot * size, d->direction);
    }
    return -rx_inner_product(size, d->here.gradient, d->direction);
}

static void place_trial(rx_descent *d, double step) {
    d->step = step;
    rx_combine(d->size, d->here.x, step, d->direction, d->trial.x);
}

bool rx_descent_begin(rx_descent *d) {
    d->slope = rx_inner_product(d->size, d->here.gradient, d->direction);
    d->too_short = 0;
    d->too_long = INFINITY;
    d->tries = 0;
    place_trial(d, 1);
    return d->slope < 0;
}

static void accept_trial(rx_descent *d, double slope) {
    double curvature = d->step * (slope - d->slope);
    if (d->memory > 0 && curvature > 0) {
        d->newest = (d->newest + 1) % d->memory;
        d->secants += d->secants < d->memory;
        d->curvatures[d->newest] = curvature;
        size_t at = d->newest * d->size;
        rx_combine(d->size, NULL, d->step, d->direction, d->moves + at);
        rx_combine(d->size, d->trial.gradient, -1, d->here.gradient, d->changes + at);
    }
    rx_point left = d->here;
    d->here = d->trial;
    d->trial = left;
}

/* The lowest point of the parabola through what is known, kept well inside the bracket. */
static double next_step(const rx_descent *d, double rise) {
    if (isinf(d->too_long))
        return 4 * d->step;
    if (d->too_short > 0)
        return (d->too_short + d->too_long) / 2;
    double predicted = -d->slope * d->step;
    return d->step * fmin(fmax(predicted / (2 * (rise + predicted)), 0.1), 0.5);
}

rx_trial_result rx_descent_check_trial(rx_descent *d) {
    double slope = rx_inner_product(d->size, d->trial.gradient, d->direction);
    double rise =
        rx_value_change(d->here.value, d->trial.value, d->step * d->slope, d->step * slope);
    /* Written so that NaN counts as no fall. */
    bool fell = rise <= WOLFE_DECREASE * d->step * d->slope && isfinite(slope);
    if (fell && slope >= WOLFE_CURVATURE * d->slope) {
        accept_trial(d, slope);
        return RX_MOVED;
    }
    if (++d->tries == MOST_TRIES)
        return RX_STUCK;
    *(fell ? &d->too_short : &d->too_long) = d->step;
    place_trial(d, next_step(d, rise));
    return RX_TRY_AGAIN;
}

static void evaluate(gsl_multimin_function_fdf *function, rx_point *point) {
    gsl_vector_view x = gsl_vector_view_array(point->x, function->n);
    gsl_vector_view gradient = gsl_vector_view_array(point->gradient, function->n);
    GSL_MULTIMIN_FN_EVAL_F_DF(function, &x.vector, &point->value, &gradient.vector);
}

static void copy_out(const double *from, gsl_vector *to) {
    cblas_dcopy((int)to->size, from, 1, to->data, (int)to->stride);
}

void rx_descent_set(rx_descent *d, gsl_multimin_function_fdf *function, const gsl_vector *x,
                    double *value, gsl_vector *gradient) {
    cblas_dcopy((int)x->size, x->data, (int)x->stride, d->here.x, 1);
    d->secants = 0;
    evaluate(function, &d->here);
    *value = d->here.value;
    copy_out(d->here.gradient, gradient);
}

int rx_descent_iterate(rx_descent *d, gsl_multimin_function_fdf *function, gsl_vector *x,
                       double *value, gsl_vector *gradient, gsl_vector *dx) {
    rx_trial_result result = rx_descent_begin(d) ? RX_TRY_AGAIN : RX_STUCK;
    while (result == RX_TRY_AGAIN) {
        evaluate(function, &d->trial);
        result = rx_descent_check_trial(d);
    }
    if (result == RX_STUCK) {
        gsl_vector_set_zero(dx);
        return GSL_ENOPROG;
    }
    copy_out(d->direction, dx);
    gsl_vector_scale(dx, d->step);
    copy_out(d->here.x, x);
    copy_out(d->here.gradient, gradient);
    *value = d->here.value;
    return GSL_SUCCESS;
}
