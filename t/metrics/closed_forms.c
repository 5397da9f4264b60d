/* The parts of the intervals and of the averages, each against its definition. */
#include "metrics/evaluate/evaluator.h"
#include "support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

enum { ROWS = 120 }; /* of reference_rows() */

static void add_row_numbers(const void *context, size_t first, size_t count, void *sum) {
    (void)context;
    for (size_t row = first; row < first + count; row++)
        *(double *)sum += (double)row;
}

static void test_parallel_sum(rx_arena *arena) {
    double sum = 7;
    rx_sum_blocks(arena, 100001, add_row_numbers, NULL, &sum, sizeof sum);
    is_near(sum, 7 + 5000050000, 0, "a sum over many blocks adds each row once");
}

/* So many rows are looked up by their leading bits. Each lies on a boundary or next to one. */
static void test_many_rows_in_bins(rx_arena *arena) {
    static const double boundaries[] = {-INFINITY, -1e300, -2,     -1e-300, -0.0, 1e-300, 0.25,
                                        0.25,      0.999,  0.9991, 0.9992,  1,    1e300,  INFINITY};
    enum { MANY = 300000, BOUNDARIES = RX_COUNT(boundaries) };
    double *values = RX_NEW(arena, double, MANY), expected[BOUNDARIES + 1] = {0};
    for (size_t row = 0; row < MANY; row++) {
        double on = boundaries[row % BOUNDARIES] + 0.0;
        values[row] = row % 3 ? nextafter(on, row % 3 == 1 ? INFINITY : -INFINITY) : on;
        size_t bin = 0;
        while (bin < BOUNDARIES && values[row] > boundaries[bin])
            bin++;
        expected[bin]++;
    }
    rx_truth truth = {.rows = MANY, .labels = RX_NEW(arena, rx_label, MANY)};
    rx_score_bin bins[BOUNDARIES + 1] = {0};
    rx_add_to_bins(arena, (rx_series){&truth, 1, values, 1}, boundaries, BOUNDARIES, bins);
    size_t wrong = 0;
    for (size_t bin = 0; bin <= BOUNDARIES; bin++)
        wrong += bins[bin].weight[0] != expected[bin];
    ok(wrong == 0, "many rows fall in the bins that a linear search finds");
}

/* Hall's transformation of t, for a mean whose sampling distribution has this skew. */
static double without_skew(double t, double skew) {
    double a = skew / 3;
    return t + a * t * t + a * a * t * t * t / 3 + a / 2;
}

static void test_regression_intervals(rx_arena *arena) {
    held_out_rows rows = reference_rows(arena, 0);
    rows.classic = true;
    evaluated_study result = evaluate_rows(arena, rows);
    const double *actual = rows.truth.values;
    double errors[ROWS], influences[ROWS], squares = 0,
                                           critical = gsl_cdf_tdist_Qinv(0.025, ROWS - 1);
    for (size_t i = 0; i < ROWS; i++) {
        errors[i] = fabs(actual[i] - rows.models[0][i]);
        squares += errors[i] * errors[i];
    }
    double mean = gsl_stats_mean(actual, 1, ROWS), total = gsl_stats_tss(actual, 1, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        influences[i] = ROWS * (errors[i] * errors[i] / squares - pow(actual[i] - mean, 2) / total);
    double factor = exp(critical * gsl_stats_sd(influences, 1, ROWS) / sqrt(ROWS));
    const rx_measure *r2 = measure_of(&result, 0, "r2"), *mae = measure_of(&result, 0, "mae");
    is_near(r2->low, 1 - squares / total * factor, 1e-10, "R² has the delta method's low limit");
    is_near(r2->high, 1 - squares / total / factor, 1e-10, "and its high one");

    double sd = gsl_stats_sd_with_fixed_mean(errors, 1, ROWS, mae->value);
    double skew = gsl_stats_skew_m_sd(errors, 1, ROWS, mae->value, sd) / sqrt(ROWS);
    double error = sd / sqrt(ROWS - 1);
    is_near(without_skew((mae->value - mae->low) / error, skew), critical, 1e-9,
            "MAE has Hall's low limit");
    is_near(without_skew((mae->value - mae->high) / error, skew), -critical, 1e-9,
            "and his high one");
}

/* Less its bias, average precision is the mean precision of the other rows at or above a positive.
 */
static void test_precision_bias(rx_arena *arena) {
    static const rx_label labels[] = {0, 1, 1, 0, 1};
    static const double raw[] = {5, 4, 3, 2, 1};
    rx_outcome outcome = {.kind = RX_TWO_CLASSES, .classes = 2, .positive = 1};
    rx_ranking_task task = {arena, &outcome, &(rx_truth){5, .labels = labels},
                            &(rx_scores){5, 1, .raw = raw}, .statistics = ~0U};
    rx_rank_value found = rx_rank(&task).overall[RX_AVERAGE_PRECISION];
    is_near(found.value - found.bias, (0 / 1.0 + 1 / 2.0 + 2 / 4.0) / 3, 1e-15,
            "average precision's bias is that of counting each positive itself");
}

static void test_groups_in_folds(rx_arena *arena) {
    static const rx_label labels[] = {1, 0, 0, 0, 1};
    static const uint32_t groups[] = {9, 9, 4, 7, 9};
    rx_fold_groups found = rx_fold_groups_of(arena, &(rx_truth){5, labels, .groups = groups}, 2);
    is_near(found.per_class, 1.5, 1e-15,
            "classes in one and three groups have their harmonic mean");

    static const double aucs[] = {0.6, 0.9, 0.75, 0.7};
    rx_fold_mean mean = {0};
    for (size_t fold = 0; fold < 4; fold++)
        rx_fold_mean_add(&mean, (rx_rank_value){.value = aucs[fold]}, 1);
    is_near(rx_fold_mean_error(&mean).variance, gsl_stats_variance(aucs, 1, 4) / 4, 1e-14,
            "folds of one group each have the variance of a plain mean");
}

static void test_bootstrap(rx_arena *arena) {
    enum { DRAWS = 1999 };
    double values[DRAWS];
    for (size_t i = 0; i < DRAWS; i++)
        values[i] = (double)(i * 7 % DRAWS + 1);
    rx_estimate limits = rx_percentile_interval(values, DRAWS, 0.95);
    ok(limits.low == 50 && limits.high == 1950, "the limits are the 50th resamples from each end");

    held_out_rows rows = reference_rows(arena, 3);
    evaluated_study result = evaluate_rows(arena, rows);
    rx_fold_scores scored = {result.outcome, result.study.folds, result.scored->scores, 1};
    rx_bootstrap bootstrap = rx_bootstrap_new(arena, rx_cross_tabulate(arena, &scored, NULL, 0),
                                              rx_random_key(result.study.seed, "bootstrap", 0, 0));
    const rx_measure *f1 = measure_of(&result, 0, "f1");
    rx_confusion confusion = rx_confusion_new(arena, 3);
    double last_cell = 0;
    size_t last = bootstrap.source.count - 1;
    for (size_t i = 0; i < DRAWS; i++) {
        rx_bootstrap_draw(&bootstrap);
        last_cell += bootstrap.drawn.cells[last].weight / DRAWS;
        rx_confusion_fill(&confusion, &bootstrap.drawn, false);
        values[i] =
            rx_ratio_value(rx_count_ratio(f1->metric, result.outcome, &confusion, RX_NONE, 1));
    }
    is_near(last_cell, bootstrap.source.cells[last].weight, 0.02,
            "a cell is drawn at its own rate");
    double bias = gsl_stats_mean(values, 1, DRAWS) - f1->value;
    limits = rx_percentile_interval(values, DRAWS, 0.95);
    is_near(f1->low, limits.low - bias, 1e-12,
            "a mean over classes has its low limit less the bias");
    is_near(f1->high, limits.high - bias, 1e-12, "and its high one");

    result = evaluate_rows(arena, reference_rows(arena, 2));
    rx_comparison test = comparison_of(&result, "f1");
    is_near(test.p_value, 2 * gsl_cdf_ugaussian_Q(fabs(test.statistic)), 0.05,
            "the paired bootstrap's p-value is near that of a two-sided z test");
}

static void test_means_over_classes(rx_arena *arena) {
    static const char *const names[] = {"f1", "roc_auc", "hinge_loss", "calibration_error"};
    held_out_rows rows = reference_rows(arena, 3);
    rows.fold_of = striped(arena, ROWS, 1, 2);
    rows.repeats = 2;
    evaluated_study result = evaluate_rows(arena, rows);
    for (size_t i = 0; i < RX_COUNT(names); i++) {
        const rx_measure *all = measure_of(&result, 0, names[i]);
        is_near(all->value, (all[1].value + all[2].value + all[3].value) / 3, 1e-12,
                "%s is the mean over classes", names[i]);
        is_near(all->by_fold[1], (all[1].by_fold[1] + all[2].by_fold[1] + all[3].by_fold[1]) / 3,
                1e-12, "in each fold too");
    }
    double held_out = 0;
    for (size_t k = 0; k < 3; k++)
        held_out += rx_held_out_rows_of(result.evaluations, 3, k);
    is_near(held_out, ROWS, 0, "the confusion matrix is that of an average repeat");
}

static void test_ranges(rx_arena *arena, size_t classes) {
    evaluated_study result =
        evaluate_rows(arena, random_rows(arena, rx_random_new(arena, 1), classes, 25, 0));
    bool inside = true;
    for (size_t i = 0; i < result.evaluations->measure_count; i++) {
        const rx_measure *measure = &result.evaluations->measures[i];
        inside &=
            !(measure->value < measure->metric->least || measure->value > measure->metric->most);
    }
    ok(inside, "with %zu classes each value lies in its metric's range", classes);
}

static void test_mean_curves(rx_arena *arena) {
    static const rx_curve_point first[] = {
        {INFINITY, 0, 0, NAN}, {1, 0.5, 0.5, 0.2}, {0, 1, 1, 0.2}};
    static const rx_curve_point second[] = {{INFINITY, 0, 0, NAN}, {0, 1, 1, 0.4}};
    rx_curve curves[] = {{.points = first, .count = 3}, {.points = second, .count = 2}};
    rx_evaluation evaluation = {.curves = curves, .curve_count = 2};
    rx_average_curves(arena, &evaluation, 100, 100, rx_critical_value(0.95, INFINITY));
    is_near(evaluation.mean_pr.points[100].y, 0.3, 1e-15, "the folds' precisions are averaged");
    /* Wilson's limits for 50 of 100 are 0.5 ± 0.0961685, and a diagonal adds two such errors. */
    rx_band_point middle = evaluation.mean_roc.points[101];
    is_near(middle.low, 0.5 - sqrt(2) * 0.0961685, 1e-6, "the ROC band allows for both rates");
    is_near(middle.high, 0.5 + sqrt(2) * 0.0961685, 1e-6, "on both sides");
}

void run_tests(rx_arena *arena) {
    test_parallel_sum(arena);
    test_many_rows_in_bins(arena);
    test_regression_intervals(arena);
    test_precision_bias(arena);
    test_groups_in_folds(arena);
    test_bootstrap(arena);
    test_means_over_classes(arena);
    test_ranges(arena, 0);
    test_ranges(arena, 2);
    test_mean_curves(arena);
}
