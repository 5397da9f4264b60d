/* Coefficients and tests under groups and sampling weights. The wanted values are R's, on the rows
 * of clinic(): sandwich::vcovCL(type = "HC0") and survey::svyglm. Softmax was fitted there as a
 * Poisson model with an intercept for each row. */
#include "support_inference.h"

#include "base/text.h"

#include <math.h>

static const rx_penalty NONE = {0};

/* Row i is in group i % `groups`. Weights, if any, are 1 + i % 3. */
static rx_linear_problem clinic_problem(rx_arena *arena, size_t classes, size_t groups,
                                        bool weighted, bool sampling) {
    rx_dataset *data = weighted ? clinic_with_copies(arena, classes, true) : clinic(arena, classes);
    uint32_t *codes = groups ? RX_NEW(arena, uint32_t, data->rows) : NULL;
    for (size_t i = 0; groups && i < data->rows; i++)
        codes[i] = (uint32_t)(i % groups);
    data->truth.groups = codes;
    rx_linear_problem problem = whole_problem(arena, data);
    problem.sampling_weights = sampling;
    problem.whole_weights = !sampling;
    return problem;
}

static void check_errors(const rx_coefficient *rows, const double *want, size_t count,
                         const char *name) {
    for (size_t j = 0; j < count; j++)
        is_near(rows[j].std_error / want[j], 1, 1e-5, "%s: the error of %s", name, rows[j].term);
}

static const struct {
    const char *name;
    const rx_model_type *type;
    size_t classes, groups;
    bool weighted, sampling;
    double errors[5], age_p, age_low, site_f, site_p;
} CASES[] = {
    {"groups",
     &rx_logistic_type,
     2,
     14,
     false,
     false,
     {1.5530312, 0.64737921, 0.61641528, 0.03371344, 0.39749615},
     0.00034622308,
     0.089024592,
     2.7494729,
     0.10096629},
    {"copies in groups",
     &rx_logistic_type,
     2,
     14,
     true,
     false,
     {1.8658404, 0.76124431, 0.659645, 0.039412334, 0.42149306},
     0.0022274131,
     0.064433835,
     2.9274156,
     0.089204053},
    {"a survey",
     &rx_logistic_type,
     2,
     0,
     true,
     true,
     {2.1912235, 0.78687894, 0.90006675, 0.043407145, 0.39547613},
     0.0010545763,
     0.062721508,
     2.7134379,
     0.074585725},
    {"a survey in groups",
     &rx_logistic_type,
     2,
     14,
     true,
     true,
     {1.8658404, 0.76124431, 0.659645, 0.039412334, 0.42149306},
     0.0022274131,
     0.064433835,
     2.9274156,
     0.089204053},
    {"groups",
     &rx_linear_type,
     0,
     14,
     false,
     false,
     {0.75672263, 0.26198587, 0.30592151, 0.018321613, 0.16809327},
     5.1755238e-06,
     0.096044659,
     9.0587208,
     0.0034364225},
    {"copies in groups",
     &rx_linear_type,
     0,
     14,
     true,
     false,
     {0.82047502, 0.32361058, 0.33503992, 0.018527997, 0.16959279},
     1.1386231e-05,
     0.087225983,
     8.5452595,
     0.0042740429},
    {"a survey",
     &rx_linear_type,
     0,
     0,
     true,
     true,
     {0.7450634, 0.3822063, 0.38945315, 0.015074324, 0.15576527},
     9.837418e-12,
     0.097089634,
     6.9058259,
     0.0020193345},
    {"groups",
     &rx_softmax_type,
     3,
     14,
     false,
     false,
     {2.0450192, 0.87819788, 0.74923888, 0.054005655, 0.37089852},
     0.012580659,
     0.039555244,
     2.4264285,
     0.10070921},
    {"groups",
     &rx_ovr_type,
     3,
     14,
     false,
     false,
     {2.0010853, 0.65885877, 0.68496128, 0.051144134, 0.39460884},
     0.0017057586,
     -0.31179802,
     NAN,
     NAN},
};

static void against_r(rx_arena *arena) {
    for (size_t i = 0; i < RX_COUNT(CASES); i++) {
        rx_linear_problem problem = clinic_problem(arena, CASES[i].classes, CASES[i].groups,
                                                   CASES[i].weighted, CASES[i].sampling);
        rx_inference got = infer_under(arena, CASES[i].type, &problem, NONE, NULL);
        const char *name = rx_format(arena, "%s, %s", CASES[i].type->name, CASES[i].name);
        check_errors(got.coefficients, CASES[i].errors, 5, name);
        is_near(got.coefficients[3].p_value / CASES[i].age_p, 1, 1e-4, "a p-value by t");
        is_near(got.coefficients[3].low, CASES[i].age_low, 1e-6, "a limit by t");
        has_text(got.method, CASES[i].groups ? "14 groups" : "60 rows", "the method is named");
        if (CASES[i].type == &rx_ovr_type)
            continue;
        is_near(got.term_tests[0].statistic, CASES[i].site_f, 1e-5, "a column's F");
        is_near(got.term_tests[0].p_value, CASES[i].site_p, 1e-5, "and its p-value");
    }
}

static void diagnostics_and_contrasts(rx_arena *arena) {
    rx_linear_problem problem = clinic_problem(arena, 0, 14, false, false);
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, NULL);
    is_near(diagnostic_named(&got, "f").statistic, 29.7295968, 1e-7, "the model's F is Wald's");
    ok(isnan(diagnostic_named(&got, "breusch_pagan").p_value), "residual tests have no p-value");
    const double b_less_c[] = {0, 1, -1, 0, 0};
    is_near(*rx_contrast_errors(arena, got.covariances, b_less_c, 1), 0.3767628138, 1e-8,
            "the kept sandwich gives a contrast's error");
    problem = clinic_problem(arena, 2, 0, false, false);
    got = infer_under(arena, &rx_logistic_type, &problem, NONE, NULL);
    is_near(*rx_contrast_errors(arena, got.covariances, b_less_c, 1), 0.930481491, 1e-5,
            "and so does the model's own covariance");
    problem = clinic_problem(arena, 2, 14, false, false);
    got = infer_under(arena, &rx_logistic_type, &problem, NONE, NULL);
    ok(isnan(diagnostic_named(&got, "aic").statistic), "groups leave AIC empty");
    problem.options.firth = true;
    got = infer_under(arena, &rx_logistic_type, &problem, NONE, NULL);
    ok(isnan(got.coefficients[3].p_value) && got.term_test_count == 0, "and Firth's tests");
    has_text(got.note, "cannot allow for groups", "with a note");
}

static void too_few_groups(rx_arena *arena) {
    for (size_t groups = 1; groups <= 6; groups++) {
        rx_linear_problem problem = clinic_problem(arena, 2, groups, false, false);
        rx_inference got = infer_under(arena, &rx_logistic_type, &problem, NONE, NULL);
        size_t empty = 0;
        for (size_t j = 0; j < 5; j++)
            empty += isnan(got.coefficients[j].std_error) != 0;
        bool enough = groups > 5;
        ok(empty == (enough ? 0 : 5) && !got.note == enough &&
               !isnan(got.term_tests[0].p_value) == enough,
           "%zu groups %s five coefficients", groups, enough ? "measure" : "cannot measure");
    }
}

static void a_level_for_each_group(rx_arena *arena) {
    rx_linear_problem problem = clinic_problem(arena, 0, 14, false, false);
    rx_dataset *data = clinic(arena, 0);
    const char **levels = RX_NEW(arena, const char *, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        levels[i] = rx_format(arena, "%zu", i % 14);
    data->columns[0].is_feature = false;
    add_levels(arena, data, "group", levels);
    data->truth.groups = problem.sample.truth.groups;
    problem = whole_problem(arena, data);
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, NULL);
    check_errors(got.coefficients + 1, (double[]){0.018147255, 0.2425318483}, 2, "within groups");
    ok(isnan(got.coefficients[3].std_error) && isnan(got.term_tests[2].p_value),
       "a level of one group alone has no error and no test");
    has_text(got.note, "too few groups", "and the note says why");
}

static void sparse_scores(rx_arena *arena) {
    enum { ROWS = 600 };
    double *x = RX_NEW(arena, double, (size_t)3 * ROWS), *y = x + ROWS, *weights = y + ROWS;
    const char **levels = RX_NEW(arena, const char *, ROWS);
    for (int i = 0; i < ROWS; i++) {
        levels[i] = rx_format(arena, "%02d", i % 40);
        x[i] = i * 17 % 41;
        y[i] = x[i] / 10 + i * 29 % 17 / 4.0;
        weights[i] = 1 + i % 7;
    }
    rx_dataset *data = table_of(arena, ROWS, 1, x);
    add_levels(arena, data, "level", levels);
    data->truth = (rx_truth){ROWS, .values = y, .weights = weights};
    rx_linear_problem problem = whole_problem(arena, data);
    problem.sampling_weights = true;
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, NULL);
    check_errors(got.coefficients, (double[]){0.39611549997, 0.00462755354, 0.5263385032}, 3,
                 "forty levels");
}

static void growth_curve(rx_arena *arena) {
    enum { ROWS = 60 };
    double x[ROWS], y[ROWS];
    uint32_t groups[ROWS];
    for (uint32_t i = 0; i < ROWS; i++) {
        x[i] = i / 6.0;
        y[i] = 10 / (1 + exp(5 - x[i])) + i * 29 % 17 / 16.0 - 0.5;
        groups[i] = i % 14;
    }
    rx_dataset *data = table_of(arena, ROWS, 1, x);
    data->truth = (rx_truth){ROWS, .values = y, .groups = groups};
    rx_linear_problem problem = whole_problem(arena, data);
    rx_inference got = infer_under(arena, &rx_logistic_curve_type, &problem, NONE, NULL);
    check_errors(got.coefficients, (double[]){0.08457400195, 0.02673417422, 0.04403757809}, 3,
                 "a growth curve");
}

void run_tests(rx_arena *arena) {
    against_r(arena);
    diagnostics_and_contrasts(arena);
    too_few_groups(arena);
    a_level_for_each_group(arena);
    sparse_scores(arena);
    growth_curve(arena);
}
