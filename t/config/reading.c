/* Keys, their types and defaults, and what is refused before any data is read. */
#include "support_config.h"
#include "tap.h"

#include <math.h>
#include <string.h>

static void test_defaults(rx_arena *arena) {
    rx_experiment *e = experiment_of(arena, SOME_DATA "models: {type: logistic}", NULL);
    is_text(e->name, "x", "the name is the file's stem");
    is_text(e->title, "x", "the title is the name");
    is_text(e->data.path.text, "e/d.csv", "paths start from the file's folder");
    ok(e->seed == 1 && e->data.seed == 1, "the seed");
    ok(e->validation.method == RX_VALIDATE_KFOLD && e->validation.folds == 5 &&
           e->validation.repeats == 1,
       "five folds, once");
    ok(e->report.figures == RX_FIGURE_SVG && e->report.predictions &&
           e->report.confidence == 0.95 && e->report.beta == 2,
       "the report");
    const rx_model_spec *m = e->models;
    ok(m->grids[0].count == 1 && m->grids[0].values[0] == 0 && m->features.scale &&
           m->tune_folds == 5 && !m->options.solver.minimizer &&
           m->threshold.kind == RX_THRESHOLD_DEFAULT,
       "a model");
    ok(e->model_count == 2 && m[1].type == &rx_baseline_type, "the baseline stands last");

    e = experiment_of(arena, SOME_DATA "models: [logistic, svm, {type: logistic}]", NULL);
    is_text(rx_format(arena, "%s %s %s", e->models[0].name, e->models[1].name, e->models[2].name),
            "logistic1 svm logistic2", "models are named by type");
    ok(e->models[1].grids[0].values[0] == 1, "svm has a penalty");

    e = experiment_of(arena, "data: {synthetic: {shape: line}}\nmodels: linear", NULL);
    ok(e->data.regression && e->data.synthetic.features == 1 &&
           isnan(e->data.synthetic.positive_share),
       "a regression's shape");
}

static void test_types(rx_arena *arena) {
    rx_experiment *e = experiment_of(
        arena,
        "seed: 18446744073709551615\n"
        "data: {path: /d.csv, target: 14, positive: no, separator: tab, quote: none, header: No,\n"
        "       missing_values: {a: [-1, null]}}\n"
        "validation: {method: column, column: part}\n"
        "report: {figures: [PNG, pdf]}\n"
        "models:\n"
        "  - &a {name: off, type: logistic, l2: [1e-3, 10, 1, 10], minimizer: bfgs2}\n"
        "  - {<<: *a, name: b, l2: auto, threshold: {cost_fp: 1, cost_fn: 20}, resample: smote}\n",
        NULL);
    ok(e->seed == UINT64_MAX, "a seed keeps all its bits");
    is_text(e->data.positive.items[0].text, "no", "a label stays text");
    is_text(e->data.path.text, "/d.csv", "an absolute path");
    const rx_read_options *read = &e->data.read;
    ok(read->separator == '\t' && read->no_quote && read->header == RX_NO, "how to read");
    is_text(read->missing_values.items[0].values.items[1].text, "null", "marks by column");
    ok(strcmp(e->data.fold.text, "part") == 0 && e->data.time.count == 0, "the fold column");
    ok(e->report.figures == (RX_FIGURE_PNG | RX_FIGURE_PDF), "figures");
    const rx_grid *grid = &e->models[0].grids[0];
    ok(grid->count == 3 && grid->values[0] == 10 && grid->values[2] == 1e-3, "a grid is sorted");
    const rx_model_spec *b = &e->models[1];
    is_text(rx_minimizer_name(b->options.solver.minimizer), "bfgs2", "a merged key");
    ok(b->grids[0].automatic && b->threshold.kind == RX_THRESHOLD_COST &&
           b->threshold.cost_fn == 20 && b->resample == RX_RESAMPLE_SMOTE,
       "remedies");
}

static void test_needs(rx_arena *arena) {
    const char *scores = SOME_DATA "models: [{type: scores, columns: {a: p, b: q}}]";
    rx_experiment *e = experiment_of(arena, scores, NULL);
    ok(e->validation.method == RX_VALIDATE_NONE && e->data.features_unused &&
           e->data.score_columns.count == 2 && !e->data.regression,
       "given scores need no folds and no features");
    e = experiment_of(arena, scores, "models.scores.threshold=f1");
    ok(e->validation.method == RX_VALIDATE_KFOLD, "unless they learn a threshold");

    const char *linear = SOME_DATA "models: [{type: linear, features: a, terms: log(b)}]";
    e = experiment_of(arena, linear, NULL);
    ok(e->data.regression && e->data.features_unused, "least squares alone is a regression");
    bool kept = false;
    for (size_t i = 0; i < e->data.model_features.count; i++)
        kept |= strcmp(e->data.model_features.items[i].text, "b") == 0;
    ok(kept, "a term's column is kept");
    ok(!experiment_of(arena, linear, "data.positive=1")->data.regression, "not with `positive`");
}

static void test_bad_models(rx_arena *arena) {
    static const char *const cases[][2] = {
        {"type: logistic, class_wieght: balanced", "x.yaml:3:22: unknown key `class_wieght`"},
        {"type: logistic, class_wieght: balanced", "did you mean `class_weight`?"},
        {"type: logistic, folds: 3", "under a model's `tune` or under `validation`"},
        {"type: logistic, l2:3", "space after the colon"},
        {"type: logistic, features: a, b", "square brackets"},
        {"type: logistc", "did you mean logistic?"},
        {"name: a", "`type` is missing"},
        {"type: logistic, name: baseline", "always added"},
        {"type: svm, minimizer: bfgs2", "`minimizer` does not apply to the type svm"},
        {"type: svm, l2: [0, 1]", "above 0"},
        {"type: softmax, firth: true", "takes it: logistic"},
        {"type: logistic, column: p", "`column` does not apply"},
        {"type: scores, column: p, l2: 1", "`l2` does not apply"},
        {"type: scores, column: p, class_weight: balanced", "`class_weight` does not apply"},
        {"type: scores, column: p, tune: {metric: f1}", "no penalty to tune"},
        {"type: scores", "either `column` or `columns`"},
        {"type: logistic_curve, threshold: 0.5", "`threshold` does not apply"},
        {"type: logistic, l1: auto, minimizer: newton", "remove `minimizer`"},
        {"type: logistic, firth: true, minimizer: bfgs", "remove `minimizer`"},
        {"type: logistic, firth: true, l2: 1", "`firth` is a penalty"},
        {"type: logistic, l2: -1", "of at least 0"},
        {"type: logistic, l2: []", "empty list"},
        {"type: logistic, l2: 1e999", "takes a number"},
        {"type: logistic, scale: flase", "true or false"},
        {"type: logistic, degree: {a: 1.5}", "whole number"},
        {"type: logistic, features: []", "empty list"},
        {"type: logistic, threshold: best", "f1, youden, mcc"},
        {"type: logistic, threshold: {recall: 90}", "from 0 to 1"},
        {"type: logistic, threshold: {cost_fp: 1}", "both"},
        {"type: logistic, threshold: {recall: 0.9, precision: 0.9}", "one goal"},
        {"type: logistic, class_weight: {a: 0}", "above 0"},
        {"type: logistic, tune: {metric: prevalence}", "`metric` cannot be"},
        {"type: svm, minimizer: auto, l1: 0, firth: false", "accepted"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        has_text(
            refusal_of(arena, rx_format(arena, SOME_DATA "models:\n  - {%s}", cases[i][0]), NULL),
            cases[i][1], "%s", cases[i][0]);
}

static void test_bad_experiments(rx_arena *arena) {
    static const char *const cases[][2] = {
        {"a,b\n1,2\n", "runexp init"},
        {SOME_MODEL, "`data` is missing"},
        {SOME_DATA, "`models` is missing"},
        {SOME_DATA "models: []", "`models` is empty"},
        {SOME_DATA "models: [{name: a, type: svm}, {name: a, type: svm}]", "two models"},
        {SOME_MODEL "data: {target: y}", "`path` is missing"},
        {SOME_MODEL "data: {path: d.csv}\ntarget: y", "belongs under `data`"},
        {SOME_MODEL "data:\n  path:d.csv", "space after"},
        {SOME_MODEL "data:\n  path: d.csv\n  positive: #1", "`positive` has no value"},
        {SOME_MODEL "data: {path: d.csv, separator: ';;'}", "one ASCII character"},
        {SOME_MODEL "data: {path: d.csv, synthetic: {}}", "`path` does not apply beside"},
        {SOME_MODEL "data: {synthetic: {shape: line, classes: 3}}", "to the shape line"},
        {SOME_MODEL "data: {synthetic: {rows: 5.000}}", "without a point"},
        {SOME_MODEL SOME_DATA "seed: -1", "whole number"},
        {SOME_MODEL SOME_DATA "validation: kfold", "takes a map"},
        {SOME_MODEL SOME_DATA "validation: {folds: 1}", "at least 2"},
        {SOME_MODEL SOME_DATA "validation: {folds: [3, 5]}", "`sweep`"},
        {SOME_MODEL SOME_DATA "validation: {method: holdout, folds: 5}", "takes it: kfold, time"},
        {SOME_MODEL SOME_DATA "validation: {test_share: 0.3}", "takes it: holdout"},
        {SOME_MODEL SOME_DATA "validation: {method: holdout, test_share: 30%}", "fraction"},
        {SOME_MODEL SOME_DATA "validation: {method: file}", "`path` is missing"},
        {SOME_MODEL SOME_DATA "validation: {method: column}", "exactly one `column`"},
        {SOME_MODEL SOME_DATA "validation: {method: time, time_format: x}", "no column"},
        {SOME_MODEL SOME_DATA "report:\n  confidence: 0,9", "decimal point"},
        {SOME_MODEL SOME_DATA "report: {confidence: 1}", "below 1"},
        {SOME_MODEL SOME_DATA "report:\nvalidation:\nsweep:\n", "accepted"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        has_text(refusal_of(arena, cases[i][0], NULL), cases[i][1], "%s", cases[i][1]);
}

void run_tests(rx_arena *arena) {
    test_defaults(arena);
    test_types(arena);
    test_needs(arena);
    test_bad_models(arena);
    test_bad_experiments(arena);
}
