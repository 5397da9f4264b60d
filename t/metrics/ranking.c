/* The sort, the AUC and its variance against counting pairs, and the curves. */
#include "metrics/evaluate/evaluator.h"
#include "support.h"

#include <float.h>
#include <gsl/gsl_randist.h>

static double awkward_number(gsl_rng *random, int kind) {
    static const double special[] = {INFINITY, -INFINITY, NAN, 0.0, -0.0, DBL_MAX, DBL_TRUE_MIN};
    if (gsl_rng_uniform(random) < 0.01)
        return special[gsl_rng_uniform_int(random, RX_COUNT(special))];
    double normal = gsl_ran_gaussian(random, 1);
    return (double[]){normal, round(3 * normal), 1 + 1e-13 * normal,
                      normal * exp(90 * normal)}[kind];
}

static void test_sort(rx_arena *arena, gsl_rng *random) {
    static const size_t sizes[] = {0, 1, 25, 3000, 140000};
    for (size_t size = 0; size < RX_COUNT(sizes); size++) {
        bool sorted = true;
        for (int kind = 0; kind < 4; kind++) {
            rx_truth truth = {.rows = sizes[size]};
            double *values = RX_NEW(arena, double, truth.rows);
            size_t numbers = 0;
            for (size_t row = 0; row < truth.rows; row++) {
                values[row] = awkward_number(random, kind);
                numbers += !isnan(values[row]);
            }
            rx_sorted_scores order = rx_sort_series(arena, (rx_series){&truth, 1, values, 1});
            sorted &= order.count == numbers;
            for (size_t at = 1; at < order.count; at++) {
                size_t before = order.rows[at - 1].row, row = order.rows[at].row;
                sorted &= rx_score_at(&order, at) == values[row];
                sorted &=
                    values[before] > values[row] || (values[before] == values[row] && before < row);
            }
        }
        ok(sorted, "%zu awkward numbers are sorted, ties in their order", sizes[size]);
    }
}

/* The share of the other class that a row is on the right side of. */
static double placement(const rx_truth *truth, const double *scores, size_t row) {
    double right = 0, others = 0;
    for (size_t other = 0; other < truth->rows; other++)
        if (truth->labels[other] != truth->labels[row]) {
            others++;
            right += scores[row] == scores[other]
                         ? 0.5
                         : (scores[row] > scores[other]) == truth->labels[row];
        }
    return right / others;
}

/* DeLong's mean and variance of a's placements, less b's if there is a b. */
static rx_summary by_pairs(rx_arena *arena, const rx_truth *truth, const double *a, const double *b,
                           double *variance) {
    rx_summary own = {0};
    *variance = 0;
    for (rx_label label = 0; label < 2; label++) {
        double *placements = RX_NEW(arena, double, truth->rows);
        for (size_t row = 0; row < truth->rows; row++)
            placements[row] = truth->labels[row] != label
                                  ? NAN
                                  : placement(truth, a, row) - (b ? placement(truth, b, row) : 0);
        own = rx_summarise(placements, truth->rows);
        *variance += own.sd * own.sd / (double)own.count;
    }
    return own;
}

static void test_against_pairs(rx_arena *arena, gsl_rng *random, double grain) {
    enum { ROWS = 150, FOLDS = 3 };
    held_out_rows rows = random_rows(arena, random, 2, ROWS, grain);
    rows.fold_of = striped(arena, ROWS, 1, FOLDS);
    rows.classic = true;
    evaluated_study result = evaluate_rows(arena, rows);
    double auc = 0, variance = 0, paired_variance = 0, own;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        const rx_truth *truth = &result.study.folds[fold].truth;
        const double *a = result.scored[0].scores[fold].raw, *b = result.scored[1].scores[fold].raw;
        double counted = by_pairs(arena, truth, a, NULL, &own).mean;
        is_near(rx_auc(arena, truth, 1, a), counted, 1e-14, "a fold's AUC in steps of %g", grain);
        auc += counted / FOLDS;
        variance += own / FOLDS / FOLDS;
        by_pairs(arena, truth, a, b, &own);
        paired_variance += own / FOLDS / FOLDS;
    }
    const rx_measure *measure = measure_of(&result, 0, "roc_auc");
    is_near(measure->value, auc, 1e-14, "the value is the folds' mean");
    is_near(measure->low, auc - 1.959963984540 * sqrt(variance), 1e-10, "DeLong's interval");
    rx_comparison test = comparison_of(&result, "roc_auc");
    is_near(test.statistic, test.difference / sqrt(paired_variance), 1e-10, "DeLong's paired test");
}

/* Hanley and McNeil (1982), table I: ratings of 58 normal and 51 abnormal images. */
static void test_published_ratings(rx_arena *arena) {
    static const rx_label labels[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    static const double ratings[] = {1, 2, 3, 4, 5, 1, 2, 3, 4, 5};
    static const double images[] = {33, 6, 6, 11, 2, 3, 2, 2, 11, 33};
    evaluated_study result = evaluate_rows(
        arena,
        (held_out_rows){2, {10, labels, .weights = images}, .models = {ratings}, .raw = true});
    is_near(measure_of(&result, 0, "roc_auc")->value, 0.893, 5e-4, "Hanley and McNeil's area");
    const rx_curve *curve = result.evaluations->curves;
    rx_curve_point point = curve->points[2];
    ok(curve->count == 6 && point.score == 4 && point.tpr == 44.0 / 51 && point.fpr == 13.0 / 58 &&
           point.precision == 44.0 / 57,
       "a point counts the rows at or above its score");
    is_near(result.evaluations->mean_roc.points[2].y, 44.0 / 51, 0, "one curve keeps its corners");
}

/* A row's influence is the derivative by its weight, but for the factor sqrt(n / (n - 1)). */
static void test_influence(rx_arena *arena, gsl_rng *random, size_t classes,
                           rx_statistic statistic) {
    enum { ROWS = 60, WEIGHT = 1000000 };
    held_out_rows rows = random_rows(arena, random, classes, ROWS, 0.5);
    evaluated_study result = evaluate_rows(arena, rows);
    double weights[ROWS], worst = 0;
    for (size_t row = 0; row < ROWS; row++)
        weights[row] = WEIGHT;
    rows.truth.weights = weights;
    rx_ranking_task task = {arena,
                            result.outcome,
                            &rows.truth,
                            result.scored->scores,
                            .statistics = 1U << statistic,
                            .influence = true};
    rx_ranking ranking = rx_rank(&task);
    for (size_t row = 0; row < ROWS; row++) {
        weights[row]++;
        double moved = rx_rank(&task).overall[statistic].value - ranking.overall[statistic].value;
        worst = fmax(worst, WEIGHT * fabs(moved - ranking.influence[statistic][row]));
        weights[row]--;
    }
    is_near(worst, 0, 1e-7, "influences on %s of %zu classes match finite differences",
            rx_metric_of(statistic)->name, classes);
}

static void test_thinning(rx_arena *arena, gsl_rng *random) {
    evaluated_study result = evaluate_rows(arena, random_rows(arena, random, 2, 20000, 0));
    const rx_curve *curve = result.evaluations->curves;
    double area = 0;
    for (const rx_curve_point *to = curve->points + 1; to < curve->points + curve->count; to++)
        area += (to->fpr - to[-1].fpr) * (to->tpr + to[-1].tpr) / 2;
    ok(curve->count > 900 && curve->count <= 1000 && curve->points[curve->count - 1].fpr == 1,
       "a long curve is thinned, and keeps its end");
    is_near(area, measure_of(&result, 0, "roc_auc")->value, 1e-4, "and its area");
}

/* Only unweighted rows are skipped in strides, which may end inside a tie. */
static void test_skipping(rx_arena *arena, gsl_rng *random) {
    enum { ROWS = 150000 };
    rx_label *labels = RX_NEW(arena, rx_label, ROWS);
    double *scores = RX_NEW(arena, double, ROWS), *ones = RX_NEW(arena, double, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        scores[row] = (double)gsl_rng_uniform_int(random, 3000);
        labels[row] = gsl_rng_uniform(random) < pow(scores[row] / 3000, 20);
        ones[row] = 1;
    }
    rx_sorted_scores order =
        rx_sort_series(arena, (rx_series){&(rx_truth){ROWS, .labels = labels}, 1, scores, 1});
    rx_curve skipping, walking;
    rx_trace_curve(arena, &order, &skipping);
    order = rx_reweighted(order, ones);
    rx_trace_curve(arena, &order, &walking);
    bool same = skipping.count == walking.count;
    for (size_t i = 0; same && i < walking.count; i++)
        same = skipping.points[i].score == walking.points[i].score &&
               skipping.points[i].fpr == walking.points[i].fpr &&
               skipping.points[i].tpr == walking.points[i].tpr;
    ok(same, "weights of 1 give the same thinned curve as none");
}

static void test_marks(rx_arena *arena, gsl_rng *random) {
    enum { ROWS = 400 };
    rx_label labels[ROWS];
    double scores[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        scores[row] = -(double)row;
        labels[row] = (row < 130 || (row > 280 && row < 390)) && gsl_rng_uniform_int(random, 2);
    }
    rx_sorted_scores order =
        rx_sort_series(arena, (rx_series){&(rx_truth){ROWS, .labels = labels}, 1, scores, 1});
    size_t wrong = 0;
    for (size_t first = 0; first <= ROWS; first++) {
        size_t next = first;
        while (next < ROWS && !labels[next])
            next++;
        wrong += rx_next_positive(&order, first) != next;
        for (size_t end = first, count = 0; end <= ROWS; count += end < ROWS && labels[end], end++)
            wrong += rx_count_positives(&order, first, end) != count;
    }
    ok(!wrong, "the positives of every stretch of an order are found and counted");
}

static void test_mean_curves(rx_arena *arena) {
    static const rx_label labels[] = {0, 1, 0, 1};
    static const double scores[] = {0.2, 0.8, 0.5, 0.5};
    evaluated_study result = evaluate_rows(
        arena,
        (held_out_rows){
            2, {4, .labels = labels}, .fold_of = striped(arena, 4, 2, 2), .models = {scores}});
    rx_band roc = result.evaluations->mean_roc, pr = result.evaluations->mean_pr;
    bool halfway = roc.count > 2 && roc.points[0].y == 0;
    for (const rx_band_point *at = roc.points + 1; at < roc.points + roc.count; at++)
        halfway &= fabs(at->y - (1 + at->x) / 2) < 1e-12 && at->low < at->y && at->y <= at->high;
    ok(halfway, "a perfect and a blind fold average to the line between, inside its band");
    is_near(pr.points[pr.count / 2].y, 0.75, 1e-12, "and so do their precisions");
}

static void test_leave_one_out(rx_arena *arena, gsl_rng *random) {
    enum { ROWS = 300 };
    held_out_rows rows = random_rows(arena, random, 2, ROWS, 0.1);
    rows.models[2] = (double[]){0.4};
    rows.constant[2] = true;
    evaluated_study whole = evaluate_rows(arena, rows);
    rows.fold_of = striped(arena, ROWS, 1, ROWS);
    evaluated_study single = evaluate_rows(arena, rows);
    ok(single.evaluations->ranking_pooled && single.evaluations->curves->fold == RX_NONE &&
           !whole.evaluations->ranking_pooled,
       "one-row folds are ranked together");
    is_near(measure_of(&single, 0, "roc_auc")->low, measure_of(&whole, 0, "roc_auc")->low, 1e-14,
            "as if they were one fold");
    is_near(comparison_of(&single, "roc_auc").p_value, comparison_of(&whole, "roc_auc").p_value,
            1e-12, "in the test too");
    is_near(measure_of(&single, 2, "roc_auc")->value, 0.5, 0, "a constant model ranks by chance");
}

void run_tests(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    test_sort(arena, random);
    test_against_pairs(arena, random, 0);
    test_against_pairs(arena, random, 0.7);
    test_published_ratings(arena);
    test_influence(arena, random, 2, RX_AVERAGE_PRECISION);
    test_influence(arena, random, 4, RX_AVERAGE_PRECISION);
    test_influence(arena, random, 4, RX_ROC_AUC);
    test_influence(arena, random, 4, RX_ROC_AUC_OVO);
    test_thinning(arena, random);
    test_mean_curves(arena);
    test_leave_one_out(arena, random);
    test_skipping(arena, random);
    test_marks(arena, rx_random_new(arena, 5));
}
