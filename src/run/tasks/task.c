#include "run/tasks/task.h"

#include "base/random.h"
#include "model/saved.h"
#include "run/tasks/fit_findings.h"

#include <math.h>

bool rx_spec_learns(const rx_model_spec *spec) {
    return rx_model_can(spec->type, RX_TAKES_FEATURES) || spec->calibrate != RX_CALIBRATE_NONE ||
           rx_threshold_is_learned(spec->threshold);
}

typedef struct {
    rx_arena *arena;   /* for the result */
    rx_arena *learned; /* for the predictor: the result's arena in a final fit */
    rx_arena *scratch;
    rx_training_set lesson;
    const rx_fold *fold;
    bool final, trace;
    rx_tuning tuning;
    rx_linear_problem problem;
    rx_predictor predictor;
    rx_task_result *result;
} task_state;

static rx_status watch_held_out_rows(task_state *task, rx_error *error) {
    const rx_dataset *dataset = task->lesson.dataset;
    rx_design *design;
    RX_TRY(rx_design_make(task->scratch, task->problem.transform, dataset, task->fold->test,
                          &design, error));
    rx_sample held_out = {design, rx_dataset_truth(task->scratch, dataset, task->fold->test)};
    task->problem.held_out = rx_copy(task->scratch, &held_out, 1, sizeof held_out);
    return RX_OK;
}

/* Keeps what a predictor needs of a fit, so that the solver's memory can go. */
static rx_linear_fit keep_fit(rx_arena *arena, rx_linear_fit fit) {
    fit.beta = rx_copy(arena, fit.beta, fit.outputs * fit.width, sizeof *fit.beta);
    fit.parameters = rx_copy(arena, fit.parameters, fit.parameter_count, sizeof *fit.parameters);
    return (rx_linear_fit){.outputs = fit.outputs,
                           .width = fit.width,
                           .beta = fit.beta,
                           .parameters = fit.parameters,
                           .parameter_count = fit.parameter_count};
}

static void omit_vacant_terms(rx_arena *scratch, const rx_transform *transform,
                              rx_inference *inference) {
    const bool *vacant = rx_transform_vacant_terms(scratch, transform);
    if (!vacant)
        return;
    size_t width = rx_transform_width(transform), kept = 0;
    for (size_t i = 0; i < inference->coefficient_count; i++)
        if (!vacant[i % width])
            inference->coefficients[kept++] = inference->coefficients[i];
    inference->coefficient_count = kept;
}

static rx_status fit_model(task_state *task, rx_error *error) {
    const rx_training_set *lesson = &task->lesson;
    const rx_model_type *type = lesson->spec->type;
    rx_linear_problem *problem = &task->problem;
    rx_task_result *result = task->result;
    rx_penalty penalty = task->tuning.penalty;
    RX_TRY(rx_pose_problem(task->learned, task->scratch, lesson, rx_is_penalised(penalty), problem,
                           error));
    problem->trace = task->trace && problem->transform;
    if (problem->trace && lesson->experiment->validation.method != RX_VALIDATE_NONE)
        RX_TRY(watch_held_out_rows(task, error));
    const rx_linear_fit *neighbour = task->tuning.neighbour;
    if (neighbour && neighbour->width == rx_transform_width(problem->transform))
        problem->neighbours = neighbour;

    rx_linear_fit fit = {0};
    RX_TRY(type->fit(task->scratch, problem, &penalty, 1, &fit, error));
    rx_linear_fit kept = keep_fit(task->learned, fit);
    task->predictor = rx_plain_predictor(task->learned, lesson, problem->transform, &kept);
    result->loss_curve = rx_copy(task->arena, fit.curve, fit.curve_length, sizeof *fit.curve);
    result->loss_curve_length = fit.curve_length;
    result->training =
        (rx_training){.rows = (double)problem->sample.truth.rows,
                      .solver = rx_strdup(task->arena, fit.solver ? fit.solver : ""),
                      .iterations = fit.iterations,
                      .converged = fit.converged,
                      .separated = fit.separated,
                      .objective = fit.objective,
                      .penalty = problem->transform ? penalty : (rx_penalty){NAN, NAN}};
    if (!problem->transform)
        return RX_OK;
    rx_note_fit(&result->findings, problem, &fit, &task->tuning, task->final ? NULL : task->fold);
    if (!task->final || !type->infer)
        return RX_OK;
    RX_TRY(type->infer(task->arena, problem, &fit, lesson->experiment->report.confidence,
                       &result->inference, &result->findings, error));
    omit_vacant_terms(task->scratch, problem->transform, &result->inference);
    return RX_OK;
}

static void learn_decision(task_state *task) {
    const rx_model_spec *spec = task->lesson.spec;
    rx_predictor *predictor = &task->predictor;
    rx_tuning *inner = &task->tuning;
    predictor->calibration = rx_calibration_fit(task->learned, spec->calibrate, &predictor->outcome,
                                                &inner->truth, &inner->scores);
    if (!rx_threshold_is_learned(spec->threshold))
        return;
    rx_calibration_apply(task->scratch, &predictor->calibration, &inner->scores);
    rx_chosen_threshold cut = rx_choose_threshold(
        task->scratch, spec->threshold, &predictor->outcome, &inner->truth, &inner->scores);
    predictor->threshold = cut.threshold;
    if (cut.unreachable)
        rx_findings_add(
            &task->result->findings, RX_FINDING_THRESHOLD_UNREACHABLE, spec->name, NULL,
            "no threshold reaches a %s of %g in the training rows, so the nearest "
            "(%.3g) is used; lower the target, or add features that tell the classes apart",
            spec->threshold.kind == RX_THRESHOLD_RECALL ? "recall" : "precision",
            spec->threshold.value, cut.reached);
}

static rx_status train(task_state *task, rx_error *error) {
    const rx_training_set *lesson = &task->lesson;
    rx_training *training = &task->result->training;
    RX_TRY(rx_tune(task->scratch, lesson, &task->tuning, error));
    if (rx_model_can(lesson->spec->type, RX_TAKES_COLUMNS)) {
        task->predictor = rx_plain_predictor(task->learned, lesson, NULL, NULL);
        *training = (rx_training){.rows = (double)lesson->rows.count,
                                  .solver = "",
                                  .converged = true,
                                  .objective = NAN,
                                  .penalty = {NAN, NAN}};
    } else {
        RX_TRY(fit_model(task, error));
    }
    learn_decision(task);
    training->threshold = task->predictor.threshold;
    training->tuning_count = task->tuning.point_count;
    training->tuning =
        rx_copy(task->arena, task->tuning.points, training->tuning_count, sizeof *training->tuning);
    if (task->final)
        rx_note_grid_edge(&task->result->findings, lesson->spec, &task->tuning);
    return RX_OK;
}

rx_status rx_task_run(rx_arena *arena, const rx_plan *plan, rx_task task, rx_task_result *result,
                      rx_error *error) {
    const rx_experiment *experiment = plan->experiment;
    const rx_fold *fold = task.fold == RX_NONE ? NULL : &plan->folds.items[task.fold];
    *result = (rx_task_result){.findings.arena = arena};
    task_state state = {.arena = arena,
                        .learned = rx_arena_new(arena),
                        .scratch = rx_arena_new(arena),
                        .lesson = {experiment, plan->dataset, &experiment->models[task.model],
                                   rx_own_rows(plan->dataset),
                                   rx_random_key(experiment->seed, "training",
                                                 task.final ? RX_NONE : task.fold, 0)},
                        .fold = fold,
                        .final = task.final,
                        .trace = task.fold == 0,
                        .result = result};
    if (fold)
        state.lesson.rows = rx_fold_training_rows(state.scratch, fold, state.lesson.rows);
    RX_TRY(train(&state, error));
    rx_arena_free(state.scratch);

    if (fold)
        RX_TRY(rx_predict(arena, &state.predictor, plan->dataset, fold->test, &result->findings,
                          &result->scores, error));
    if (task.final) {
        result->predictor = rx_copy(arena, &state.predictor, 1, sizeof state.predictor);
        result->saved = rx_predictor_save(arena, result->predictor);
    } else {
        rx_arena_free(state.learned);
    }
    return RX_OK;
}
