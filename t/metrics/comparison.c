/* Intervals and paired tests against SciPy and statsmodels, and where they degenerate. */
#include "metrics/compare/paired.h"
#include "support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

static void test_reference_answers(rx_arena *arena) {
    held_out_rows rows = reference_rows(arena, 2);
    rows.classic = true;
    evaluated_study result = evaluate_rows(arena, rows);
    is_near(measure_of(&result, 0, "recall")->low, 0.3461744754671858, 1e-12, "Wilson's low limit");
    is_near(measure_of(&result, 0, "recall")->high, 0.632476915305507, 1e-12, "and his high one");
    rx_comparison test = comparison_of(&result, "log_loss");
    is_near(test.statistic, -0.7945596524050905, 1e-10, "the paired t");
    is_near(test.p_value, 0.42845146470023476, 1e-8, "its p-value");
    is_near(test.low, -0.1660192896035454, 1e-9, "its limit");
    test = comparison_of(&result, "accuracy");
    is_text(test.test, "mcnemar", "accuracy has McNemar's test");
    is_near(test.p_value, 0.6439689563703723, 1e-12, "which is exact");

    rows.truth.groups = striped(arena, rows.truth.rows, 4, 30);
    rows.group_count = 30;
    result = evaluate_rows(arena, rows);
    test = comparison_of(&result, "log_loss");
    is_near(test.statistic, -0.708082442324, 1e-10, "with groups t has a cluster-robust error");
    is_near(test.p_value, 0.484546834534, 1e-8, "and the groups' degrees of freedom");
    is_text(comparison_of(&result, "accuracy").test, "bootstrap", "and McNemar's gives way");

    rows = reference_rows(arena, 0);
    rows.rank_by = "r2";
    rows.classic = true;
    result = evaluate_rows(arena, rows);
    is_near(comparison_of(&result, "rmse").p_value, 0.22796998662344203, 1e-8, "squared errors");
    is_near(comparison_of(&result, "r2").statistic, 1.2118514951471753, 1e-9, "serve R² as well");
    is_near(comparison_of(&result, "mae").p_value, 0.34632362898846814, 1e-8, "absolute errors");
}

static void test_sign_and_holm(rx_arena *arena) {
    static const double cases[][3] = {{0, 0, 1},
                                      {0, 5, 0.0625},
                                      {3, 20, 0.0025768280029296875},
                                      {480, 1000, 0.2174482932041409},
                                      {4998000, 1e7, 0.2060166027950955},
                                      {1999950000, 4e9, 0.11384990146224205}};
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        is_near(rx_sign_test(cases[i][0], cases[i][1]), cases[i][2], 1e-7, "%g of %g tosses",
                cases[i][0], cases[i][1]);

    static const double raw[] = {0.01, 0.04, NAN, 0.03, 0.005, 0.5};
    static const double adjusted[] = {0.04, 0.09, NAN, 0.09, 0.025, 0.5};
    rx_comparison pairs[RX_COUNT(raw)];
    for (size_t i = 0; i < RX_COUNT(raw); i++)
        pairs[i] = (rx_comparison){.p_value = raw[i], .p_adjusted = NAN};
    rx_adjust_by_holm(arena, pairs, RX_COUNT(raw));
    for (size_t i = 0; i < RX_COUNT(raw); i++)
        is_near(pairs[i].p_adjusted, adjusted[i], 1e-15, "Holm's adjustment of %g", raw[i]);
}

static void test_corrected_t(rx_arena *arena) {
    enum { FOLDS = 4, REPEATS = 3, ALL = FOLDS * REPEATS };
    held_out_rows rows = reference_rows(arena, 2);
    rows.fold_of = striped(arena, rows.truth.rows, 1, FOLDS);
    evaluated_study once = evaluate_rows(arena, rows);
    rows.repeats = REPEATS;
    evaluated_study result = evaluate_rows(arena, rows);
    double sum = 0, squares = 0;
    for (size_t fold = 0; fold < ALL; fold++) {
        double own = measure_of(&result, 0, "f1")->by_fold[fold] -
                     measure_of(&result, 1, "f1")->by_fold[fold];
        sum += own;
        squares += own * own;
    }
    double variance = (squares - sum * sum / ALL) / (ALL - 1) * (1.0 / ALL + 1.0 / (FOLDS - 1));
    rx_comparison test = comparison_of(&result, "f1");
    is_text(test.test, "corrected_t", "repeats have the corrected t");
    is_near(test.p_value, 2 * gsl_cdf_tdist_Q(fabs(sum / ALL) / sqrt(variance), ALL - 1), 1e-10,
            "by Nadeau and Bengio's formula");
    static const char *const metrics[] = {"tp", "accuracy", "roc_auc", "log_loss"};
    for (size_t i = 0; i < RX_COUNT(metrics); i++)
        is_near(measure_of(&result, 0, metrics[i])->low, measure_of(&once, 0, metrics[i])->low,
                i ? 1e-12 : 0.1, "repeats do not narrow the interval of %s", metrics[i]);
    is_near(result.evaluations->confusion[3], 21, 0, "nor multiply the counts");
}

static void test_repeated_groups(rx_arena *arena) {
    held_out_rows rows = reference_rows(arena, 2);
    rows.fold_of = rows.truth.groups = striped(arena, rows.truth.rows, 40, 3);
    rows.group_count = 3;
    rows.repeats = 10;
    evaluated_study result = evaluate_rows(arena, rows);
    double own[3];
    for (size_t fold = 0; fold < 3; fold++)
        own[fold] = measure_of(&result, 0, "brier")->by_fold[fold] -
                    measure_of(&result, 1, "brier")->by_fold[fold];
    double error = gsl_stats_sd(own, 1, 3) * sqrt(1.0 / 3 + 1.0 / 2);
    is_near(comparison_of(&result, "brier").high, gsl_stats_mean(own, 1, 3) + 4.302652730 * error,
            1e-9, "ten copies of three splits count as three, with 2 degrees of freedom");

    rows.models[1] = (double[]){0.001};
    rows.constant[1] = true;
    for (rows.repeats = 1; rows.repeats <= 10; rows.repeats += 9) {
        result = evaluate_rows(arena, rows);
        double least = 1;
        for (size_t i = 0; i < result.comparisons.count; i++)
            least = fmin(least, result.comparisons.items[i].p_floored);
        is_near(least, 0.25, 0, "three groups are three coin tosses in %zu repeats", rows.repeats);
    }
}

/* Against a constant, a model that flags all positives and a quarter of the 100 negatives. */
static held_out_rows few_positives(rx_arena *arena, size_t positives, double their_score) {
    enum { NEGATIVES = 100 };
    static const double constant = 0.1;
    size_t count = positives + NEGATIVES;
    rx_label *labels = RX_NEW(arena, rx_label, count);
    double *scores = RX_NEW(arena, double, count);
    for (size_t row = 0; row < count; row++) {
        labels[row] = row < positives;
        scores[row] = labels[row] ? their_score : (double)(row - positives + 1) / 150;
    }
    return (held_out_rows){
        2, {count, .labels = labels}, .models = {scores, &constant}, .constant = {false, true}};
}

static double p_value_by(rx_arena *arena, held_out_rows rows, const char *metric) {
    rows.rank_by = metric;
    evaluated_study result = evaluate_rows(arena, rows);
    return comparison_of(&result, metric).p_floored;
}

static void test_few_positives(rx_arena *arena) {
    static const char *const metrics[] = {"roc_auc", "recall", "fnr", "balanced_accuracy"};
    for (size_t i = 0; i < RX_COUNT(metrics); i++) {
        held_out_rows rows = few_positives(arena, 3, 0.61);
        is_near(p_value_by(arena, rows, metrics[i]), 0.25, 0,
                "by %s three positives are three coin tosses", metrics[i]);
        rows.fold_of = striped(arena, rows.truth.rows, 1, 3);
        rows.repeats = 10;
        is_near(p_value_by(arena, rows, metrics[i]), 0.25, 0, "however often they are held out");
        rows = written_out(arena, few_positives(arena, 3, 0.61), 20, true);
        is_near(p_value_by(arena, rows, metrics[i]), 0.25, 0, "and so are three groups of them");
    }
    held_out_rows rows = few_positives(arena, 3, 0.61);
    rows.classic = true;
    evaluated_study plain = evaluate_rows(arena, rows);
    rx_comparison delong = comparison_of(&plain, "roc_auc");
    is_near(delong.p_value / gsl_cdf_ugaussian_Q(delong.statistic), 2, 1e-9,
            "DeLong's own p-value stays beside it");
    rows.models[1] = (double[]){0.9};
    is_near(p_value_by(arena, rows, "recall"), 1, 0, "equal recalls do not differ");
    ok(p_value_by(arena, rows, "specificity") < 1e-12, "but specificity rests on the negatives");
    rows.fold_of = striped(arena, rows.truth.rows, 1, 3);
    rows.repeats = 10;
    is_near(p_value_by(arena, rows, "log_loss"), 0.25, 0, "folds' losses rest on the positives");
    is_near(p_value_by(arena, few_positives(arena, 10, 0.9), "roc_auc") * 46897636623981.0, 2, 1e-9,
            "a perfect ranking has the exact p-value of Mann and Whitney, 2 / C(110, 10)");
}

static void test_equal_models(rx_arena *arena, size_t groups, size_t repeats) {
    held_out_rows rows = reference_rows(arena, 2);
    rows.models[1] = rows.models[0];
    rows.fold_of = striped(arena, rows.truth.rows, 40, 3);
    rows.truth.groups = groups ? striped(arena, rows.truth.rows, 4, groups) : NULL;
    rows.group_count = groups;
    rows.repeats = repeats;
    rows.rank_by = "average_precision";
    evaluated_study result = evaluate_rows(arena, rows);
    bool none = result.comparisons.count == 6;
    for (size_t i = 0; i < result.comparisons.count; i++) {
        rx_comparison own = result.comparisons.items[i];
        none &= own.difference == 0 && own.p_adjusted == 1 && own.low <= 0 && own.high >= 0;
    }
    ok(none, "a model does not differ from itself, with %zu groups and %zu repeats", groups,
       repeats);
}

static void test_against_constant(rx_arena *arena, gsl_rng *random) {
    held_out_rows rows = random_rows(arena, random, 2, 2000, 0);
    const double *other = rows.models[1];
    rows.models[1] = (double[]){0.3};
    rows.constant[1] = true;
    evaluated_study two = evaluate_rows(arena, rows);
    rx_comparison test = comparison_of(&two, "f1");
    ok(test.p_value < 1e-12 && test.low > 0.5, "a p-value finer than the resamples are many");
    const rx_measure *f1 = measure_of(&two, 1, "f1");
    ok(f1->value == 0 && f1->low == 0 && f1->high == 0, "a model that flags no row has F1 0");
    rows.models[2] = other;
    evaluated_study three = evaluate_rows(arena, rows);
    is_near(comparison_of(&two, "roc_auc").statistic, comparison_of(&three, "roc_auc").statistic,
            1e-10, "the AUC's test against a constant needs no placements");

    static const rx_label labels[] = {1, 1, 0, 0, 0, 0};
    rows = (held_out_rows){2,
                           {6, .labels = labels},
                           .models = {(double[]){0.9, 0.9, 0.1, 0.1, 0.1, 0.1}, rows.models[1]},
                           .constant = {false, true}};
    two = evaluate_rows(arena, rows);
    is_near(comparison_of(&two, "f1").p_value, 0.5, 1e-12, "two lucky rows are two coin tosses");
}

static void test_without_tests(rx_arena *arena) {
    held_out_rows rows = reference_rows(arena, 2);
    double *changed = rx_copy(arena, rows.models[0], rows.truth.rows, sizeof *changed);
    for (size_t row = 0; row < rows.truth.rows; row++)
        changed[row] *= 1 - 1e-8 * rows.truth.labels[row];
    rows.models[1] = changed;
    evaluated_study result = evaluate_rows(arena, rows);
    is_near(comparison_of(&result, "log_loss").p_value, 1, 0, "a solver's last digits are no lead");
    changed[0] = !rows.truth.labels[0];
    result = evaluate_rows(arena, rows);
    ok(isnan(comparison_of(&result, "log_loss").p_value) &&
           comparison_of(&result, "brier").p_value > 0,
       "an infinite loss has no test");

    rows.in_sample[0] = true;
    result = evaluate_rows(arena, rows);
    ok(result.comparisons.count == 0 && isnan(measure_of(&result, 0, "accuracy")->low) &&
           isnan(result.evaluations->mean_roc.points[1].low) &&
           measure_of(&result, 1, "accuracy")->low > 0,
       "a model scored on its training rows has no interval or test");

    rows = reference_rows(arena, 2);
    rows.truth.weights = rows.models[1];
    result = evaluate_rows(arena, rows);
    bool empty = result.comparisons.count == 5;
    for (size_t i = 0; i < result.comparisons.count; i++)
        empty &= isfinite(result.comparisons.items[i].difference) &&
                 isnan(result.comparisons.items[i].p_value);
    for (size_t i = 0; i < result.evaluations->measure_count; i++)
        empty &= isnan(result.evaluations->measures[i].low);
    ok(empty, "fractional weights give differences, but no interval or test");
}

void run_tests(rx_arena *arena) {
    test_reference_answers(arena);
    test_sign_and_holm(arena);
    test_corrected_t(arena);
    test_repeated_groups(arena);
    test_few_positives(arena);
    test_equal_models(arena, 0, 1);
    test_equal_models(arena, 30, 1);
    test_equal_models(arena, 0, 2);
    test_against_constant(arena, rx_random_new(arena, 1));
    test_without_tests(arena);
}
