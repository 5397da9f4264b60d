/* Counts the fits of a run, to show that related models make each of them once. */
#include "../config/support_config.h"
#include "run/run.h"
#include "tap.h"

#include <stdatomic.h>

static atomic_size_t outer_fits, inner_fits;

static rx_status counted_fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                             const rx_candidate *candidates, size_t count, rx_fit *fits,
                             rx_error *error) {
    ++*(problem->inner ? &inner_fits : &outer_fits);
    return rx_logistic_type.fit(arena, scratch, problem, candidates, count, fits, error);
}

/* Each distinct fit is made in 3 folds and on all rows, each time with 5 inner folds. */
static void expect_fits(rx_arena *arena, const char *models, size_t shards, size_t distinct,
                        const char *name) {
    rx_experiment *experiment = experiment_of(
        arena,
        rx_format(arena,
                  "data: {synthetic: {shape: moons, rows: 90}}\nvalidation: {folds: 3}\n"
                  "models: [%s]",
                  models),
        NULL);
    rx_plan plan;
    rx_error error;
    must(rx_plan_make(arena, experiment, &plan, &error), &error);
    rx_model_type counted = rx_logistic_type;
    counted.fit = counted_fit;
    rx_model_spec *specs =
        rx_copy(arena, experiment->models, experiment->model_count, sizeof *specs);
    experiment->models = specs;
    for (size_t i = 0; i < experiment->model_count; i++)
        if (specs[i].type == &rx_logistic_type)
            specs[i].type = &counted;
    outer_fits = inner_fits = 0;
    for (size_t shard = 1; shard <= (shards ? shards : 1); shard++) {
        rx_work work = rx_list_tasks(arena, &plan);
        rx_schedule schedule = {scratch_path("work"), .shard = shard, .shards = shards};
        must(rx_do_tasks(arena, &plan, &schedule, &work, &error), &error);
    }
    if (!ok(outer_fits == 4 * distinct && inner_fits == 20 * distinct, "%s", name))
        diag("%zu outer and %zu inner fits", (size_t)outer_fits, (size_t)inner_fits);
}

void run_tests(rx_arena *arena) {
    const char *blends = "{name: top, type: blend, of: [mix, a]}, {name: a, type: logistic}, "
                         "{name: mix, type: blend, of: [a, b], threshold: f1}, "
                         "{name: b, type: logistic, degree: 3, l2: auto}";
    expect_fits(arena, blends, 0, 2, "blends refit no member");
    expect_fits(arena, blends, 3, 2, "not in shards either");
    expect_fits(arena,
                "logistic, {type: logistic, threshold: f1}, {calibrate: platt, type: logistic}", 0,
                1, "models that differ in threshold or calibration share a fit");
    expect_fits(arena,
                "{type: logistic, l2: auto, tune: {metric: f1}}, "
                "{type: logistic, l2: auto, tune: {metric: f1}, threshold: 0.2}",
                0, 2, "unless the threshold has a say in tuning");
}
