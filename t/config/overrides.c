/* Dotted keys, in --set and in sweeps. */
#include "config/overrides.h"

#include "support_config.h"
#include "tap.h"

#include <string.h>

static const char shared[] = SOME_DATA "models:\n"
                                       "  - &a {name: v1, type: logistic, tune: &t {folds: 3}}\n"
                                       "  - {<<: *a, name: v1.5, tune: *t, threshold: 0.2}\n"
                                       "  - {type: svm}\n";

static void test_set(rx_arena *arena) {
    rx_experiment *e = experiment_of(arena, shared, "models.v1.tune.folds=4\nmodels.v1.5.l2=3");
    ok(e->models[0].tune_folds == 4 && e->models[1].tune_folds == 3, "an anchor is not changed");
    ok(e->models[0].grids[0].values[0] == 0 && e->models[1].grids[0].values[0] == 3,
       "a name with a dot");

    e = experiment_of(
        arena, shared,
        "models.svm.l2=[1, 2]\nvalidation.folds=10\nreport.figures=[png]\n"
        "data.positive=>50K: #1\ndata.reference.a.b=c\ndata.path=here.csv\n"
        "models.v1.5.threshold.recall=0.9\ndata.separator=,\ndata.quote='\nseed=2\nseed=3");
    ok(e->models[2].grids[0].count == 2, "a model by its default name");
    ok(e->validation.folds == 10 && e->report.figures == RX_FIGURE_PNG, "absent sections");
    is_text(e->data.positive.items[0].text, ">50K: #1", "a value stands for itself");
    ok(e->data.read.separator == ',' && e->data.read.quote == '\'', "so does one character");
    is_text(e->data.reference.items[0].key.text, "a.b", "a column with a dot");
    is_text(e->data.path.text, "here.csv", "a path starts from the current folder");
    ok(e->models[1].threshold.kind == RX_THRESHOLD_RECALL, "a goal replaces a number");
    ok(e->seed == 3, "the last one wins");

    e = experiment_of(arena, shared, "models.v1=\nmodels.v1.5.threshold=");
    ok(e->model_count == 3 && e->models[0].threshold.kind == RX_THRESHOLD_DEFAULT, "removal");
    e = experiment_of(arena, shared, "models=[{type: ovr}]\nmodels.ovr.l2=2");
    ok(e->model_count == 2 && e->models[0].grids[0].values[0] == 2, "all models at once");

    static const char *const bad[][2] = {
        {"validation.fold=3", "--set validation.fold: unknown key `fold`"},
        {"folds=3", "under `validation`"},
        {"validation.folds", "KEY=VALUE"},
        {"validation.folds=many", "--set validation.folds: `folds` takes a number"},
        {"validation.folds.x=3", "no keys below"},
        {"models.v2.l2=3", "one of: v1, v1.5, svm"},
        {"models.v1.l2=[1", "not closed"},
        {"models.v1.degree=2\nmodels.v1.degree.a=3", "no map"},
    };
    for (size_t i = 0; i < RX_COUNT(bad); i++)
        has_text(refusal_of(arena, shared, bad[i][0]), bad[i][1], "%s", bad[i][0]);
}

static void test_sweep(rx_arena *arena) {
    const char *text = SOME_DATA SOME_MODEL "seed: 7\n"
                                            "sweep:\n"
                                            "  data.path: [a.csv, b.csv]\n"
                                            "  models.m.threshold: [0.25, f1, {recall: 0.9}]\n";
    rx_experiment *sweep = experiment_of(arena, text, NULL), *run;
    ok(sweep->sweep_runs == 6 && sweep->sweep_key_count == 2, "six runs");
    rx_text seen = rx_text_new(arena);
    for (size_t i = 0; i < 6; i++) {
        rx_error error;
        must(rx_experiment_of_sweep(arena, sweep, i, &run, &error), &error);
        rx_text_printf(&seen, "%s %s;", run->data.path.text, rx_sweep_values(arena, sweep, i)[1]);
    }
    is_text(seen.chars,
            "e/a.csv 0.25;e/a.csv f1;e/a.csv {recall: 0.9};"
            "e/b.csv 0.25;e/b.csv f1;e/b.csv {recall: 0.9};",
            "the last key varies fastest");
    ok(run->seed == 7 && run->sweep_runs == 0 && run->models[0].threshold.value == 0.9, "a run");
    ok(experiment_of(arena, text, "models.m.threshold=0.1")->sweep_runs == 2, "--set pins a key");
    ok(experiment_of(arena, text, "models.m={type: svm, threshold: 0}")->sweep_runs == 2,
       "also within a map");
    ok(experiment_of(arena, text, "models=[{name: m, type: svm, threshold: 0}]")->sweep_runs == 2,
       "or a list");
    ok(experiment_of(arena, text, "models.m={type: logistic}")->sweep_runs == 6, "that holds it");
    has_text(refusal_of(arena, text, "models.m.threshold.recall=0.5"), "would undo",
             "a key below a swept one is refused");
    ok(experiment_of(arena, text, "sweep.models.m.l2=[1, 2]")->sweep_runs == 12, "or adds one");
    ok(experiment_of(arena, text, "sweep=")->sweep_runs == 0, "or removes the sweep");

    has_text(refusal_of(arena, SOME_DATA SOME_MODEL "sweep: {models.m.l2: [1, 2, x]}", NULL),
             "x.yaml:3:29:", "the last value is checked too");
    has_text(refusal_of(arena, text, "sweep.seed=[]"), "no values", "an empty list");
    has_text(refusal_of(arena, text, "sweep.name=[a, b]"), "cannot be swept", "the name");

    rx_text list = rx_text_new(arena);
    for (int i = 1; i <= 100; i++)
        rx_text_printf(&list, "%d, ", i);
    text = rx_format(arena, SOME_DATA SOME_MODEL "sweep: {seed: [%s], models.m.l2: [%s]}",
                     list.chars, list.chars);
    ok(experiment_of(arena, text, NULL)->sweep_runs == 10000, "10,000 runs");
    has_text(refusal_of(arena, text, "sweep.report.beta=[1, 2]"), "10,000", "and no more");

    rx_text keys = rx_text_new(arena);
    for (int i = 0; i <= 100; i++)
        rx_text_printf(&keys, "  data.reference.c%d: a\n", i);
    has_text(
        refusal_of(arena, rx_format(arena, SOME_DATA SOME_MODEL "sweep:\n%s", keys.chars), NULL),
        "limit of 100", "nor more than 100 keys");
}

static void test_read_options(rx_arena *arena) {
    rx_read_options read = {.separator = ';', .decimal = ',', .no_quote = true};
    rx_error error;
    const char *overrides[] = {"data.separator=tab", "data.quote=\"", "data.missing_values.a=-1"};
    must(rx_read_options_override(arena, overrides, 3, &read, &error), &error);
    ok(read.separator == '\t' && !read.no_quote && read.missing_values.count == 1, "changed");
    ok(read.decimal == ',', "the rest stays");
    const char *others[] = {"data.target=y", "seed=1"};
    for (size_t i = 0; i < RX_COUNT(others); i++)
        ok(rx_read_options_override(arena, others + i, 1, &read, &error) == RX_INVALID &&
               strstr(error.message, "data.encoding"),
           "%s is refused", others[i]);
}

static rx_status load_and_write(rx_arena *arena, void *context, rx_error *error) {
    (void)context;
    rx_experiment *experiment;
    RX_TRY(try_experiment(arena, shared, "sweep.models.v1.l2=[1, 2]", &experiment, error));
    rx_experiment_yaml(arena, experiment, "report");
    return RX_OK;
}

static void test_out_of_memory(void) {
    size_t nth = 0;
    rx_status status = RX_FAILED;
    for (rx_error error; status == RX_FAILED;) {
        rx_fail_allocation(++nth);
        status = rx_guarded(load_and_write, NULL, NULL, &error);
    }
    ok(rx_fail_allocation(0) > 0 && status == RX_OK, "each of %zu allocations may fail", nth - 1);
}

void run_tests(rx_arena *arena) {
    test_set(arena);
    test_sweep(arena);
    test_read_options(arena);
    test_out_of_memory();
}
