/* The losses against their formulas, and their derivatives against finite differences. */
#include "features/support.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/least_squares.h"
#include "model/glm/smooth/objective.h"
#include "model/glm/smooth/subsample.h"
#include "model/support_smooth.h"
#include "tap.h"

static void test_values(void) {
    rx_truth truth = {.rows = 2, .labels = (rx_label[]){1, 0}, .weights = (double[]){2, 3}};
    double sum = rx_loss_block(&(rx_loss){RX_LOSS_LOGISTIC, 1, 1}, &truth, 0, 2,
                               (double[]){log(3), 800}, NULL);
    is_near(sum, -2 * log(0.75) + 3 * 800, 1e-15, "logistic loss, a wild guess included");
    sum = rx_loss_block(&(rx_loss){RX_LOSS_SOFTMAX, 3, 0}, &truth, 0, 2,
                        (double[]){0, -900, log(2), 900, log(5), 0}, NULL);
    is_near(sum, -2 * log(0.25) + 3 * 1800, 1e-15, "softmax loss, a wild guess included");
    sum = rx_loss_block(&(rx_loss){RX_LOSS_SQUARED, 1, 1}, &truth, 0, 2, (double[]){3, -1}, NULL);
    is_near(sum, (2 * 4 + 3 * 1) / 2.0, 1e-15, "squared loss on classes");
}

static rx_point evaluated(rx_arena *arena, const rx_objective *objective, double l2,
                          const double *beta, size_t moved, double by) {
    rx_point point = {.x = rx_copy(arena, beta, objective->size, sizeof *beta),
                      .gradient = RX_NEW(arena, double, objective->size)};
    point.x[moved] += by;
    rx_objective_evaluate(objective, &l2, &(rx_point *){&point}, 1);
    return point;
}

static void test_derivatives(rx_arena *arena, rx_loss loss, size_t classes, const char *name) {
    rx_linear_problem problem =
        random_problem(arena, (problem_shape){700, 3, classes, .weighted = true});
    rx_objective objective = rx_objective_make(arena, &problem, &loss, (bool[4]){0}, 2);
    size_t size = objective.size;
    double *beta = normal_numbers(arena, size, 5), *hessian = RX_NEW(arena, double, size *size);
    double *slopes = RX_NEW(arena, double, size), *bends = RX_NEW(arena, double, size *size);
    const double h = 1e-5, l2 = 40;
    for (size_t i = 0; i < size; i++) {
        slopes[i] = (evaluated(arena, &objective, l2, beta, i, h).value -
                     evaluated(arena, &objective, l2, beta, i, -h).value) /
                    (2 * h);
        rx_point above = evaluated(arena, &objective, 0, beta, i, h);
        rx_point below = evaluated(arena, &objective, 0, beta, i, -h);
        for (size_t j = 0; j < size; j++)
            bends[i * size + j] =
                objective.total_weight * (above.gradient[j] - below.gradient[j]) / (2 * h);
    }
    rx_point alone = evaluated(arena, &objective, l2, beta, 0, 0);
    is_near(largest_difference(alone.gradient, slopes, size), 0, 1e-8, "%s: gradient", name);
    rx_loss_hessian(arena, &loss, &problem.sample, beta, hessian);
    is_near(largest_difference(hessian, bends, size * size), 0, 1e-6, "%s: Hessian", name);

    rx_point first = evaluated(arena, &objective, 0, beta, 1, 1);
    rx_point second = evaluated(arena, &objective, 0, beta, 0, 0);
    rx_objective_evaluate(&objective, (double[]){3, l2}, (rx_point *[]){&first, &second}, 2);
    is_near(largest_difference(second.gradient, alone.gradient, size) +
                fabs(second.value - alone.value),
            0, 1e-13, "%s: a shared pass gives the same", name);

    double value = rx_objective_intercepts(arena, &objective, beta);
    alone = evaluated(arena, &objective, l2, beta, 0, 0);
    is_near(fabs(alone.value - value) + fabs(alone.gradient[0]), 0, 1e-13,
            "%s: the closed form for intercepts alone", name);
}

static void test_subsampling(rx_arena *arena) {
    rx_linear_problem problem = random_problem(arena, (problem_shape){20000, 2, 3, .seed = 3});
    rx_sample few = rx_subsample_by_class(arena, &problem.sample, 3, RX_NONE, 3000);
    const double *want = rx_class_totals(arena, &problem.sample.truth, 3);
    const double *got = rx_class_totals(arena, &few.truth, 3);
    is_near((double)few.truth.rows, 3000, 1e-3, "a subsample has as many rows as asked");
    is_near(largest_difference(got, want, 3), 0, 0.08, "and they weigh as much as all");
    few.truth.weights = NULL;
    is_near(rx_class_totals(arena, &few.truth, 3)[1], 1000, 0.08, "in equal shares by class");

    rx_label *alternating = RX_NEW(arena, rx_label, 20000);
    for (size_t row = 0; row < 20000; row++)
        alternating[row] = row % 2;
    problem.sample.truth.labels = alternating;
    few = rx_subsample_by_class(arena, &problem.sample, 2, 1, 1000);
    is_near(rx_class_totals(arena, &few.truth, 2)[1], 10000, 0.1, "alternating rows too");
}

static void test_softmax_curvature(void) {
    rx_truth truth = {.rows = 1, .labels = (rx_label[]){1}, .weights = (double[]){2}};
    double curvature[3];
    rx_loss_block(&(rx_loss){RX_LOSS_SOFTMAX, 3, 0}, &truth, 0, 1, (double[]){0, log(2), log(5)},
                  curvature);
    is_near(curvature[1], 2 * 0.25 * 0.75, 1e-14, "softmax's curvature is weight * p * (1 - p)");
}

static void test_ridge_by_qr(rx_arena *arena) {
    rx_linear_problem problem =
        tiny_problem(arena, 4, (double[]){-1, -1, 1, 1}, (rx_label[]){0, 1, 0, 1}, 2);
    double plain = rx_qr_factor(arena, &(rx_least_squares){problem.sample.design, .l2 = 0}).r[3];
    double ridge = rx_qr_factor(arena, &(rx_least_squares){problem.sample.design, .l2 = 9}).r[3];
    is_near(ridge * ridge - plain * plain, 9, 1e-13, "QR adds l2 to the Gram matrix's diagonal");
}

void run_tests(rx_arena *arena) {
    test_softmax_curvature();
    test_ridge_by_qr(arena);
    test_values();
    test_derivatives(arena, (rx_loss){RX_LOSS_LOGISTIC, 1, 1}, 2, "logistic");
    test_derivatives(arena, (rx_loss){RX_LOSS_LOGISTIC, 1, 2}, 4, "one against the rest");
    test_derivatives(arena, (rx_loss){RX_LOSS_SOFTMAX, 4, 0}, 4, "softmax");
    test_derivatives(arena, (rx_loss){RX_LOSS_SQUARED, 1, 1}, 2, "squared");
    test_subsampling(arena);
}
