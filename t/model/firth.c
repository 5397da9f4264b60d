#include "support_inference.h"

#include <math.h>

enum { ROWS = 10 };
static const double DOSE[ROWS] = {0.5, 1.5, 2, 2.5, 3.5, 4, 5, 6, 7, 9};
static const rx_label ILL[ROWS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};

static rx_inference firth_on(rx_arena *arena, rx_dataset *dataset, const rx_label *labels) {
    give_labels(dataset, labels, 2);
    rx_linear_problem problem = whole_problem(arena, dataset);
    problem.options.firth = true;
    return infer_under(arena, &rx_logistic_type, &problem, (rx_penalty){0}, NULL);
}

static double penalised_deviance(const double *beta) {
    double deviance = 0, moments[3] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        double margin = beta[0] + beta[1] * DOSE[i];
        deviance += 2 * log1p(exp(ILL[i] ? -margin : margin));
        for (int k = 0; k < 3; k++)
            moments[k] += pow(DOSE[i], k) / (2 + 2 * cosh(margin));
    }
    return deviance - log(moments[0] * moments[2] - moments[1] * moments[1]);
}

/* The least deviance with one coefficient held, on ever finer grids of the other. */
static double profile(size_t held, double value) {
    double best = INFINITY, centre = 0, beta[2];
    beta[held] = value;
    for (int round = 0; round < 4; round++) {
        double middle = centre;
        for (int step = -1000; step <= 1000; step++) {
            beta[1 - held] = middle + step * 0.05 * pow(0.01, round);
            if (penalised_deviance(beta) < best) {
                best = penalised_deviance(beta);
                centre = beta[1 - held];
            }
        }
    }
    return best;
}

static rx_linear_problem wide_problem(rx_arena *arena, size_t columns) {
    rx_dataset *dataset = table_of(arena, ROWS, columns, normal_numbers(arena, ROWS * columns, 1));
    give_labels(dataset, ILL, 2);
    rx_linear_problem problem = whole_problem(arena, dataset);
    problem.options.firth = true;
    return problem;
}

static void limits(rx_arena *arena) {
    rx_linear_problem problem = wide_problem(arena, 1000);
    rx_linear_fit fit;
    rx_error error = {0};
    ok(rx_logistic_type.linear->fit(arena, &problem, &(rx_penalty){0}, 1, &fit, &error) != RX_OK,
       "too many terms are refused");
    has_text(error.message, "at most 1,000", "with the limit");
    problem = wide_problem(arena, 200);
    rx_inference got = infer_under(arena, &rx_logistic_type, &problem, (rx_penalty){0}, NULL);
    ok(isfinite(got.coefficients[1].estimate) && isnan(got.coefficients[1].low),
       "fewer are fitted without intervals");
    has_text(got.note, "at most 200", "and the note says why");
}

/* The limit is SciPy's, by BFGS from 25 random starts at each trial value. The valley of the
 * estimate ends at -5.39. */
static void second_valley(rx_arena *arena) {
    static const double cells[] = {
        -1.3, 0.9,  -0.6, 0.2,  -0.9, 2.2,  -1,  0.2,  -0.3, 2.2,  0.3,  -1,   -0.4, -0.8, -0.9,
        -0.1, -1.4, 0.7,  -1.8, 0.1,  0.8,  0.5, 1.8,  0.2,  1.1,  -0.6, 1.9,  -2.4, 0.3,  -0.8,
        0.9,  -1,   -0.1, 0.5,  -0.9, 0.1,  0.6, -0.3, -0.6, 0,    1.9,  -0.8, 1,    -2,   -1,
        0.1,  0.9,  -0.2, 0.3,  -1.4, -0.9, 0.8, 0.2,  -0.1, -1.5, 1.7,  1.5,  -0.2, 0.5,  -1.1};
    static const rx_label labels[] = {1, 0, 1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 1};
    rx_inference got = firth_on(arena, table_of(arena, RX_COUNT(labels), 3, cells), labels);
    is_near(got.coefficients[2].low, -12.748323, 1e-6, "a limit in the valley of a steeper fit");
}

void run_tests(rx_arena *arena) {
    limits(arena);
    second_valley(arena);
    static const double GROUP[ROWS] = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1};
    rx_inference got = firth_on(arena, table_of(arena, ROWS, 1, GROUP), ILL);
    is_near(got.coefficients[0].odds_ratio, 1.5 / 6.5, 1e-8,
            "a 2 x 2 table gains 1/2 in each cell");
    is_near(got.coefficients[1].odds_ratio, 3.5 / 0.5 * 6.5 / 1.5, 1e-8, "the empty one too");

    got = firth_on(arena, table_of(arena, ROWS, 1, DOSE), ILL);
    double least =
        penalised_deviance((double[]){got.coefficients[0].estimate, got.coefficients[1].estimate});
    for (size_t j = 0; j < 2; j++) {
        const rx_coefficient *row = &got.coefficients[j];
        is_near(profile(j, row->estimate), least, 1e-10, "%s is at the optimum", row->term);
        is_near(profile(j, row->low) - least, 3.841458821, 1e-6, "its lower limit");
        is_near(profile(j, row->high) - least, 3.841458821, 1e-6, "its upper limit");
        is_near(row->p_value, erfc(sqrt((profile(j, 0) - least) / 2)), 1e-8, "its p-value");
    }
    is_near(got.term_tests[0].p_value, got.coefficients[1].p_value, 1e-8, "the column's test");
}
