/* Experiments against their data, and written back. */
#include "base/files.h"
#include "support_config.h"
#include "tap.h"

#include <math.h>
#include <string.h>

static const char table[] = "two,three,amount,x,p,q,note\n"
                            "yes,a,1.5,3,0.9,0.1,good day\n"
                            "yes,b,2.5,1,0.8,0.2,bad day\n"
                            "yes,c,0.5,4,0.4,0.6,good night\n"
                            "no,a,3.5,1,0.3,0.7,bad night\n"
                            "no,b,4.5,5,0.6,0.4,good\n";

static rx_status resolve(rx_arena *arena, rx_experiment *experiment, rx_error *error) {
    rx_dataset *dataset;
    RX_TRY(rx_dataset_load(arena, &experiment->data, NULL, &dataset, error));
    return rx_experiment_resolve(arena, experiment, dataset, error);
}

static rx_experiment *unresolved(rx_arena *arena, const char *data, const char *model,
                                 const char *overrides) {
    return experiment_of(arena,
                         rx_format(arena, "data: {path: '%s', %s}\nmodels: [{name: m, %s}]",
                                   scratch_path("d.csv"), data, model),
                         overrides);
}

static rx_experiment *resolved(rx_arena *arena, const char *data, const char *model) {
    rx_experiment *experiment = unresolved(arena, data, model, NULL);
    rx_error error;
    must(resolve(arena, experiment, &error), &error);
    return experiment;
}

static bool spans(const rx_grid *grid, double strongest, double weakest) {
    bool even = true;
    for (size_t i = 1; i < grid->count; i++)
        even &= fabs(grid->values[i - 1] / grid->values[i] - sqrt(10)) < 1e-12;
    return even && grid->values[0] == strongest && grid->values[grid->count - 1] == weakest;
}

static void test_filled_in(rx_arena *arena) {
    rx_experiment *e = resolved(arena, "target: two", "type: logistic, l2: auto, l1: auto");
    is_text(e->report.rank_by->name, "balanced_accuracy", "most rows are positive");
    is_text(e->models->tune_metric->name, "log_loss", "tuning probabilities");
    ok(spans(&e->models->grids[0], 1e4, 1e-3) && spans(&e->models->grids[1], 1e3, 1e-2),
       "the auto grids");

    e = resolved(arena, "target: two, positive: no", "type: svm, class_weight: {no: 4}");
    is_text(e->report.rank_by->name, "f1", "few rows are positive");
    is_text(e->models->tune_metric->name, "roc_auc", "tuning scores");
    ok(e->models->class_weights[0] == 4 && e->models->class_weights[1] == 1, "class weights");

    e = resolved(arena, "target: amount", "type: linear");
    ok(e->report.rank_by == rx_metric_find("rmse") && e->models->tune_metric == e->report.rank_by,
       "a regression");

    const char *text = "target: two, text: note";
    ok(spans(&resolved(arena, text, "type: logistic")->models->grids[0], 100, 1e-4),
       "text is tuned");
    ok(resolved(arena, text, "type: logistic, l2: 0")->models->grids[0].count == 1,
       "unless told not to");
    ok(resolved(arena, text, "type: logistic, features: x")->models->grids[0].count == 1,
       "or unused");

    e = resolved(arena, "target: two", "type: scores, columns: {no: q, yes: P}");
    is_text(e->models->options.score_columns[0], "p", "two classes use the positive one's column");
    ok(e->models->options.given_probabilities, "scores within [0, 1]");
    e = resolved(arena, "target: three", "type: scores, columns: {c: p, a: q, b: x}");
    ok(!strcmp(e->models->options.score_columns[2], "p") && !e->models->options.given_probabilities,
       "by class");
    e = resolved(arena, "target: three, positive: a", "type: scores, columns: {c: p, a: q, b: x}");
    is_text(e->models->options.score_columns[0], "q", "one class against the rest");
}

static void test_refused(rx_arena *arena) {
    static const char *const cases[][4] = {
        {"three", "type: logistic", NULL, "one of: softmax, ovr"},
        {"three", "type: svm", NULL, "has 3 classes"},
        {"three", "type: softmax, threshold: 0.3", NULL, "needs two classes"},
        {"three", "type: scores, column: p", NULL, "`columns`"},
        {"three", "type: scores, columns: {a: p, b: q}", NULL, "lacks the class \"c\""},
        {"two", "type: logistic_curve, features: x", NULL, "does not apply"},
        {"two", "type: logistic, threshold: 50", NULL, "from 0 to 1"},
        {"two", "type: svm, threshold: -1, calibrate: platt", NULL, "from 0 to 1"},
        {"two", "type: svm, threshold: -1", NULL, "accepted"},
        {"two", "type: scores, column: x, threshold: 3", NULL, "accepted"},
        {"two", "type: logistic, class_weight: {maybe: 2}", NULL, "maybe"},
        {"two", "type: svm, tune: {metric: log_loss}", NULL, "needs probabilities"},
        {"two", "type: logistic", "report.rank_by=rmse", "does not apply"},
        {"amount", "type: linear", "report.rank_by=f1", "use rmse"},
        {"amount", "type: linear, threshold: 0.5", NULL, "`threshold` does not apply"},
        {"amount", "type: linear, resample: smote", NULL, "`resample` does not apply"},
        {"amount", "type: logistic_curve", NULL, "exactly one numeric feature"},
        {"amount", "type: logistic_curve, features: two", NULL, "exactly one numeric feature"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        rx_error error;
        rx_experiment *e = unresolved(arena, rx_format(arena, "target: %s", cases[i][0]),
                                      cases[i][1], cases[i][2]);
        has_text(resolve(arena, e, &error) == RX_INVALID ? error.message : "accepted", cases[i][3],
                 "%s on %s", cases[i][1], cases[i][0]);
    }
}

static void test_format(rx_arena *arena) {
    const char *path = scratch_file("d.svm", "1 1:0.5\n-1 1:2\n1 2:1\n-1 1:3\n");
    rx_experiment *e = experiment_of(
        arena, rx_format(arena, "data: {path: '%s', decimal: ','}\n" SOME_MODEL, path), NULL);
    rx_error error = {0};
    resolve(arena, e, &error);
    has_text(error.message, "`decimal` does not apply", "a key for CSV alone");
}

static rx_experiment *load(rx_arena *arena, const char *name, const char *text) {
    rx_experiment *experiment;
    rx_error error;
    must(rx_experiment_load(arena, scratch_file(name, text), NULL, 0, &experiment, &error), &error);
    if (experiment->sweep_runs == 0)
        must(resolve(arena, experiment, &error), &error);
    return experiment;
}

/* Writes it to another folder, reads it from there, and gives what was written. */
static const char *written_back(rx_arena *arena, const char *text) {
    rx_experiment *first = load(arena, "first.yaml", text);
    const char *written = rx_experiment_yaml(arena, first, scratch_path("report"));
    rx_experiment *again = load(arena, "report/experiment.yaml", written);
    is_text(rx_experiment_yaml(arena, again, scratch_path("report")), written, "it reads back");
    is_text(rx_experiment_yaml(arena, again, NULL), rx_experiment_yaml(arena, first, NULL),
            "as the same experiment");
    return written;
}

static void test_resolved(rx_arena *arena) {
    rx_error error;
    must(rx_make_folder(arena, scratch_path("report"), &error), &error);
    const char *text =
        written_back(arena, "title: 'a: \"b\"'\n"
                            "data: {path: d.csv, target: two, text: note}\n"
                            "validation: {method: file, path: d.csv}\n"
                            "models: [logistic, {type: svm, l2: 2, firth: false},\n"
                            "  {type: scores, column: p, threshold: {recall: 1}}]\n");
    static const char *const parts[] = {
        "name: first\n", "path: \"../d.csv\"", "positive: \"yes\"", "l2: auto",
        "header: true",  "metric: log_loss",   "confidence: 0.95",  "rank_by: balanced_accuracy"};
    for (size_t i = 0; i < RX_COUNT(parts); i++)
        has_text(text, parts[i], "it states %s", parts[i]);

    written_back(arena, "data: {synthetic: {shape: sigmoid}}\nmodels: logistic_curve\nreport:\n");
    text = written_back(arena, "data: {target: two}\nmodels: logistic\nvalidation:\n"
                               "sweep:\n  data.path: [d.csv]\n  models.logistic.type: [svm, ovr]\n"
                               "  validation: [{method: file, path: t.csv}, {folds: 2}]\n");
    ok(strstr(text, "../d.csv") && strstr(text, "../t.csv"), "a sweep's paths are rebased");
}

void run_tests(rx_arena *arena) {
    scratch_file("d.csv", table);
    test_filled_in(arena);
    test_refused(arena);
    test_format(arena);
    test_resolved(arena);
}
