/* Powers, products, splines, and the syntax of `terms`. */
#include "features/support.h"
#include "features/transform/spline.h"
#include "tap.h"

#include <gsl/gsl_bspline.h>
#include <math.h>

static rx_dataset *passengers(rx_arena *arena) {
    static const double age[] = {2, 3, 5, 7}, fare[] = {1, 4, 0, 9}, huge[] = {1e90, 1, 2, 3};
    static const char *const sex[] = {"f", "m", "m", "f"}, *const rank[] = {"1", "2", "3", "3"};
    rx_dataset *data = sample_dataset(arena, 4);
    add_numbers(arena, data, "age", age);
    add_levels(arena, data, "sex", sex);
    add_numbers(arena, data, "fare", fare);
    add_levels(arena, data, "class", rank);
    const char *odd[] = {"w*h", "m^2", "log(n)", "size (cm)"};
    for (size_t i = 0; i < RX_COUNT(odd); i++)
        add_numbers(arena, data, odd[i], age)->is_feature = false;
    add_numbers(arena, data, "huge", huge)->is_feature = false;
    add_text(arena, data, "note", sex)->is_feature = false;
    return data;
}

/* The terms' names, or the error's message. */
static const char *outcome(rx_arena *arena, const rx_dataset *data, rx_feature_options options) {
    rx_error error;
    rx_feature_plan *plan;
    rx_transform *transform;
    if (rx_feature_plan_make(arena, data, &options, &plan, &error) != RX_OK ||
        rx_transform_learn(arena, plan, all_rows(data), false, &transform, &error) != RX_OK)
        return rx_strdup(arena, error.message);
    return term_names(arena, transform);
}

static void test_terms(rx_arena *arena) {
    static const char *const read[][2] = {
        {"sex*class", "age sex=m*class=2 sex=m*class=3"},
        {"fare * sex, age ^ 2,log( age )", "age age^2 log(age) fare*sex=m"},
        {"age*age,age^2,age,AGE^1,sex*sex", "age age^2 sex=m"},
        {"age*fare,fare*age,log(age)^2*fare^3", "age age*fare log(age)^2*fare^3"},
        {"w*h*age,age*w*h^2", "age w*h*age age*w*h^2"},
        {"m^2,m^2^3,log(n),log(log(n)),log(size (cm))",
         "age m^2 m^2^3 log(n) log(log(n)) log(size (cm))"}};
    static const char *const refused[][2] = {{"sex*clas", "did you mean \"class\""},
                                             {"log(agee)*sex", "did you mean \"age\""},
                                             {"age*", "cannot read the term"},
                                             {"sqrt(age)", "cannot read the term"},
                                             {"age^0.5", "cannot read the term"},
                                             {"age^0", "out of range"},
                                             {"age^99999999999999999999999", "out of range"},
                                             {"sex^2", "is categorical"},
                                             {"note*age", "holds text"},
                                             {"log(fare)", "needs positive values, but row 3"},
                                             {"huge^2", "too large to compute with"},
                                             {"****************", "more than 16 factors"}};
    const rx_dataset *data = passengers(arena);
    rx_feature_options options = {.columns = name_list(arena, "age"), .scale = true};
    for (size_t i = 0; i < RX_COUNT(read); i++) {
        options.terms = name_list(arena, read[i][0]);
        is_text(outcome(arena, data, options), read[i][1], "%s", read[i][0]);
    }
    for (size_t i = 0; i < RX_COUNT(refused); i++) {
        options.terms = name_list(arena, refused[i][0]);
        has_text(outcome(arena, data, options), refused[i][1], "%s is refused", refused[i][0]);
    }

    rx_names columns;
    rx_error error;
    rx_text all = rx_text_new(arena);
    must(rx_term_columns(arena, name_list(arena, "a*log(b)"), &columns, &error), &error);
    for (size_t i = 0; i < columns.count; i++)
        rx_text_printf(&all, "[%s]", columns.items[i].text);
    is_text(all.chars, "[a][a*log(b)][log(b)][b]",
            "every name that a term may mean is a candidate");
}

static void test_expansion(rx_arena *arena) {
    const rx_dataset *data = passengers(arena);
    rx_feature_options options = {.interactions = true,
                                  .degree = {&(rx_number_entry){.value = 2}, 1},
                                  .terms = name_list(arena, "sex*age,fare*age,age^2")};
    const rx_transform *t = learn(arena, data, options, all_rows(data), false);
    is_text(term_names(arena, t), "age age^2 sex=m fare fare^2 class=2 class=3 age*fare sex=m*age",
            "powers follow their column, and products come last");
    const double *second_row = design_cells(arena, design_of(arena, t, data, all_rows(data))) + 10;
    double raw[10];
    rx_text sources = rx_text_new(arena);
    for (size_t j = 0; j < 10; j++) {
        raw[j] = second_row[j] + rx_transform_term(t, j).centre;
        rx_text_printf(&sources, " %s",
                       rx_transform_source_name(t, rx_transform_term(t, j).source));
    }
    is_near(largest_difference(raw, (double[]){1, 3, 9, 1, 4, 16, 1, 0, 12, 3}, 10), 0, 1e-14,
            "they are of the raw values");
    is_text(sources.chars, " (intercept) age age sex fare fare class class age*fare sex*age",
            "a column's terms share a source");
    options.scale = true;
    is_near(rx_transform_term(learn(arena, data, options, all_rows(data), false), 9).scale,
            sqrt(4.5), 1e-15, "a level times a number is scaled by its SD");

    options = (rx_feature_options){.knots = {&(rx_number_entry){{.text = "sex"}, 2}, 1}};
    has_text(outcome(arena, data, options), "no numeric feature", "knots for levels are refused");
    options.knots.items->key.text = "age";
    options.columns = name_list(arena, "age");
    is_text(outcome(arena, data, options), "bs(age)1 bs(age)2 bs(age)3 bs(age)4 bs(age)5",
            "k knots give k + 3 terms");

    rx_dataset *wide = sample_dataset(arena, 2000);
    const double *cells = normal_numbers(arena, 2000, 1);
    for (size_t j = 0; j < 20000; j++)
        add_numbers(arena, wide, rx_format(arena, "x%zu", j), cells);
    has_text(outcome(arena, wide, (rx_feature_options){.interactions = true}), "200,010,000 terms",
             "a design beyond memory is refused before it is listed");
}

static void free_spline(void *spline) {
    gsl_bspline_free(spline);
}

static void test_spline_values(rx_arena *arena) {
    double knots[] = {-1, 0.5, 2, 2, 3, 7}, basis[8], error = 0;
    gsl_bspline_workspace *spline = rx_own(arena, gsl_bspline_alloc(4, 6), free_spline);
    gsl_vector_view knot_view = gsl_vector_view_array(knots, 6),
                    view = gsl_vector_view_array(basis, 8);
    gsl_bspline_knots(&knot_view.vector, spline);
    for (int step = 0; step <= 64; step++) {
        double x = -1 + step / 8.0;
        gsl_bspline_eval(x, &view.vector, spline);
        for (size_t k = 1; k < 8; k++)
            error += fabs(rx_spline_at(knots, 6, k, x) - basis[k]);
    }
    is_near(error, 0, 1e-13, "the basis is GSL's, a double knot included");
    is_near(rx_spline_cubic_at(knots, 6, 7, 11), 8, 1e-14,
            "in format 1 the last cubic, ((x - 3) / 4)^3, goes on");
    is_near(rx_spline_cubic_at((double[]){0, 1}, 2, 1, -1), -12, 1e-14,
            "and so does the first, 3x(1 - x)^2");
    const double step = 1e-7;
    error = 0;
    for (size_t k = 1; k < 8; k++)
        for (int side = -1; side <= 1; side += 2) {
            double end = side < 0 ? -1 : 7, value = rx_spline_at(knots, 6, k, end);
            double outward = (value - rx_spline_at(knots, 6, k, end - side * step)) / step;
            error += fabs(rx_spline_at(knots, 6, k, end + side * 5) - (value + 5 * outward));
        }
    is_near(error, 0, 1e-4, "beyond each end a spline follows the tangent that differences give");
}

static void test_knots(rx_arena *arena) {
    double knots[5];
    rx_weighted_value values[] = {{9, 1}, {1, 1}, {4, 1}, {2, 1}, {16, 1}, {25, 1}};
    ok(rx_spline_knots(arena, values, 6, knots, 5) == 5 &&
           largest_difference(knots, (double[]){1, 2.5, 6.5, 14.25, 25}, 5) == 0,
       "knots are quartiles of type 7");
    rx_weighted_value mostly_zero[] = {{0, 6}, {1, 1}, {2, 1}, {3, 1}};
    ok(rx_spline_knots(arena, mostly_zero, 4, knots, 5) == 3 && knots[1] == 1 && knots[2] == 3,
       "knots on an end are left out");
}

static void test_powers_and_logarithms(rx_arena *arena) {
    const rx_dataset *data = passengers(arena);
    rx_feature_options options = {.columns = name_list(arena, "age"),
                                  .terms = name_list(arena, "age^3,age^4,fare*log(age)^2")};
    const rx_transform *t = learn(arena, data, options, all_rows(data), false);
    double *row = design_cells(arena, design_of(arena, t, data, (rx_rows){.first = 1, .count = 1}));
    for (size_t term = 0; term < 5; term++)
        row[term] += rx_transform_term(t, term).centre;
    is_near(largest_difference(row, (double[]){1, 3, 27, 81, 4 * log(3) * log(3)}, 5), 0, 1e-12,
            "powers and logarithms at age 3 and fare 4");
}

static const double *spline_cells(rx_arena *arena, const double *x, const double *weights) {
    rx_dataset *data = sample_dataset(arena, 7);
    add_numbers(arena, data, "x", x);
    data->truth.weights = weights;
    data->whole_weights = !weights;
    rx_feature_options options = {.knots = {&(rx_number_entry){{.text = "x"}, 2}, 1}};
    const rx_transform *t = learn(arena, data, options, all_rows(data), false);
    return design_cells(arena, design_of(arena, t, data, all_rows(data)));
}

static void test_learned_knots(rx_arena *arena) {
    enum { CELLS = 7 * 6 };
    const double x[] = {1, 2, 4, 9, 16, 28, 10}, missing[] = {1, 2, 4, 9, 16, 28, NAN};
    const double halves[] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5},
                 *want = spline_cells(arena, x, NULL);
    is_near(largest_difference(spline_cells(arena, missing, NULL), want, CELLS), 0, 1e-14,
            "a missing value counts as the mean when knots are placed");
    is_near(largest_difference(spline_cells(arena, x, halves), want, CELLS), 0, 1e-14,
            "equal fractional weights move no knot");
}

void run_tests(rx_arena *arena) {
    test_powers_and_logarithms(arena);
    test_learned_knots(arena);
    test_terms(arena);
    test_expansion(arena);
    test_spline_values(arena);
    test_knots(arena);
}
