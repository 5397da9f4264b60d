/* Adapts an objective to GSL's minimizers: whitens and rescales it, caches the latest evaluation,
 * and bounds the work of a step. */
#include "minimize/search.h"

#include "minimize/methods.h"

#include <float.h>
#include <string.h>

/* bfgs2 quits early under a much smaller tolerance, and steepest_descent hangs at 1. */
static const double LINE_TOLERANCE = 0.1;
/* The spacing of Newton's finite differences, as a share of the distance over which the function
 * doubles. */
static const double PROBE = 1e-6;
/* GSL's line searches have no bound of their own where rounding hides every fall. */
enum { MOST_EVALUATIONS_A_STEP = 400 };

struct rx_search {
    rx_function function;
    const rx_preconditioner *preconditioner;
    size_t size;
    double unit; /* the whitened gradient's length at the origin */
    rx_point origin, *best;
    double best_value;

    /* The latest evaluation, in both coordinates: GSL asks for f and then df at one point. */
    rx_point actual, whitened;
    double *work;
    size_t evaluations_left;

    gsl_multimin_function_fdf with_gradient;
    gsl_multimin_function without_gradient;
    gsl_multimin_fdfminimizer *gradient_method;
    gsl_multimin_fminimizer *simplex;
};

static rx_point new_point(rx_arena *arena, size_t size) {
    return (rx_point){.x = RX_NEW(arena, double, size), .gradient = RX_NEW(arena, double, size)};
}

static void copy_point(size_t size, const rx_point *from, rx_point *to) {
    memcpy(to->x, from->x, size * sizeof(double));
    memcpy(to->gradient, from->gradient, size * sizeof(double));
    to->value = from->value;
}

static bool is_latest(const rx_search *s, const gsl_vector *z) {
    for (size_t i = 0; i < s->size; i++)
        if (gsl_vector_get(z, i) != s->whitened.x[i])
            return false;
    return true;
}

static void visit(rx_search *s, const gsl_vector *z) {
    if (is_latest(s, z))
        return;
    size_t size = s->size;
    double *step = s->work;
    for (size_t i = 0; i < s->size; i++) {
        s->whitened.x[i] = gsl_vector_get(z, i);
        step[i] = s->unit * s->whitened.x[i];
    }
    rx_unwhiten(s->preconditioner, step, step);
    for (size_t i = 0; i < size; i++)
        s->actual.x[i] = s->origin.x[i] + step[i];
    s->function.evaluate(s->function.context, &s->actual);
    s->evaluations_left -= s->evaluations_left > 0;

    double rise = rx_value_change(s->origin.value, s->actual.value,
                                  rx_inner_product(size, s->origin.gradient, step),
                                  rx_inner_product(size, s->actual.gradient, step));
    /* GSL's minimizers take NaN for progress, and its simplex refuses infinity. */
    s->whitened.value = fmin(rise / (s->unit * s->unit), 1e100);
    rx_whiten(s->preconditioner, s->actual.gradient, s->whitened.gradient);
    cblas_dscal((int)s->size, 1 / s->unit, s->whitened.gradient, 1);
}

static double whitened_value(const gsl_vector *z, void *context) {
    rx_search *s = context;
    if (s->evaluations_left == 0)
        return NAN; /* which ends every loop of the form "while the value is too high" */
    visit(s, z);
    return s->whitened.value;
}

static void whitened_gradient(const gsl_vector *z, void *context, gsl_vector *gradient) {
    rx_search *s = context;
    visit(s, z);
    cblas_dcopy((int)s->size, s->whitened.gradient, 1, gradient->data, (int)gradient->stride);
}

static void whitened_both(const gsl_vector *z, void *context, double *value, gsl_vector *gradient) {
    *value = whitened_value(z, context);
    whitened_gradient(z, context, gradient);
}

static void free_gradient_method(void *method) {
    gsl_multimin_fdfminimizer_free(method);
}

static void free_simplex(void *simplex) {
    gsl_multimin_fminimizer_free(simplex);
}

static void start_gradient_method(rx_arena *arena, rx_search *s, const rx_minimizer *minimizer,
                                  const gsl_vector *zero) {
    s->with_gradient =
        (gsl_multimin_function_fdf){whitened_value, whitened_gradient, whitened_both, s->size, s};
    s->gradient_method =
        rx_own(arena, gsl_multimin_fdfminimizer_alloc(*minimizer->with_gradient, s->size),
               free_gradient_method);
    double reach = fmax(sqrt(fabs(s->origin.value)) / s->unit, 1);
    gsl_multimin_fdfminimizer_set(s->gradient_method, &s->with_gradient, zero,
                                  minimizer->second_order ? PROBE * reach : 1, LINE_TOLERANCE);
}

static void start_simplex(rx_arena *arena, rx_search *s, const rx_minimizer *minimizer,
                          const gsl_vector *zero) {
    s->without_gradient = (gsl_multimin_function){whitened_value, s->size, s};
    s->simplex = rx_own(arena, gsl_multimin_fminimizer_alloc(*minimizer->without_gradient, s->size),
                        free_simplex);
    gsl_vector_view edges = gsl_vector_view_array(RX_NEW(arena, double, s->size), s->size);
    gsl_vector_set_all(&edges.vector, 1);
    gsl_multimin_fminimizer_set(s->simplex, &s->without_gradient, zero, &edges.vector);
}

rx_search *rx_search_start(rx_arena *arena, const rx_minimizer *minimizer, rx_function function,
                           const rx_preconditioner *preconditioner, rx_point *at) {
    rx_search *s = RX_NEW(arena, rx_search, 1);
    size_t size = function.size;
    *s = (rx_search){.function = function,
                     .preconditioner = preconditioner,
                     .size = size,
                     .origin = new_point(arena, size),
                     .best = at,
                     .actual = new_point(arena, size),
                     .whitened = new_point(arena, size),
                     .work = RX_NEW(arena, double, size),
                     .evaluations_left = MOST_EVALUATIONS_A_STEP + size};
    copy_point(size, at, &s->origin);
    copy_point(size, at, &s->actual);
    rx_whiten(preconditioner, at->gradient, s->whitened.gradient);
    s->unit = fmax(cblas_dnrm2((int)size, s->whitened.gradient, 1), sqrt(DBL_MIN));
    cblas_dscal((int)size, 1 / s->unit, s->whitened.gradient, 1);

    gsl_vector_view zero = gsl_vector_view_array(RX_NEW(arena, double, size), size);
    if (minimizer->with_gradient)
        start_gradient_method(arena, s, minimizer, &zero.vector);
    else
        start_simplex(arena, s, minimizer, &zero.vector);
    return s;
}

bool rx_search_step(rx_search *s) {
    /* A simplex that shrinks evaluates all its corners. */
    s->evaluations_left = MOST_EVALUATIONS_A_STEP + (s->simplex ? s->size : 0);
    int status = s->simplex ? gsl_multimin_fminimizer_iterate(s->simplex)
                            : gsl_multimin_fdfminimizer_iterate(s->gradient_method);
    double value = s->simplex ? s->simplex->fval : s->gradient_method->f;
    if (status != GSL_SUCCESS || isnan(value))
        return false;
    /* A simplex often moves only its worse corners. */
    if (value >= s->best_value)
        return s->simplex != NULL;
    visit(s, s->simplex ? s->simplex->x : s->gradient_method->x);
    copy_point(s->size, &s->actual, s->best);
    s->best_value = value;
    return true;
}

size_t rx_search_stride(const rx_minimizer *minimizer, size_t size) {
    return minimizer->with_gradient ? 1 : 2 * size;
}

bool rx_search_is_memoryless(const rx_minimizer *minimizer) {
    return minimizer->second_order;
}

double rx_search_bytes(const rx_minimizer *minimizer, size_t size) {
    double vectors = 40 + (minimizer->with_gradient ? 0 : (double)size);
    return vectors * (double)size * sizeof(double);
}
