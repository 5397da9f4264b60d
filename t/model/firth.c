#include "support_inference.h"

#include <math.h>

enum { ROWS = 10 };
static const double DOSE[ROWS] = {0.5, 1.5, 2, 2.5, 3.5, 4, 5, 6, 7, 9};
static const rx_label ILL[ROWS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};

static rx_inference firth_on(rx_arena *arena, const double *x, const rx_label *labels) {
    rx_dataset *dataset = table_of(arena, ROWS, 1, x);
    give_labels(dataset, labels, 2);
    rx_problem problem = whole_problem(arena, dataset);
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

static rx_problem wide_problem(rx_arena *arena, size_t columns) {
    rx_dataset *dataset = table_of(arena, ROWS, columns, normal_numbers(arena, ROWS * columns, 1));
    give_labels(dataset, ILL, 2);
    rx_problem problem = whole_problem(arena, dataset);
    problem.options.firth = true;
    return problem;
}

static void limits(rx_arena *arena) {
    rx_problem problem = wide_problem(arena, 1000);
    rx_fit fit;
    rx_error error = {0};
    ok(rx_logistic_type.fit(arena, &problem, &(rx_penalty){0}, 1, &fit, &error) != RX_OK,
       "too many terms are refused");
    has_text(error.message, "at most 1,000", "with the limit");
    problem = wide_problem(arena, 200);
    rx_inference got = infer_under(arena, &rx_logistic_type, &problem, (rx_penalty){0}, NULL);
    ok(isfinite(got.coefficients[1].estimate) && isnan(got.coefficients[1].low),
       "fewer are fitted without intervals");
    has_text(got.note, "at most 200", "and the note says why");
}

void run_tests(rx_arena *arena) {
    limits(arena);
    static const double GROUP[ROWS] = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1};
    rx_inference got = firth_on(arena, GROUP, ILL);
    is_near(got.coefficients[0].odds_ratio, 1.5 / 6.5, 1e-8,
            "a 2 x 2 table gains 1/2 in each cell");
    is_near(got.coefficients[1].odds_ratio, 3.5 / 0.5 * 6.5 / 1.5, 1e-8, "the empty one too");

    got = firth_on(arena, DOSE, ILL);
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
