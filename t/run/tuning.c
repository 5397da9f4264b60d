/* Tuning and training against brute force, with a linear type and with one that is not linear. */
#include "run/tasks/tuning.h"
#include "../config/support_config.h"
#include "run/tasks/training.h"
#include "tap.h"

#include <math.h>

enum { ROWS = 23 };

static double x_of(size_t row) {
    return (double)(row * 7 % 11) - 4;
}

static double y_of(size_t row) {
    return x_of(row) / 2 + (double)(row * 5 % 13);
}

static double weight_of(size_t row) {
    return (double)(1 + row % 3);
}

static rx_training_set set_of(rx_arena *arena, const char *data, const char *model) {
    rx_text table = rx_text_new(arena);
    rx_text_put(&table, "x,w,y,high\n");
    for (size_t row = 0; row < ROWS; row++)
        rx_text_printf(&table, "%g,%g,%g,%d\n", x_of(row), weight_of(row), y_of(row),
                       y_of(row) > 8);
    rx_experiment *experiment = experiment_of(
        arena,
        rx_format(arena, "data: {path: '%s', features: x, weight: w, %s}\nmodels: [{%s}]",
                  scratch_file("d.csv", table.chars), data, model),
        NULL);
    rx_dataset *dataset;
    rx_error error;
    must(rx_dataset_load(arena, &experiment->data, NULL, &dataset, &error), &error);
    must(rx_experiment_resolve(arena, experiment, dataset, &error), &error);
    return (rx_training_set){
        experiment, dataset, experiment->models, {.count = ROWS}, .random_key = 1};
}

static rx_tuning tune(rx_arena *arena, const rx_training_set *set) {
    rx_tuning tuning;
    rx_error error;
    must(rx_tune(arena, set, &tuning, &error), &error);
    return tuning;
}

/* The weighted sum of absolute errors of ridge regression, from its closed form. */
static double ridge_error(rx_inner_fold fold, double l2) {
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, sum = 0;
    for (size_t i = 0; i < fold.train.count; i++) {
        size_t row = rx_row_at(fold.train, i);
        total += weight_of(row);
        x += weight_of(row) * x_of(row);
        y += weight_of(row) * y_of(row);
        xx += weight_of(row) * x_of(row) * x_of(row);
        xy += weight_of(row) * x_of(row) * y_of(row);
    }
    double slope = (xy - x * y / total) / (xx - x * x / total + l2);
    for (size_t i = 0; i < fold.test.count; i++) {
        size_t row = rx_row_at(fold.test, i);
        sum += weight_of(row) * fabs(y / total + slope * (x_of(row) - x / total) - y_of(row));
    }
    return sum;
}

static void test_ridge(rx_arena *arena) {
    rx_training_set set = set_of(arena, "target: y",
                                 "type: linear, scale: false, "
                                 "l2: [0, 30, 300, 1e5], tune: {folds: 4, metric: mae}");
    rx_tuning tuning = tune(arena, &set);
    rx_problem problem = rx_problem_of(&set);
    rx_inner_fold *folds;
    ok(problem.inner_folds(arena, &problem, &folds) == 4, "a type is offered the folds of tuning");
    const double penalties[] = {1e5, 300, 30, 0};
    double total = 0, least = INFINITY, best = NAN;
    for (size_t row = 0; row < ROWS; row++)
        total += weight_of(row);
    for (size_t i = 0; i < RX_COUNT(penalties); i++) {
        double sum = 0;
        for (size_t fold = 0; fold < 4; fold++)
            sum += ridge_error(folds[fold], penalties[i]);
        is_near(tuning.points[i].value, sum / total, 1e-10,
                "l2 = %g has the mean error of all inner held-out rows", penalties[i]);
        best = sum < least ? penalties[i] : best;
        least = fmin(sum, least);
    }
    is_near(tuning.chosen.values[0], best, 0, "the least error is chosen");
}

static void test_pooled_counts(rx_arena *arena) {
    rx_training_set set =
        set_of(arena, "target: high",
               "type: logistic, l2: [0.1, 30], threshold: 0.4, tune: {folds: 4, metric: f1}");
    rx_tuning tuning = tune(arena, &set);
    rx_problem problem = rx_problem_of(&set);
    rx_inner_fold *folds;
    size_t count = problem.inner_folds(arena, &problem, &folds);
    for (size_t i = 0; i < tuning.point_count; i++) {
        double hits = 0, errors = 0;
        for (const rx_inner_fold *fold = folds; fold < folds + count; fold++) {
            rx_fit fit;
            rx_error error;
            rx_scores scores;
            problem.rows = fold->train;
            must(problem.type->fit(arena, arena, &problem, &tuning.points[i].candidate, 1, &fit,
                                   &error),
                 &error);
            rx_predictor predictor = rx_plain_predictor(arena, &set, fit.state);
            must(rx_predict(arena, &predictor, set.dataset, fold->test, NULL, &scores, &error),
                 &error);
            for (size_t k = 0; k < fold->test.count; k++) {
                size_t row = rx_row_at(fold->test, k);
                bool flagged = scores.probability[k] > 0.4, high = y_of(row) > 8;
                hits += weight_of(row) * (flagged && high);
                errors += weight_of(row) * (flagged != high);
            }
        }
        ok(hits > 0 && errors > 0, "a candidate has both hits and errors");
        is_near(tuning.points[i].value, 2 * hits / (2 * hits + errors), 1e-12,
                "and its F1 is that of the counts of all inner folds together");
    }
}

/* An infinite penalty leaves the intercept, which is the log-odds of the training rows. */
static void test_inner_scores(rx_arena *arena) {
    rx_training_set set = set_of(arena, "target: high",
                                 "type: logistic, l2: 1e14, calibrate: platt, "
                                 "class_weight: {1: 3}");
    rx_tuning tuning = tune(arena, &set);
    rx_problem problem = rx_problem_of(&set);
    rx_inner_fold *folds;
    size_t count = problem.inner_folds(arena, &problem, &folds), at = 0;
    double worst = 0;
    for (const rx_inner_fold *fold = folds; fold < folds + count; fold++) {
        double totals[2] = {0};
        for (size_t i = 0; i < fold->train.count; i++)
            totals[y_of(rx_row_at(fold->train, i)) > 8] += weight_of(rx_row_at(fold->train, i));
        double share = 3 * totals[1] / (3 * totals[1] + totals[0]);
        for (size_t i = 0; i < fold->test.count; i++, at++)
            worst = fmax(worst,
                         fabs(tuning.scores.probability[at] - share) +
                             fabs(tuning.truth.weights[at] - weight_of(rx_row_at(fold->test, i))));
    }
    ok(at == ROWS && worst < 1e-4,
       "each row is scored by the fit that left it out, with class weights");
}

/* Trains on the first 15 rows, and holds out the rest. */
static void test_fold(rx_arena *arena) {
    rx_training_set set = set_of(arena, "target: y", "type: linear");
    rx_fold fold = {.label = "1", .test = {.first = 15, .count = ROWS - 15}};
    set.rows.count = 15;
    double sums[2] = {0}, totals[2] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        sums[row >= 15] += weight_of(row) * (row >= 15 ? y_of(row) * y_of(row) / 2 : y_of(row));
        totals[row >= 15] += weight_of(row);
    }
    rx_training_request request = {.fold = &fold, .trace = true};
    rx_trained trained;
    rx_findings findings = {.arena = arena};
    rx_error error;
    must(rx_train(arena, arena, &set, request, &trained, &findings, &error), &error);
    is_near(trained.loss_curve[0].test_loss, sums[1] / totals[1], 1e-13,
            "the loss curve starts at the held-out rows' loss for coefficients of 0");

    set.spec = &set.experiment->models[rx_baseline_index(set.experiment)];
    rx_scores scores;
    must(rx_train(arena, arena, &set, request, &trained, &findings, &error), &error);
    must(rx_predict(arena, &trained.predictor, set.dataset, fold.test, NULL, &scores, &error),
         &error);
    is_near(scores.raw[0], sums[0] / totals[0], 1e-13,
            "the baseline is the training rows' weighted mean");
}

/* ---- A type that predicts |shift| + steps, whatever the rows ---- */

static rx_status fit_constant(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                              const rx_candidate *candidates, size_t count, rx_fit *fits,
                              rx_error *error) {
    (void)scratch, (void)problem, (void)error;
    for (size_t i = 0; i < count; i++) {
        double value = fabs(candidates[i].values[0]) + candidates[i].values[1];
        fits[i] =
            (rx_fit){rx_copy(arena, &value, 1, sizeof value), candidates[i], .converged = true};
    }
    return RX_OK;
}

static rx_status predict_constant(rx_arena *arena, const rx_predictor *predictor,
                                  const rx_dataset *dataset, rx_rows rows, rx_findings *findings,
                                  rx_scores *scores, rx_error *error) {
    (void)dataset, (void)findings, (void)error;
    double *values = RX_NEW(arena, double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        values[i] = *(const double *)predictor->state;
    scores->raw = values;
    return RX_OK;
}

static void test_other_type(rx_arena *arena) {
    static const rx_hyperparameter shift = {"shift", .least = -1, .most = 1};
    static const rx_hyperparameter steps = {"steps", .least = 1, .most = 10, .whole = true};
    static const rx_model_type constant = {
        .hyperparameters = {&shift, &steps}, .fit = fit_constant, .predict = predict_constant};
    rx_training_set set = set_of(arena, "target: y", "name: m, type: linear");
    rx_model_spec spec = *set.spec;
    spec.type = &constant;
    spec.grids[0] = (rx_grid){(double[]){-1, 0, 1}, 3, false};
    spec.grids[1] = (rx_grid){(double[]){1, 2}, 2, false};
    set.spec = &spec;
    rx_trained trained;
    rx_findings findings = {.arena = arena};
    rx_error error;
    must(rx_train(arena, arena, &set, (rx_training_request){.final = true}, &trained, &findings,
                  &error),
         &error);
    ok(trained.training.tuning_count == 6, "every combination of two lists is tried");
    is_near(*(const double *)trained.predictor.state, 3, 0,
            "the one nearest the targets is fitted");
    is_near(trained.training.candidate.values[0], -1, 0, "and of two that tie, the simpler");
    ok(findings.count == 1, "the end of a range is no edge of a grid");
    has_text(findings.count ? findings.items[0].message : "",
             "steps = 2, the largest value tried, so a better one may lie beyond; give a list that "
             "goes on to 10",
             "but the end of a list is");
}

/* As predict_constant(), but a fit with one step has no answer for the first row of the data. */
static rx_status predict_with_gap(rx_arena *arena, const rx_predictor *predictor,
                                  const rx_dataset *dataset, rx_rows rows, rx_findings *findings,
                                  rx_scores *scores, rx_error *error) {
    RX_TRY(predict_constant(arena, predictor, dataset, rows, findings, scores, error));
    if (rx_row_at(rows, 0) == 0 && scores->raw[0] == 1)
        *(double *)scores->raw = NAN;
    return RX_OK;
}

static void test_undefined_candidate(rx_arena *arena, const char *data, const char *model) {
    static const rx_hyperparameter shift = {"shift", .most = 1}, steps = {"steps", .most = 1e6};
    static const rx_model_type gappy = {
        .hyperparameters = {&shift, &steps}, .fit = fit_constant, .predict = predict_with_gap};
    rx_training_set set = set_of(arena, data, model);
    rx_model_spec spec = *set.spec;
    spec.type = &gappy;
    spec.grids[0] = (rx_grid){(double[]){0}, 1, false};
    spec.grids[1] = (rx_grid){(double[]){1, 1000}, 2, false};
    set.spec = &spec;
    rx_tuning tuning = tune(arena, &set);
    ok(isnan(tuning.points[0].value), "%s: a candidate undefined in one fold has no value", model);
    is_near(tuning.chosen.values[1], 1000, 0, "so it cannot win on the other folds");
    if (!rx_spec_needs_inner_scores(&spec))
        return;
    spec.grids[1].count = 1;
    tuning = tune(arena, &set);
    double total = 0, expected = 0;
    for (size_t row = 0; row < tuning.truth.rows; row++) {
        total += tuning.truth.weights[row] * tuning.scores.raw[row];
        expected += weight_of(row + 1);
    }
    ok(tuning.scores.rows == ROWS - 1 && total == expected,
       "calibration and thresholds learn from the rows that have a score");
}

void run_tests(rx_arena *arena) {
    test_ridge(arena);
    test_pooled_counts(arena);
    test_inner_scores(arena);
    test_fold(arena);
    test_other_type(arena);
    test_undefined_candidate(arena, "target: y", "type: linear");
    test_undefined_candidate(arena, "target: high",
                             "type: svm, threshold: f1, tune: {metric: accuracy}");
}
