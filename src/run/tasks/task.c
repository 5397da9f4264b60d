/* Runs one task: trains its model, then scores its fold or saves the final fit. */
#include "run/tasks/task.h"

#include "base/random.h"
#include "model/saved.h"
#include "run/tasks/training.h"

bool rx_spec_learns(const rx_model_spec *spec) {
    return rx_model_can(spec->type, RX_TAKES_FEATURES) || rx_spec_needs_inner_scores(spec);
}

rx_status rx_task_run(rx_arena *arena, const rx_plan *plan, rx_task task, rx_task_result *result,
                      rx_error *error) {
    const rx_experiment *experiment = plan->experiment;
    const rx_fold *fold = task.fold == RX_NONE ? NULL : &plan->folds.items[task.fold];
    *result = (rx_task_result){.findings.arena = arena};
    rx_arena *learned = rx_arena_new(arena), *scratch = rx_arena_new(arena);
    rx_training_set set = {
        experiment, plan->dataset, &experiment->models[task.model], rx_own_rows(plan->dataset),
        rx_random_key(experiment->seed, "training", task.final ? RX_NONE : task.fold, 0)};
    if (fold)
        set.rows = rx_fold_training_rows(scratch, fold, set.rows);
    rx_training_request request = {.fold = fold, .final = task.final, .trace = task.fold == 0};
    rx_trained trained;
    RX_TRY(rx_train(arena, learned, &set, request, &trained, &result->findings, error));
    rx_arena_free(scratch);
    result->training = trained.training;
    result->loss_curve = trained.loss_curve;
    result->loss_curve_length = trained.loss_curve_length;
    result->inference = trained.inference;

    if (fold)
        RX_TRY(rx_predict(arena, &trained.predictor, plan->dataset, fold->test, &result->findings,
                          &result->scores, error));
    if (task.final) {
        result->predictor = rx_copy(arena, &trained.predictor, 1, sizeof trained.predictor);
        result->saved = rx_predictor_save(arena, result->predictor);
    } else {
        rx_arena_free(learned);
    }
    return RX_OK;
}
