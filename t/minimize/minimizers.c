/* Our GSL types on functions with known minima, and every minimizer through the driver. */
#include "minimize/methods.h"
#include "minimize/search.h"
#include "tap.h"

enum { SIZE = 6 };

/* Rosenbrock's valley, chained: the minimum is 0, at all ones. */
static void valley(const gsl_vector *x, void *context, double *value, gsl_vector *gradient) {
    (void)context;
    *value = 0;
    gsl_vector_set_zero(gradient);
    for (size_t i = 0; i + 1 < x->size; i++) {
        double a = gsl_vector_get(x, i), gap = gsl_vector_get(x, i + 1) - a * a;
        *value += 100 * gap * gap + (1 - a) * (1 - a);
        *gsl_vector_ptr(gradient, i) += -400 * a * gap - 2 * (1 - a);
        *gsl_vector_ptr(gradient, i + 1) += 200 * gap;
    }
}

/* The sum of x - log x: NaN for negative x, and least at all ones. */
static void barrier(const gsl_vector *x, void *context, double *value, gsl_vector *gradient) {
    (void)context;
    *value = 0;
    for (size_t i = 0; i < x->size; i++) {
        *value += gsl_vector_get(x, i) - log(gsl_vector_get(x, i));
        gsl_vector_set(gradient, i, 1 - 1 / gsl_vector_get(x, i));
    }
}

static void gradient_alone(const gsl_vector *x, void *context, gsl_vector *gradient) {
    const gsl_multimin_function_fdf *function = context;
    double value = 0;
    function->fdf(x, NULL, &value, gradient);
}

static void test_type(const gsl_multimin_fdfminimizer_type *type, const char *name,
                      gsl_multimin_function_fdf function, double *start) {
    function.df = gradient_alone;
    function.params = &function;
    gsl_multimin_fdfminimizer *minimizer = gsl_multimin_fdfminimizer_alloc(type, function.n);
    gsl_vector_view x = gsl_vector_view_array(start, function.n);
    gsl_multimin_fdfminimizer_set(minimizer, &function, &x.vector, 1e-7, 0.1);
    size_t steps = 0;
    while (steps < 150 && gsl_multimin_test_gradient(minimizer->gradient, 1e-10) == GSL_CONTINUE &&
           gsl_multimin_fdfminimizer_iterate(minimizer) == GSL_SUCCESS)
        if (++steps == 3)
            gsl_multimin_fdfminimizer_restart(minimizer);
    double error = fmax(gsl_vector_max(minimizer->x) - 1, 1 - gsl_vector_min(minimizer->x));
    ok(error < 1e-9, "%s finds the minimum of %s in %zu steps (error %.1g)", type->name, name,
       steps, error);
    gsl_multimin_fdfminimizer_free(minimizer);
}

/* 100 + the sum of cosh(u) over u = A (x - 1), with A triangular and its columns in very different
 * units. The constant hides the last digits of the minimum from the values. */
static double entry(size_t i, size_t j) {
    return j > i ? 0 : pow(10, -(double)j) / (double)(2 + i - j);
}

static void bowl(void *context, rx_point *point) {
    (void)context;
    point->value = 100;
    for (size_t j = 0; j < SIZE; j++)
        point->gradient[j] = 0;
    for (size_t i = 0; i < SIZE; i++) {
        double u = 0;
        for (size_t j = 0; j < SIZE; j++)
            u += entry(i, j) * (point->x[j] - 1);
        point->value += cosh(u);
        for (size_t j = 0; j < SIZE; j++)
            point->gradient[j] += entry(i, j) * sinh(u);
    }
}

static void test_search(rx_arena *arena, const rx_minimizer *minimizer) {
    /* A'A with uneven weights: a rough Hessian only. */
    double *hessian = RX_NEW(arena, double, (size_t)SIZE *SIZE);
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < (size_t)SIZE * SIZE; j++)
            hessian[j] += (double)(1 + i % 3) * entry(i, j / SIZE) * entry(i, j % SIZE);
    rx_hessian_block factor = rx_hessian_block_dense(arena, SIZE, hessian);
    rx_preconditioner preconditioner = {.blocks = 1, .factors = &factor};
    double x[SIZE] = {-3}, gradient[SIZE], error = 1;
    rx_point point = {.x = x, .gradient = gradient};
    bowl(NULL, &point);
    for (size_t round = 0; round < 20 && error > 1e-9; round++) {
        rx_search *search = rx_search_start(arena, minimizer, (rx_function){SIZE, bowl, NULL},
                                            &preconditioner, &point);
        size_t steps = 20 * rx_search_stride(minimizer, SIZE);
        while (steps > 0 && rx_search_step(search))
            steps--;
        error = 0;
        for (size_t j = 0; j < SIZE; j++)
            error = fmax(error, fabs(x[j] - 1));
    }
    ok(error <= 1e-9, "%s gets nine digits of a badly scaled minimum (error %.1g)",
       rx_minimizer_name(minimizer), error);
}

/* x^2 / 200, so flat that a whole step along the gradient goes a hundredth of the way to 0. */
static void parabola(const gsl_vector *x, void *context, double *value, gsl_vector *gradient) {
    (void)context;
    *value = pow(gsl_vector_get(x, 0), 2) / 200;
    gsl_vector_set(gradient, 0, gsl_vector_get(x, 0) / 100);
}

/* Where one iteration on the parabola leads from 1. */
static double first_step(const gsl_multimin_fdfminimizer_type *type) {
    gsl_multimin_function_fdf function = {.df = gradient_alone, .fdf = parabola, .n = 1};
    function.params = &function;
    gsl_multimin_fdfminimizer *minimizer = gsl_multimin_fdfminimizer_alloc(type, 1);
    gsl_vector_view start = gsl_vector_view_array((double[]){1}, 1);
    gsl_multimin_fdfminimizer_set(minimizer, &function, &start.vector, 1e-4, 0.1);
    gsl_multimin_fdfminimizer_iterate(minimizer);
    double x = gsl_vector_get(minimizer->x, 0);
    gsl_multimin_fdfminimizer_free(minimizer);
    return x;
}

void run_tests(rx_arena *arena) {
    is_near(first_step(rx_multimin_newton), 0, 1e-9, "one Newton step solves a quadratic");
    ok(fabs(first_step(rx_multimin_lbfgs)) <= 0.9, "a step grows until the slope has flattened");
    const gsl_multimin_fdfminimizer_type *types[] = {rx_multimin_lbfgs, rx_multimin_newton};
    for (size_t i = 0; i < RX_COUNT(types); i++) {
        test_type(types[i], "Rosenbrock's valley",
                  (gsl_multimin_function_fdf){.fdf = valley, .n = 2}, (double[]){-1.2, 1});
        test_type(types[i], "a chain of valleys",
                  (gsl_multimin_function_fdf){.fdf = valley, .n = 5}, (double[]){3, -1, 0, 2, 0.5});
        test_type(types[i], "a function with NaN nearby",
                  (gsl_multimin_function_fdf){.fdf = barrier, .n = 3}, (double[]){30, 0.01, 5});
    }
    size_t count = 0;
    for (; rx_minimizer_at(count); count++)
        test_search(arena, rx_minimizer_at(count));
    ok(count == 8, "there are GSL's six minimizers and our two");
}
