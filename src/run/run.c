/* Plans a run by loading the data and making the folds, and later gathers the finished tasks into
 * its results. */
#include "run/run.h"

#include "base/dictionary.h"
#include "base/files.h"
#include "base/system/clock.h"
#include "run/analyses/analyses.h"
#include "run/imputation.h"
#include "run/measure.h"
#include "run/nested_models.h"
#include "run/second_file.h"
#include "run/tasks/training_set.h"
#include "run/unanswered.h"
#include "run/verdict/marker_findings.h"
#include "run/verdict/result_findings.h"
#include "run/verdict/verdict.h"

#include <string.h>

rx_status rx_plan_make(rx_arena *arena, rx_experiment *experiment, rx_plan *plan, rx_error *error) {
    double start = rx_clock_seconds();
    rx_dataset *dataset;
    *plan = (rx_plan){.experiment = experiment, .findings.arena = arena};
    RX_TRY(rx_dataset_load(arena, &experiment->data, &plan->findings, &dataset, error));
    plan->dataset = dataset;
    RX_TRY(rx_experiment_resolve(arena, experiment, dataset, error));
    rx_drop_unimputed_findings(arena, experiment, &plan->findings);
    RX_TRY(rx_make_folds(arena, experiment, dataset, &plan->folds, error));
    plan->profile = rx_profile_dataset(arena, dataset);
    rx_choose_analyses(arena, plan);
    plan->seconds = rx_clock_seconds() - start;
    return RX_OK;
}

/* A file name that no other model has, even on a file system that ignores letter case. */
static const char *claim_file_name(rx_arena *arena, rx_dictionary *taken, const char *model) {
    const char *stem = rx_safe_name(arena, model), *name = stem;
    for (size_t attempt = 2;; attempt++) {
        const char *folded = rx_fold_case(arena, name);
        size_t known = rx_dictionary_count(taken);
        if (rx_dictionary_add(taken, folded, strlen(folded)) == known)
            return name;
        name = rx_format(arena, "%s-%zu", stem, attempt);
    }
}

static void gather_model(rx_arena *arena, const rx_task_result *tasks, size_t task_count,
                         rx_results *results, rx_model_result *model) {
    const rx_task_result *final = &tasks[task_count - 1];
    model->in_sample =
        results->experiment->validation.method == RX_VALIDATE_NONE && rx_spec_learns(model->spec);
    model->threshold_in_sample = model->in_sample && model->spec->calibrate == RX_CALIBRATE_NONE &&
                                 rx_model_can(model->spec->type, RX_PRETRAINED);
    if (model->threshold_in_sample)
        model->in_sample = rx_metric_needs_threshold(results->experiment->report.rank_by);
    model->scores = RX_NEW(arena, rx_scores, results->fold_count);
    model->trainings = RX_NEW(arena, rx_training, results->fold_count + 1);
    rx_findings_merge(&results->findings, &final->findings);
    for (size_t fold = 0; fold < results->fold_count; fold++) {
        model->scores[fold] = tasks[fold].scores;
        model->trainings[fold] = tasks[fold].training;
        rx_findings_merge(&results->findings, &tasks[fold].findings);
    }
    model->trainings[results->fold_count] = final->training;
    model->loss_curve = tasks->loss_curve;
    model->loss_curve_length = tasks->loss_curve_length;
    model->predictor = final->predictor;
    model->saved = final->saved;
    model->inference = final->inference;
}

static void add_timing(rx_arena *arena, rx_results *results, const char *stage, double seconds) {
    *RX_PUSH(arena, results->timings, results->timing_count) = (rx_timing){stage, seconds};
}

rx_status rx_gather_results(rx_arena *arena, const rx_plan *plan, const rx_work *work,
                            double fit_seconds, rx_results *results, rx_error *error) {
    double start = rx_clock_seconds();
    const rx_experiment *experiment = plan->experiment;
    const rx_dataset *dataset = plan->dataset;
    rx_truth own = rx_dataset_truth(arena, dataset, rx_own_rows(dataset));
    *results =
        (rx_results){.experiment = experiment,
                     .dataset = dataset,
                     .class_rows = rx_class_rows(arena, &own, dataset->outcome.classes),
                     .folds = plan->folds.items,
                     .fold_count = plan->folds.count,
                     .validation = rx_describe_validation(arena, experiment, dataset, plan->folds),
                     .models = RX_NEW(arena, rx_model_result, experiment->model_count),
                     .model_count = experiment->model_count,
                     .findings.arena = arena,
                     .tasks = work->stored,
                     .tasks_reused = work->reused,
                     .redone_because = work->redone_because};
    rx_dictionary *file_names = rx_dictionary_new(arena);
    for (size_t i = 0; i < results->model_count; i++) {
        rx_model_result *model = &results->models[i];
        model->spec = &experiment->models[i];
        model->file_name = claim_file_name(arena, file_names, model->spec->name);
        gather_model(arena, work->results + i * work->per_model, work->per_model, results, model);
    }
    RX_TRY(rx_set_aside_unanswered(arena, results, error));
    rx_study study = rx_make_study(arena, results);
    rx_measure_models(arena, &study, results);
    RX_TRY(rx_test_nested_models(arena, results, error));

    /* Findings about the results come first, then those about the fits, then about the data. */
    rx_findings about_fits = results->findings;
    results->findings = (rx_findings){.arena = arena};
    rx_add_marker_findings(arena, results);
    rx_add_result_findings(arena, &study, results);
    /* This counts the rows with an unseen level, so it goes before the fits, which only name one.
     */
    rx_check_second_file(arena, plan->profile, results);
    rx_findings_merge(&results->findings, &about_fits);
    rx_findings_merge(&results->findings, &plan->findings);
    results->verdict = rx_make_verdict(arena, &study, results);
    RX_TRY(rx_gather_analyses(arena, plan, work, results, error));
    add_timing(arena, results, "read", plan->seconds);
    add_timing(arena, results, "fit", fit_seconds);
    add_timing(arena, results, "measure", rx_clock_seconds() - start);
    return RX_OK;
}

static const char *costs_as_text(rx_arena *arena, const rx_costs *costs) {
    if (!costs->stated)
        return NULL;
    const rx_cost cells[] = {costs->tp, costs->fp, costs->fn, costs->tn};
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < RX_COUNT(cells); i++)
        rx_text_printf(&text, "%a %s\n", cells[i].amount,
                       cells[i].column.text ? cells[i].column.text : "");
    return text.chars;
}

rx_sweep_run rx_condense_results(rx_arena *arena, const rx_results *results,
                                 const char *const *values) {
    const rx_outcome *outcome = &results->dataset->outcome;
    rx_sweep_run run = {.values = values,
                        .target = rx_strdup(arena, outcome->name),
                        .positive = outcome->kind == RX_TWO_CLASSES
                                        ? rx_strdup(arena, outcome->labels[outcome->positive])
                                        : NULL,
                        .costs = costs_as_text(arena, &results->experiment->data.costs),
                        .headline = rx_strdup(arena, results->verdict.headline),
                        .models = RX_NEW(arena, const char *, results->model_count),
                        .model_count = results->model_count,
                        .rank_by = results->experiment->report.rank_by,
                        .measures = RX_NEW(arena, rx_measure *, results->model_count)};
    for (size_t i = 0; i < results->model_count; i++) {
        const rx_evaluation *evaluation = &results->models[i].evaluation;
        run.models[i] = rx_strdup(arena, results->models[i].spec->name);
        run.measure_count = 0;
        for (size_t m = 0; m < evaluation->measure_count; m++) {
            rx_measure measure = evaluation->measures[m];
            measure.by_fold = NULL;
            if (measure.class_index == RX_NONE)
                *RX_PUSH(arena, run.measures[i], run.measure_count) = measure;
        }
    }
    return run;
}
