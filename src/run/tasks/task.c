/* Runs one task: trains its model, scores its fold or saves the final fit, and runs the steps of
 * the analyses. */
#include "run/tasks/task.h"

#include "base/random.h"
#include "model/saved.h"
#include "run/analyses/analysis.h"
#include "run/tasks/training.h"

bool rx_spec_learns(const rx_model_spec *spec) {
    return rx_model_can(spec->type, RX_TAKES_FEATURES) || spec->of.count ||
           rx_spec_needs_inner_scores(spec);
}

static rx_status run_step(rx_arena *arena, rx_step step, rx_step_input input, rx_numbers *numbers,
                          rx_error *error) {
    input.arena = rx_arena_new(arena);
    RX_TRY(step(&input, numbers, error));
    numbers->values = rx_copy(arena, numbers->values, numbers->count, sizeof(double));
    rx_arena_free(input.arena);
    return RX_OK;
}

static rx_status run_analyses(rx_arena *arena, rx_step_input input, rx_task_result *result,
                              rx_error *error) {
    for (size_t i = 0; i < input.plan->analysis_count; i++) {
        const rx_analysis *analysis = input.plan->analyses[i];
        bool applies = rx_analysis_applies(input.plan, i, input.task.model);
        if (applies && analysis->in_fold && input.task.fold != RX_NONE)
            RX_TRY(run_step(arena, analysis->in_fold, input, &result->fold_numbers[i], error));
        if (applies && analysis->in_final_fit && input.task.final)
            RX_TRY(
                run_step(arena, analysis->in_final_fit, input, &result->final_numbers[i], error));
    }
    return RX_OK;
}

rx_task_result rx_empty_task_result(rx_arena *arena, const rx_plan *plan) {
    return (rx_task_result){.findings.arena = arena,
                            .fold_numbers = RX_NEW(arena, rx_numbers, plan->analysis_count),
                            .final_numbers = RX_NEW(arena, rx_numbers, plan->analysis_count)};
}

rx_status rx_task_run(rx_arena *arena, const rx_plan *plan, rx_task task,
                      struct rx_fit_store *store, rx_task_result *result, rx_error *error) {
    const rx_experiment *experiment = plan->experiment;
    const rx_fold *fold = task.fold == RX_NONE ? NULL : &plan->folds.items[task.fold];
    *result = rx_empty_task_result(arena, plan);
    rx_training_set set = {experiment, plan->dataset, &experiment->models[task.model],
                           rx_own_rows(plan->dataset),
                           .random_key = rx_random_key(experiment->seed, "training",
                                                       task.final ? RX_NONE : task.fold, 0)};
    rx_step_input input = {.plan = plan, .task = task, .training = &set};
    if (task.analysis != RX_NONE)
        return run_step(arena, plan->analyses[task.analysis]->in_own_task, input,
                        &result->own_numbers, error);

    rx_arena *learned = rx_arena_new(arena), *scratch = rx_arena_new(arena);
    if (fold)
        set.rows = rx_fold_training_rows(scratch, fold, set.rows);
    rx_training_request request = {
        .fold = fold, .final = task.final, .trace = task.fold == 0, .store = store};
    rx_trained trained;
    RX_TRY(rx_train(arena, learned, &set, request, &trained, &result->findings, error));
    result->training = trained.training;
    result->loss_curve = trained.loss_curve;
    result->loss_curve_length = trained.loss_curve_length;
    result->inference = trained.inference;

    if (fold)
        RX_TRY(rx_predict(arena, &trained.predictor, plan->dataset, fold->test, &result->findings,
                          &result->scores, error));
    input.predictor = &trained.predictor;
    input.result = result;
    RX_TRY(run_analyses(arena, input, result, error));
    rx_arena_free(scratch);
    if (task.final) {
        if (set.spec->options.saved) /* it was trained on other rows */
            trained.predictor.profile = set.spec->options.saved->profile;
        else
            trained.predictor.profile =
                rx_profile_select(arena, plan->profile, plan->dataset,
                                  rx_predictor_columns(arena, &trained.predictor));
        result->predictor = rx_copy(arena, &trained.predictor, 1, sizeof trained.predictor);
        result->saved = rx_predictor_save(arena, result->predictor);
    } else {
        rx_arena_free(learned);
    }
    return RX_OK;
}
