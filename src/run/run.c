#include "run/run.h"

#include "base/dictionary.h"
#include "base/files.h"
#include "base/parallel.h"
#include "run/diagnose.h"
#include "run/fitting.h"
#include "run/pictures.h"
#include "run/verdict.h"

#include <math.h>
#include <string.h>

rx_status rx_plan_make(rx_arena *arena, rx_experiment *experiment, rx_plan *plan, rx_error *error) {
    double start = rx_seconds_now();
    rx_dataset *dataset;
    *plan = (rx_plan){.experiment = experiment, .findings.arena = arena};
    RX_TRY(rx_dataset_load(arena, &experiment->data, &plan->findings, &dataset, error));
    plan->dataset = dataset;
    RX_TRY(rx_experiment_settle(arena, experiment, dataset, error));
    RX_TRY(rx_make_folds(arena, experiment, dataset, &plan->folds, error));
    plan->seconds = rx_seconds_now() - start;
    return RX_OK;
}

/* Distinct even on a file system that ignores letter case. */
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

static rx_study make_study(rx_arena *arena, const rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    const rx_report_options *report = &results->experiment->report;
    rx_held_out *folds = RX_NEW(arena, rx_held_out, results->fold_count);
    for (size_t i = 0; i < results->fold_count; i++) {
        const rx_fold *fold = &results->folds[i];
        folds[i] = (rx_held_out){fold->repeat, rx_dataset_truth(arena, dataset, fold->test),
                                 rx_fold_training_count(fold, rx_own_rows(dataset))};
    }
    return (rx_study){.outcome = &dataset->outcome,
                      .folds = folds,
                      .fold_count = results->fold_count,
                      .repeats = folds[results->fold_count - 1].repeat + 1,
                      .group_count = dataset->group_count,
                      .whole_weights = dataset->whole_weights,
                      .confidence = report->confidence,
                      .beta = report->beta,
                      .seed = results->experiment->seed,
                      .rank_by = report->rank_by};
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static const rx_operating_point *at_default_threshold(rx_arena *arena, const rx_study *study,
                                                      const rx_model_result *model) {
    double threshold = rx_default_threshold(model->spec, study->outcome), cells[2][2] = {{0}};
    rx_threshold_rule rule = model->spec->threshold;
    if (rule.kind == RX_THRESHOLD_DEFAULT ||
        (rule.kind == RX_THRESHOLD_FIXED && rule.value == threshold))
        return NULL;
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        const rx_scores *scores = &model->scores[fold];
        const double *values = scores->probability ? scores->probability : scores->raw;
        for (size_t i = 0; i < truth->rows; i++)
            cells[truth->labels[i] == study->outcome->positive][values[i] > threshold] +=
                truth->weights ? truth->weights[i] : 1;
    }
    double repeats = (double)study->repeats, tp = cells[1][1] / repeats, fp = cells[0][1] / repeats;
    double fn = cells[1][0] / repeats, tn = cells[0][0] / repeats;
    rx_operating_point point = {threshold,
                                tp,
                                fp,
                                fn,
                                tn,
                                .accuracy = ratio(tp + tn, tp + fp + fn + tn),
                                .precision = ratio(tp, tp + fp),
                                .recall = ratio(tp, tp + fn),
                                .f1 = ratio(2 * tp, 2 * tp + fp + fn)};
    return rx_copy(arena, &point, 1, sizeof point);
}

typedef struct {
    rx_arena *arena;
    const rx_study *study;
    rx_entrant *entrants;
    rx_evaluation *evaluations;
} contest;

static void evaluate_model(void *context, size_t model, size_t worker) {
    (void)worker;
    const contest *all = context;
    rx_evaluate(all->arena, all->study, &all->entrants[model], &all->evaluations[model]);
}

static void measure_models(rx_arena *arena, const rx_study *study, rx_results *results) {
    enum { FEW_ROWS = 200000 }; /* below this, one model cannot keep several threads busy */
    size_t models = results->model_count;
    contest all = {arena, study, RX_NEW(arena, rx_entrant, models),
                   RX_NEW(arena, rx_evaluation, models)};
    for (size_t i = 0; i < models; i++)
        all.entrants[i] = (rx_entrant){results->models[i].scores, results->models[i].in_sample};
    if (results->dataset->rows < FEW_ROWS)
        rx_parallel_for(models, evaluate_model, &all);
    else
        for (size_t i = 0; i < models; i++)
            evaluate_model(&all, i, 0);
    results->comparisons = rx_compare(arena, study, all.entrants, all.evaluations, models);
    results->caveats =
        rx_study_caveats(arena, study, all.evaluations, models, &results->caveat_count);
    for (size_t i = 0; i < models; i++) {
        results->models[i].evaluation = all.evaluations[i];
        results->models[i].at_default = at_default_threshold(arena, study, &results->models[i]);
    }
    /* The baseline stays the yardstick for given scores, but it too has seen the rows. */
    rx_evaluation *baseline = &results->models[models - 1].evaluation;
    if (results->experiment->validation.method == RX_VALIDATE_NONE)
        for (size_t i = 0; i < baseline->measure_count; i++)
            baseline->measures[i].low = baseline->measures[i].high = NAN;
}

static void add_timing(rx_arena *arena, rx_results *results, const char *stage, double seconds) {
    *RX_PUSH(arena, results->timings, results->timing_count) = (rx_timing){stage, seconds};
}

rx_status rx_gather_results(rx_arena *arena, const rx_plan *plan, const rx_work *work,
                            double fit_seconds, rx_results *results, rx_error *error) {
    double start = rx_seconds_now();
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
                     .tasks = work->learning,
                     .tasks_reused = work->reused};
    rx_dictionary *file_names = rx_dictionary_new(arena);
    for (size_t i = 0; i < results->model_count; i++) {
        rx_model_result *model = &results->models[i];
        model->spec = &experiment->models[i];
        model->file_name = claim_file_name(arena, file_names, model->spec->name);
        gather_model(arena, work->results + i * work->per_model, work->per_model, results, model);
    }
    rx_study study = make_study(arena, results);
    measure_models(arena, &study, results);

    /* What bears on the verdict comes first, then the fits, then the data. */
    rx_findings about_fits = results->findings;
    results->findings = (rx_findings){.arena = arena};
    rx_diagnose(arena, &study, results);
    rx_findings_merge(&results->findings, &about_fits);
    rx_findings_merge(&results->findings, &plan->findings);
    results->verdict = rx_judge(arena, results);
    for (size_t i = 0; i + 1 < results->model_count; i++)
        RX_TRY(rx_pictures_make(arena, results, &results->models[i], &results->models[i].pictures,
                                error));
    add_timing(arena, results, "read", plan->seconds);
    add_timing(arena, results, "fit", fit_seconds);
    add_timing(arena, results, "measure", rx_seconds_now() - start);
    return RX_OK;
}

rx_sweep_run rx_condense_results(rx_arena *arena, const rx_results *results,
                                 const char *const *values) {
    const rx_outcome *outcome = &results->dataset->outcome;
    rx_sweep_run run = {.values = values,
                        .target = rx_strdup(arena, outcome->name),
                        .positive = outcome->classes == 2
                                        ? rx_strdup(arena, outcome->labels[outcome->positive])
                                        : NULL,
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
