/* Makes allocations fail one at a time, all through a run and a prediction. */
#include "base/files.h"
#include "tap.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static const char EXPERIMENT[] =
    "data: {path: data.csv, target: y, text: note}\n"
    "validation: {folds: 2}\n"
    "models:\n"
    "- {name: a, type: logistic, features: [x, kind], minimizer: bfgs2}\n"
    "- {name: b, type: svm, l2: [1, 2], calibrate: platt, tune: {folds: 2}}\n"
    "- {name: c, type: linear, features: x, resample: smote}\n"
    "- {name: d, type: softmax, l1: 0.1, l2: 0}\n"
    "report: {figures: []}\n";

typedef struct {
    const char *experiment, *report, *model;
} paths;

static rx_status run(const paths *at, rx_error *error) {
    return rx_run(at->experiment, at->report, error);
}

static rx_status predict(const paths *at, rx_error *error) {
    rx_model *model;
    double score;
    RX_TRY(rx_model_load(at->model, &model, error));
    rx_status status =
        rx_model_predict(model, 3, (const char *[]){"x", "kind", "note"},
                         (const char *[]){"3", "k1", "w2"}, NULL, &score, NULL, error);
    rx_model_free(model);
    return status;
}

static void fail_in_turn(const char *name, rx_status (*action)(const paths *, rx_error *),
                         const paths *at, size_t trials) {
    rx_error error;
    rx_fail_allocation(SIZE_MAX);
    must(action(at, &error), &error);
    size_t total = SIZE_MAX - rx_fail_allocation(0), failures = 0, unexplained = 0;
    for (size_t nth = 1; nth <= total; nth += 1 + total / trials) {
        rx_fail_allocation(nth);
        rx_status status = action(at, &error);
        bool happened = rx_fail_allocation(0) == 0;
        failures += happened;
        unexplained += happened && !(status == RX_FAILED && strstr(error.message, "out of memory"));
    }
    ok(failures && !unexplained, "%s: %zu failures among %zu allocations are each an error", name,
       failures, total);
}

static int is_draft(const struct dirent *entry) {
    return strstr(entry->d_name, "draft") != NULL;
}

void run_tests(rx_arena *arena) {
    rx_text data = rx_text_new(arena);
    rx_text_put(&data, "x,kind,note,y\n");
    for (int i = 0; i < 40; i++)
        rx_text_printf(&data, "%d,k%d,w%d w%d,%d\n", i % 11, i % 2, i % 5, i % 7, i % 3 == 0);
    scratch_file("data.csv", data.chars);
    paths at = {scratch_file("memory.yaml", EXPERIMENT), scratch_path("report"),
                scratch_path("report/models/b.yaml")};
    const char *trials = getenv("RUNEXP_TEST_TRIALS"); /* a large number tries every allocation */
    fail_in_turn("a run", run, &at, trials ? strtoul(trials, NULL, 10) : 150);
    fail_in_turn("a prediction from the report that survived", predict, &at, 1000);

    struct dirent **drafts;
    int count = scandir(scratch_path("."), &drafts, is_draft, NULL);
    ok(count == 0, "no draft is left behind");
    while (count > 0)
        free(drafts[--count]);
    free(drafts);
}
