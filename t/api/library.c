/* The public functions of runexp.h, called as a program that links the library would. */
#include "base/text.h"
#include "tap.h"

#include <math.h>

static double metric(const char *name, const double *scores, double threshold) {
    const int truth[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    double value;
    rx_error error;
    must(rx_compute_metric(name, RX_COUNT(truth), truth, scores, threshold, &value, &error),
         &error);
    return value;
}

static void test_metrics(void) {
    const double tenths[] = {.1, .2, .5, .7, .6, .5, .4, .8, .9, 1};
    const double points[] = {1, 2, 5, 7, 6, 5, 4, 8, 9, 10};
    is_near(metric("roc_auc", tenths, 0.5), 19.5 / 25, 1e-12, "AUC, by counting pairs");
    is_near(metric("c_statistic", tenths, 0.5), 19.5 / 25, 1e-12, "and by another name");
    is_near(metric("fp", tenths, 0.5), 2, 0, "a score on the threshold is negative");
    is_near(metric("brier", tenths, 0.5), 0.181, 1e-12, "scores within [0, 1] are probabilities");
    is_near(metric("brier", points, 5), NAN, 0, "others are not");
    double value;
    ok(rx_compute_metric("rmse", 1, (int[]){1}, tenths, 0, &value, NULL) == RX_INVALID,
       "a regression's metric is refused");
}

/* With one two-level column the fitted probabilities are the observed shares. */
static void test_model(void) {
    rx_error error;
    rx_model *model;
    scratch_file("d.csv", "g,y\na,no\na,no\na,no\na,yes\nb,no\nb,yes\nb,yes\nb,yes\nb,yes\n");
    const char *experiment =
        scratch_file("e.yaml", "{data: {path: d.csv, target: y}, validation: {method: none},\n"
                               " models: [{type: logistic}], report: {figures: []}}\n");
    must(rx_run(experiment, scratch_path("report"), &error), &error);
    must(rx_model_load(scratch_path("report/models/logistic.yaml"), &model, &error), &error);
    size_t predicted;
    double score, probabilities[2];
    must(rx_model_predict(model, 2, (const char *[]){"other", "g"}, (const char *[]){NULL, "b"},
                          &predicted, &score, probabilities, &error),
         &error);
    is_text(rx_model_class(model, predicted), "yes", "a loaded model predicts");
    is_near(score, log(4), 1e-6, "its score is the log-odds");
    is_near(probabilities[0], 0.2, 1e-6, "and each class has its probability");
    ok(rx_model_predict(model, 1, (const char *[]){"h"}, (const char *[]){"b"}, NULL, NULL, NULL,
                        &error) == RX_INVALID,
       "a row without the model's column is refused");
    rx_model_free(model);
    ok(rx_model_load(experiment, &model, &error) == RX_INVALID && !model,
       "an experiment is no model");
}

static void test_spellings(void) {
    rx_error error;
    rx_model *model;
    must(rx_model_load(source_path("t/model/format-2/scripts.yaml"), &model, &error), &error);
    double score;
    must(rx_model_predict(model, 2, (const char *[]){"drink\u3000", "note"},
                          (const char *[]){"cafe\u0301\u200b", "नमस्ते 很好喝"}, NULL, &score, NULL,
                          &error),
         &error);
    is_near(score, 1.16247450377, 1e-9, "cells in another spelling get the frozen score");
    rx_model_free(model);
}

/* The squares have coefficients of opposite signs, so two huge values leave infinity less itself.
 */
static void test_overflow(rx_arena *arena) {
    rx_error error;
    rx_model *model;
    rx_text table = rx_text_new(arena);
    rx_text_put(&table, "a,b,y\n");
    for (int a = -2; a <= 2; a++)
        for (int b = -2; b <= 2; b++)
            rx_text_printf(&table, "%d,%d,%d\n", a, b, a * a > b * b);
    scratch_file("saddle.csv", table.chars);
    const char *experiment = scratch_file(
        "saddle.yaml", "{data: {path: saddle.csv, target: y}, validation: {method: none},\n"
                       " models: [{type: logistic, degree: 2, l2: 1}], report: {figures: []}}\n");
    must(rx_run(experiment, scratch_path("saddle"), &error), &error);
    must(rx_model_load(scratch_path("saddle/models/logistic.yaml"), &model, &error), &error);
    size_t predicted = 7;
    ok(rx_model_predict(model, 2, (const char *[]){"a", "b"}, (const char *[]){"1e200", "1e200"},
                        &predicted, NULL, NULL, &error) == RX_INVALID &&
           predicted == 7,
       "a score that is not a number gives no prediction");
    has_text(error.message, "not a number", "and the error says so");
    rx_model_free(model);
}

void run_tests(rx_arena *arena) {
    test_metrics();
    test_model();
    test_spellings();
    test_overflow(arena);
}
