/* Fixed answers are from statsmodels 0.13. */
#include "model/inference/coefficients.h"
#include "support_inference.h"

#include <math.h>

static const rx_penalty NONE = {0};

static void check_rows(const rx_inference *got, const double (*want)[3], size_t count) {
    ok(got->coefficient_count == count, "%zu coefficients", count);
    for (size_t j = 0; j < count; j++) {
        const rx_coefficient *row = &got->coefficients[j];
        double cells[] = {row->estimate, row->std_error, row->p_value};
        is_near(largest_difference(cells, want[j], 3), 0, 1e-6, "%s %s", row->class_name,
                row->term);
    }
}

static void check_tests(const rx_inference *got, const double *ratios, double aic, double null) {
    for (size_t i = 0; i < 3; i++)
        is_near(got->term_tests[i].statistic, ratios[i], 1e-7, "the likelihood ratio of %s",
                got->term_tests[i].column);
    is_near(diagnostic_named(got, "aic").statistic, aic, 1e-9, "aic");
    is_near(diagnostic_named(got, "null_deviance").statistic, -2 * null, 1e-8, "null deviance");
}

static void logistic(rx_arena *arena) {
    static const double WANT[][3] = {{-8.13519570911, 2.31299762652, 4.36181546619e-04},
                                     {1.48199051321, 0.88550037848, 9.42054452822e-02},
                                     {0.60316166538, 0.9149545122, 5.09750750099e-01},
                                     {0.16185804997, 0.04463964715, 2.87977918962e-04},
                                     {1.03335298747, 0.4014564669, 1.00527348050e-02}};
    rx_linear_problem problem = whole_problem(arena, clinic(arena, 2));
    rx_inference got = infer_under(arena, &rx_logistic_type, &problem, NONE, NULL);
    check_rows(&got, WANT, 5);
    check_tests(&got, (double[]){3.130983454577, 24.973083582304, 8.508826655327}, 60.72218767726,
                -40.75159596511);
    is_near(got.term_tests[0].p_value, exp(-3.130983454577 / 2), 1e-7, "two levels, two df");
    is_near(got.coefficients[4].odds_low, exp(1.03335298747 - 1.959963985 * 0.4014564669), 1e-6,
            "the odds ratio's lower limit");

    rx_inference other = infer_under(arena, &rx_softmax_type, &problem, NONE, NULL);
    is_near(inference_difference(&other, &got), 0, 1e-5, "softmax on two classes reads the same");
    is_text(other.coefficients[0].class_name, "", "and names no class");
    problem = expanded_problem(arena, clinic(arena, 2), (rx_feature_options){0}, false);
    other = infer_under(arena, &rx_logistic_type, &problem, NONE, NULL);
    is_near(inference_difference(&other, &got), 0, 1e-5, "scaling changes nothing");
}

static void softmax(rx_arena *arena) {
    static const double WANT[][3] = {{-7.42709217231, 2.64266081162, 4.94707571786e-03},
                                     {1.35084464404, 1.03513156254, 1.91893520528e-01},
                                     {1.02395015122, 1.08620081735, 3.45839724050e-01},
                                     {0.15622736904, 0.05602681368, 5.29626716517e-03},
                                     {0.58602462903, 0.47340421811, 2.15755063557e-01},
                                     {-14.53882974177, 3.62862139052, 6.15706612802e-05},
                                     {1.83122749787, 1.15526034837, 1.12938833493e-01},
                                     {-0.02694508079, 1.23073330257, 9.82532896019e-01},
                                     {0.28736629852, 0.07041568519, 4.48426640268e-05},
                                     {1.8659585411, 0.5898854173, 1.56015113427e-03}};
    rx_linear_problem problem = whole_problem(arena, clinic(arena, 3));
    rx_inference got = infer_under(arena, &rx_softmax_type, &problem, NONE, NULL);
    check_rows(&got, WANT, 10);
    check_tests(&got, (double[]){5.0033271988, 39.552164039707, 16.537249757551}, 99.39215244867,
                -64.30700431231);
    ok(got.term_tests[0].df == 4, "two levels in two classes have four df");
    got = infer_under(arena, &rx_softmax_type, &problem, (rx_penalty){.l1 = 1}, NULL);
    const rx_coefficient *rows = got.coefficients;
    is_near(rows[0].estimate + rows[5].estimate + rows[10].estimate, 0, 1e-12,
            "under a penalty all classes stay, and the intercepts sum to zero");
}

/* Shifting a column changes neither the test of its highest power nor that of another column. */
static void high_powers(rx_arena *arena) {
    rx_inference results[2];
    for (size_t shifted = 0; shifted < 2; shifted++) {
        enum { ROWS = 200 };
        double *cells = normal_numbers(arena, (size_t)2 * ROWS, 3);
        rx_label *labels = RX_NEW(arena, rx_label, ROWS);
        for (size_t i = 0; i < ROWS; i++) {
            labels[i] = (rx_label)((i % 7 + (cells[2 * i] > 0)) % 3);
            cells[2 * i + 1] = (double)(i % 13) - 6 + 76 * (double)shifted;
        }
        rx_dataset *dataset = table_of(arena, ROWS, 2, cells);
        give_labels(dataset, labels, 3);
        rx_feature_options options = {.terms = name_list(arena, "x2^2,x2^3,x2^4,x2^5")};
        rx_linear_problem problem = expanded_problem(arena, dataset, options, false);
        results[shifted] = infer_under(arena, &rx_softmax_type, &problem, NONE, NULL);
    }
    is_near(results[1].coefficients[13].statistic, results[0].coefficients[13].statistic, 1e-5,
            "softmax tests a fifth power far from zero");
    is_near(results[1].term_tests[0].statistic, results[0].term_tests[0].statistic, 1e-5,
            "and the column beside it");
}

static void weights_are_copies(rx_arena *arena, const rx_model_type *type, size_t classes,
                               rx_penalty penalty, bool firth) {
    rx_inference results[2];
    for (int weighted = 0; weighted < 2; weighted++) {
        rx_linear_problem problem =
            whole_problem(arena, clinic_with_copies(arena, classes, weighted));
        problem.options.firth = firth;
        results[weighted] = infer_under(arena, type, &problem, penalty, NULL);
    }
    is_near(inference_difference(&results[1], &results[0]), 0, 1e-5, "%s%s: weights are copies",
            type->name, firth ? " with firth" : "");
}

static void withheld(rx_arena *arena, const rx_linear_problem *problem, rx_penalty penalty,
                     const char *reason) {
    rx_inference got = infer_under(arena, &rx_logistic_type, problem, penalty, NULL);
    const rx_coefficient *age = &got.coefficients[3];
    ok(isnan(age->std_error) && isnan(age->p_value) && isnan(age->odds_low) &&
           got.term_test_count == 0 && isnan(diagnostic_named(&got, "aic").statistic),
       "no inference");
    is_near(age->odds_ratio, exp(age->estimate), 1e-14, "but an odds ratio");
    has_text(got.note, reason, "and a note on %s", reason);
}

void run_tests(rx_arena *arena) {
    logistic(arena);
    softmax(arena);
    high_powers(arena);
    weights_are_copies(arena, &rx_linear_type, 0, NONE, false);
    weights_are_copies(arena, &rx_linear_type, 0, (rx_penalty){1, 5}, false);
    weights_are_copies(arena, &rx_logistic_type, 2, NONE, false);
    weights_are_copies(arena, &rx_logistic_type, 2, NONE, true);
    weights_are_copies(arena, &rx_softmax_type, 3, NONE, false);
    weights_are_copies(arena, &rx_ovr_type, 3, NONE, false);
    weights_are_copies(arena, &rx_svm_type, 2, (rx_penalty){.l2 = 1}, false);

    rx_linear_problem problem = whole_problem(arena, clinic(arena, 2));
    withheld(arena, &problem, (rx_penalty){.l2 = 1}, "penalty");
    problem.options.max_iterations = 1;
    withheld(arena, &problem, NONE, "stopped short");
    problem.options.max_iterations = 0;
    problem.whole_weights = false;
    withheld(arena, &problem, NONE, "not whole");
    problem.reweighted = true;
    withheld(arena, &problem, NONE, "resampling");

    for (int digits = 3; digits <= 9; digits += 2)
        is_near(rx_f_tail(3, 2, pow(10, digits)),
                exp(-pow(10, digits) / 2 * log1p(6 / pow(10, digits))), 1e-7,
                "the F tail with 1e%d residual df", digits);
}
