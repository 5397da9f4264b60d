#include "model/svm/hinge.h"
#include "support_inference.h"

#include <math.h>

static void by_hand(rx_arena *arena) {
    static const double X[] = {100, 101, 105, 109};
    static const rx_label LABELS[] = {0, 0, 1, 1};
    rx_dataset *dataset = table_of(arena, 4, 1, X);
    give_labels(dataset, LABELS, 2);
    rx_linear_problem problem = expanded_problem(arena, dataset, (rx_feature_options){0}, true);
    rx_inference got = infer_under(arena, &rx_svm_type, &problem, (rx_penalty){.l2 = 1}, NULL);
    is_near(got.coefficients[1].estimate, 0.5, 1e-7, "the margin fills the gap");
    is_near(got.coefficients[0].estimate, -51.5, 1e-7, "with a free intercept");
    is_near(diagnostic_named(&got, "margin").statistic, 2, 1e-7, "its half-width");
    is_near(diagnostic_named(&got, "support_vectors").statistic, 2, 0, "two rows support it");

    got = infer_under(arena, &rx_svm_type, &problem, (rx_penalty){.l2 = 1300}, NULL);
    is_near(got.coefficients[1].estimate, 0.01, 1e-9,
            "with all rows inside, each dual variable is 1");
    is_near(got.coefficients[0].estimate, -1.045, 1e-7, "and the intercept is its range's middle");

    rx_linear_fit fit;
    rx_error error;
    ok(rx_svm_type.linear->fit(arena, &problem, &(rx_penalty){0}, 1, &fit, &error) == RX_INVALID,
       "l2 = 0 is refused");
}

static rx_dataset *generate(rx_arena *arena, size_t rows, size_t columns, double cut) {
    bool sparse = rows > 100 && columns > 100;
    double *cells = normal_numbers(arena, rows * columns, rows);
    double *weights = normal_numbers(arena, rows, 1);
    rx_label *labels = RX_NEW(arena, rx_label, rows);
    for (size_t i = 0; i < rows; i++) {
        labels[i] = 2 * cells[i * columns] - cells[i * columns + 1] + weights[i] > cut;
        weights[i] = 0.5 + (double)(i % 3);
        for (size_t j = 2; sparse && j < columns; j++)
            cells[i * columns + j] = fmax(cells[i * columns + j] - 2, 0);
    }
    rx_dataset *dataset = table_of(arena, rows, sparse ? 0 : columns, cells);
    if (sparse)
        add_sparse(arena, dataset, "words", columns, cells);
    give_labels(dataset, labels, 2);
    dataset->truth.weights = weights;
    return dataset;
}

/* Pulls within [0, 1] that balance give a lower bound on the objective; else NaN. */
static double dual_bound(rx_arena *arena, const rx_hinge *hinge) {
    size_t width = rx_design_width(hinge->sample->design);
    const double *cells = design_cells(arena, hinge->sample->design);
    double *sums = RX_NEW(arena, double, width), bound = 0;
    for (size_t i = 0; i < hinge->sample->truth.rows; i++) {
        double alpha = hinge->alphas[i] * hinge->sample->truth.weights[i];
        bound += hinge->alphas[i] >= 0 && hinge->alphas[i] <= 1 ? alpha : NAN;
        for (size_t j = 0; j < width; j++)
            sums[j] += alpha * hinge->signs[i] * cells[i * width + j];
    }
    for (size_t j = 1; j < width; j++)
        bound -= sums[j] * sums[j] / (2 * hinge->l2);
    return fabs(sums[0]) < 1e-6 ? bound : NAN;
}

static void no_duality_gap(rx_arena *arena, size_t rows, size_t columns, double cut) {
    static const rx_penalty PATH[] = {{1e4, 0}, {30, 0}, {1, 0}, {1e-3, 0}};
    rx_linear_problem problem = whole_problem(arena, generate(arena, rows, columns, cut));
    rx_linear_fit fits[RX_COUNT(PATH)];
    rx_error error;
    must(rx_svm_type.linear->fit(arena, &problem, PATH, RX_COUNT(PATH), fits, &error), &error);
    double *signs = RX_NEW(arena, double, rows);
    for (size_t i = 0; i < rows; i++)
        signs[i] = problem.sample.truth.labels[i] ? 1 : -1;
    for (size_t k = 0; k < RX_COUNT(PATH); k++) {
        rx_hinge hinge = {&problem.sample, signs, PATH[k].l2, RX_NEW(arena, double, columns + 1),
                          RX_NEW(arena, double, rows)};
        rx_hinge_newton *newton = rx_hinge_newton_new(arena, &hinge);
        for (int step = 0; step < 1000 && rx_hinge_newton_step(newton) > 1e-10;)
            step++;
        is_near(fits[k].converged ? fits[k].objective : INFINITY, dual_bound(arena, &hinge), 1e-6,
                "%zu x %zu, l2 %g, by %s in %zu steps: the objective meets the dual's", rows,
                columns, PATH[k].l2, fits[k].solver, fits[k].iterations);
    }
}

static void constant_answer(rx_arena *arena) {
    static const double X[] = {0, 1, 2, 3, 4, 5, 6};
    static const rx_label LABELS[] = {0, 0, 0, 0, 1, 0, 0};
    rx_dataset *dataset = table_of(arena, 7, 1, X);
    give_labels(dataset, LABELS, 2);
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_linear_fit fit = fit_under(arena, &rx_svm_type, &problem, (rx_penalty){.l2 = 1});
    ok(fit.beta[0] == -1 && fit.beta[1] == 0, "a rare class amid the other is given up, exactly");
}

static void cut_short(rx_arena *arena) {
    rx_linear_problem problem = whole_problem(arena, clinic(arena, 2));
    problem.trace = true;
    problem.held_out = &problem.sample;
    problem.options.max_iterations = 2;
    rx_linear_fit fit = fit_under(arena, &rx_svm_type, &problem, (rx_penalty){.l2 = 1});
    ok(!fit.converged && fit.curve_length == 3, "a fit that is cut short says so");
    ok(fit.curve[0].train_loss == 1 && fit.curve[2].test_loss < 1, "its curve falls from 1");
}

void run_tests(rx_arena *arena) {
    by_hand(arena);
    no_duality_gap(arena, 60, 2, 0);
    no_duality_gap(arena, 2000, 10, 0);
    no_duality_gap(arena, 1500, 5, 6);
    no_duality_gap(arena, 40, 80, 1);
    no_duality_gap(arena, 300, 900, 1);
    no_duality_gap(arena, 30, 850, 0);
    constant_answer(arena);
    cut_short(arena);
}
