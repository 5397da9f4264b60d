/* A column is tested together with the products that hold it. The wanted values are from R's
 * anova() of nested fits, sandwich::vcovCL() and pf(). */
#include "support_inference.h"

#include "model/inference/coefficients.h"

#include <math.h>

static rx_inference crossed(rx_arena *arena, rx_dataset *data, size_t reference, bool firth,
                            const char *terms) {
    data->columns[0].reference = reference;
    rx_feature_options options = {.scale = true, .terms = name_list(arena, terms)};
    rx_linear_problem problem = expanded_problem(arena, data, options, false);
    problem.options.firth = firth;
    size_t classes = data->outcome.classes;
    const rx_model_type *type = classes == 0   ? &rx_linear_type
                                : classes == 2 ? &rx_logistic_type
                                               : &rx_softmax_type;
    return infer_under(arena, type, &problem, (rx_penalty){0}, NULL);
}

/* `want` has the statistics of site, age and site*age, or NaN where R gave none. */
static void any_reference(rx_arena *arena, const char *name, rx_dataset *data, bool firth,
                          const double *want) {
    static const size_t TESTS[] = {0, 1, 3};
    rx_inference first = crossed(arena, data, 0, firth, "site*age");
    rx_inference other = crossed(arena, data, 2, firth, "site*age");
    ok(fabs(first.coefficients[3].estimate - other.coefficients[3].estimate) > 1e-3,
       "%s: the reference level changes the slope of age", name);
    for (size_t i = 0; i < RX_COUNT(TESTS); i++) {
        const rx_term_test *test = &first.term_tests[TESTS[i]];
        is_near(other.term_tests[TESTS[i]].p_value / test->p_value, 1, 1e-4,
                "but not the test of %s", test->column);
        if (!isnan(want[i]))
            is_near(test->statistic, want[i], 1e-5, "which is R's");
    }
}

static void many_degrees_of_freedom(void) {
    static const double WANT[][5] = {
        {5, 0.0001709475757, 0.0008593921738, 0.5246325101, 2.570581836},
        {200001, 1.543517218e-23, 9.196946122e-42, 0.1127297246, 1.959975846},
        {1e6, 1.527861077e-23, 8.81868384e-42, 0.1125751704, 1.959966357},
        {1e9, 1.523974491e-23, 8.72660085e-42, 0.1125365483, 1.959963987}};
    for (size_t i = 0; i < RX_COUNT(WANT); i++) {
        double df = WANT[i][0];
        rx_coefficient row = rx_bare_coefficient("", "x", 10);
        rx_wald(&row, 1, df, 0.95);
        is_near(row.p_value / WANT[i][1], 1, 1e-5, "t = 10 on %g degrees of freedom", df);
        is_near(row.high - 10, WANT[i][4], 1e-8, "its quantile");
        is_near(rx_f_tail(30, 7, df) / WANT[i][2], 1, 1e-5, "a large F");
        is_near(rx_f_tail(1.1, 300, df) / WANT[i][3], 1, 1e-5, "an F of many terms");
    }
    is_near(rx_f_tail(0.01, 1, 1e6), 0.9203443455, 1e-7, "a small F");
    ok(rx_f_tail(1e5, 1, 1e6) == 0, "a tail that no double holds is 0");
}

void run_tests(rx_arena *arena) {
    const double unknown[] = {NAN, NAN, NAN};
    any_reference(arena, "logistic", clinic(arena, 2), false,
                  (double[]){4.2824642837, 26.12456441, 1.1514808291});
    any_reference(arena, "linear", clinic(arena, 0), false,
                  (double[]){3.63752437768, 36.69507151, 1.460306896});
    any_reference(arena, "firth", clinic(arena, 2), true, unknown);
    any_reference(arena, "softmax", clinic(arena, 3), false, unknown);
    rx_dataset *data = clinic(arena, 2);
    uint32_t *groups = RX_NEW(arena, uint32_t, data->rows);
    for (uint32_t i = 0; i < data->rows; i++)
        groups[i] = i % 14;
    data->truth.groups = groups;
    any_reference(arena, "groups", data, false, (double[]){1.913112813, NAN, NAN});

    rx_inference got = crossed(arena, clinic(arena, 0), 0, false, "age*dose,dose*site*age");
    ok(got.term_tests[1].df == 4 && got.term_tests[3].df == 3 && got.term_tests[4].df == 2,
       "a product is tested with the longer products that hold it");
    many_degrees_of_freedom();
}
