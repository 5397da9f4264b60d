/* Every route through the smooth solvers keeps the promised digits and stopping rules. */
#include "base/parallel.h"
#include "features/support.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/smooth/objective.h"
#include "model/support_smooth.h"
#include "tap.h"

#include <string.h>

static const rx_model_type *type_for(const rx_linear_problem *problem) {
    return problem->outcome->classes == 2 ? &rx_logistic_type : &rx_softmax_type;
}

static const char *name_of(const rx_minimizer *minimizer) {
    return minimizer ? rx_minimizer_name(minimizer) : "auto";
}

static void check_digits(rx_arena *arena, const rx_linear_problem *problem, double l2, double small,
                         const char *name) {
    rx_linear_fit fit = fit_once(arena, type_for(problem), problem, l2);
    double error = distance_from_optimum(arena, problem, &fit, small);
    ok(fit.converged && error < 2e-6, "%s, %s, l2 %g: error %.1g after %zu iterations", name,
       name_of(problem->options.minimizer), l2, error, fit.iterations);
}

static void test_shapes(rx_arena *arena) {
    const struct {
        const char *name;
        problem_shape shape;
        double l2, small;
    } cases[] = {
        {"small", {300, 5, 2, .weighted = true}, 0, 0.01},
        {"tall, from a pilot fit", {12000, 6, 2, .weighted = true}, 0, 0.01},
        {"tall softmax", {14000, 3, 3, .seed = 1}, 1, 0.01},
        {"wide", {60, 700, 2, .seed = 2}, 0.1, 0.1},
        {"sparse", {900, 800, 2, .density = 0.01}, 0.3, 0.1},
        {"softmax in blocks", {1500, 40, 12, .weighted = true}, 1, 0.01},
        {"sparse softmax", {500, 300, 3, .density = 0.02}, 1, 0.1},
        {"many classes", {1200, 3, 60, .seed = 3}, 1, 0.02},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        rx_linear_problem problem = random_problem(arena, cases[i].shape);
        check_digits(arena, &problem, cases[i].l2, cases[i].small, cases[i].name);
    }
}

/* Three factors drive all columns, which makes three directions very steep. */
static void test_deflation(rx_arena *arena) {
    enum { ROWS = 150, COLUMNS = 1200, FACTORS = 3 };
    double *cells = normal_numbers(arena, (size_t)ROWS * COLUMNS, 1);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, ROWS, COLUMNS, FACTORS, 1,
                normal_numbers(arena, (size_t)ROWS * FACTORS, 2), FACTORS,
                normal_numbers(arena, (size_t)FACTORS * COLUMNS, 3), COLUMNS, 0.5, cells, COLUMNS);
    rx_linear_problem problem = random_problem(arena, (problem_shape){ROWS, 2, 2, .seed = 4});
    rx_transform *transform;
    problem.sample.design = dense_design(arena, ROWS, COLUMNS, cells, true, &transform);
    problem.transform = transform;
    rx_linear_fit fit = fit_once(arena, &rx_logistic_type, &problem, 10);
    double error = distance_from_optimum(arena, &problem, &fit, 0.01);
    ok(fit.converged && error < 2e-6 && fit.iterations < 45,
       "wide and strongly correlated: error %.1g after %zu iterations", error, fit.iterations);
}

/* Index 0 is auto. */
static bool pick_minimizer(size_t index, rx_linear_problem *problem) {
    problem->options.minimizer = index ? rx_minimizer_at(index - 1) : NULL;
    return index == 0 || problem->options.minimizer;
}

static void test_minimizers(rx_arena *arena) {
    rx_linear_problem two = random_problem(arena, (problem_shape){200, 4, 2, .seed = 4});
    rx_linear_problem three = random_problem(arena, (problem_shape){200, 3, 3, .weighted = true});
    rx_linear_problem sparse = random_problem(arena, (problem_shape){400, 600, 2, .density = 0.01});
    three.excluded = (bool[]){false, false, true, false};
    for (size_t i = 0; pick_minimizer(i, &two); i++) {
        sparse.options = three.options = two.options;
        check_digits(arena, &two, 0, 0.01, "logistic");
        check_digits(arena, &three, i % 2 ? 2 : 0, 0.01, "softmax less a term");
        if (strcmp(name_of(two.options.minimizer), "nmsimplex2") != 0)
            check_digits(arena, &sparse, 1, 0.1, "sparse");
    }
}

static void test_stopping(rx_arena *arena) {
    rx_linear_problem problem = random_problem(arena, (problem_shape){300, 4, 2, .seed = 5});
    problem.trace = true;
    problem.held_out = &problem.sample;
    for (size_t i = 0; pick_minimizer(i, &problem); i++) {
        const char *name = name_of(problem.options.minimizer);
        problem.options.tolerance = 1e-3;
        problem.options.max_iterations = 0;
        rx_linear_fit fit = fit_once(arena, &rx_logistic_type, &problem, 0);
        double gradient[5];
        rx_summed_loss(arena, &(rx_loss){RX_LOSS_LOGISTIC, 1, 1}, &problem.sample, fit.beta,
                       gradient);
        ok(fit.converged && rx_largest_entry(5, gradient) / 300 <= 1e-3, "%s meets a tolerance",
           name);
        bool falls = fit.curve_length == fit.iterations + 1 && fit.curve->iteration == 0 &&
                     fabs(fit.curve->train_loss - log(2)) < 1e-14;
        for (const rx_loss_point *p = fit.curve + 1; p < fit.curve + fit.curve_length; p++)
            falls = falls && p->objective <= p[-1].objective &&
                    fabs(p->test_loss - p->train_loss) < 1e-14;
        ok(falls, "its curve falls from ln 2");

        problem.options.tolerance = 0;
        problem.options.max_iterations = 2;
        fit = fit_once(arena, &rx_logistic_type, &problem, 0);
        ok(!fit.converged && !fit.separated && fit.iterations == 2, "it is cut short, and says so");
    }
}

static void test_separation(rx_arena *arena) {
    const rx_label labels[] = {0, 0, 0, 1, 1, 1};
    rx_linear_problem complete = tiny_problem(arena, 6, (double[]){1, 2, 3, 4, 5, 6}, labels, 2);
    rx_linear_problem partial = tiny_problem(arena, 6, (double[]){1, 2, 3, 3, 5, 6}, labels, 2);
    for (size_t i = 0; pick_minimizer(i, &complete); i++) {
        partial.options = complete.options;
        rx_linear_fit a = fit_once(arena, &rx_logistic_type, &complete, 0);
        rx_linear_fit b = fit_once(arena, &rx_softmax_type, &partial, 0);
        ok(a.separated && b.separated && !a.converged && !b.converged && a.objective < 1e-8 &&
               fabs(b.objective - 2 * log(2)) < 1e-8 && a.iterations + b.iterations < 2000,
           "%s stops at the limit of the loss under separation (%zu and %zu iterations)",
           name_of(complete.options.minimizer), a.iterations, b.iterations);
    }
}

/* A rare group in which the rare class is common: a plain Newton step from the overall share
 * overshoots by hundreds, to where no curvature is left. */
static void test_rare_groups(rx_arena *arena) {
    enum { ROWS = 6000 };
    double *cells = RX_NEW(arena, double, ROWS);
    rx_label *labels = RX_NEW(arena, rx_label, ROWS);
    for (size_t row = 0; row < 10; row++) {
        cells[row] = row < 7;
        labels[row] = row > 0;
    }
    rx_linear_problem problem = tiny_problem(arena, ROWS, cells, labels, 2);
    rx_linear_fit fit = fit_once(arena, &rx_logistic_type, &problem, 0);
    is_near(fit.beta[1] / rx_transform_term(problem.transform, 1).scale, log(6 / (3.0 / 5990)),
            1e-6, "a rare group's log odds ratio, after %zu iterations", fit.iterations);
}

/* Powers of a column far from 0 span what powers of the centred column do. */
static void test_high_powers(rx_arena *arena) {
    enum { ROWS = 400, DEGREE = 7 };
    const double *noise = normal_numbers(arena, ROWS, 8);
    rx_label *labels = RX_NEW(arena, rx_label, ROWS);
    rx_linear_fit fits[2];
    for (size_t shifted = 0; shifted < 2; shifted++) {
        double *cells = RX_NEW(arena, double, (size_t)ROWS *DEGREE);
        for (size_t row = 0; row < ROWS; row++) {
            double x = 2.0 * (double)row / ROWS - 1;
            labels[row] = noise[row] < sin(4 * x);
            for (size_t power = 1; power <= DEGREE; power++)
                cells[row * DEGREE + power - 1] = pow(x + 6 * (double)shifted, (double)power);
        }
        rx_linear_problem problem = tiny_problem(arena, ROWS, noise, labels, 2);
        rx_transform *transform = NULL;
        problem.sample.design = dense_design(arena, ROWS, DEGREE, cells, true, &transform);
        problem.transform = transform;
        fits[shifted] = fit_once(arena, &rx_logistic_type, &problem, 0);
    }
    ok(fits[1].converged && fabs(fits[1].objective / fits[0].objective - 1) < 1e-7,
       "nearly collinear powers converge, in %zu iterations", fits[1].iterations);
}

enum { PATH = 5 };

static rx_linear_fit *fit_path(rx_arena *arena, const rx_linear_problem *problem) {
    const rx_penalty penalties[PATH] = {
        {.l2 = 1e4}, {.l2 = 100}, {.l2 = 1}, {.l2 = 0.01}, {.l2 = 0}};
    rx_linear_fit *fits = RX_NEW(arena, rx_linear_fit, PATH);
    rx_error error = {0};
    must(type_for(problem)->linear->fit(arena, problem, penalties, PATH, fits, &error), &error);
    return fits;
}

static void test_path(rx_arena *arena, problem_shape shape) {
    rx_linear_problem problem = random_problem(arena, shape);
    shape.seed += 10;
    rx_linear_problem stranger = random_problem(arena, shape);
    rx_set_threads(1);
    const rx_linear_fit *cold = fit_path(arena, &problem);
    rx_set_threads(3);
    const rx_linear_fit *threaded = fit_path(arena, &problem);
    rx_set_threads(1);
    problem.neighbours = fit_path(arena, &stranger);
    const rx_linear_fit *warm = fit_path(arena, &problem);
    problem.inner = true;
    const rx_linear_fit *inner = fit_path(arena, &problem);

    size_t size = cold->outputs * cold->width;
    rx_loss loss = {shape.classes == 2 ? RX_LOSS_LOGISTIC : RX_LOSS_SOFTMAX, cold->outputs, 1};
    double error = 0, loss_error = 0;
    bool same = true;
    for (size_t i = 0; i < PATH; i++) {
        same = same && largest_difference(cold[i].beta, threaded[i].beta, size) == 0;
        error = fmax(error, distance_from_optimum(arena, &problem, &cold[i], 0.01));
        error = fmax(error, distance_from_optimum(arena, &problem, &warm[i], 0.01));
        loss_error =
            fmax(loss_error,
                 fabs(rx_summed_loss(arena, &loss, &stranger.sample, inner[i].beta, NULL) /
                          rx_summed_loss(arena, &loss, &stranger.sample, cold[i].beta, NULL) -
                      1));
    }
    ok(same, "a path on %zu rows has the same bits on three threads", shape.rows);
    is_near(error, 0, 2e-6, "misleading neighbours change no answer");
    is_near(loss_error, 0, 1e-4, "inner fits give the same loss even on unrelated rows");
}

void run_tests(rx_arena *arena) {
    test_shapes(arena);
    test_deflation(arena);
    test_minimizers(arena);
    test_stopping(arena);
    test_separation(arena);
    test_high_powers(arena);
    test_rare_groups(arena);
    test_path(arena, (problem_shape){400, 8, 3, .seed = 6});
    test_path(arena, (problem_shape){12000, 8, 2, .seed = 7});
}
