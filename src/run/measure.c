/* Evaluates each model on its held-out rows, and compares the models. */
#include "run/measure.h"

#include "base/parallel.h"
#include "run/split/folds.h"
#include "run/tasks/training_set.h"
#include "run/trivial_rules.h"

#include <math.h>

/* Sampling weights do not count rows, so each row varies as one unit, whatever it weighs. That is
 * how a group varies, so a row that has no group becomes one. */
static const uint32_t *group_for_each_row(rx_arena *arena, rx_rows rows) {
    uint32_t *groups = RX_NEW(arena, uint32_t, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        groups[i] = (uint32_t)rx_row_at(rows, i);
    return groups;
}

rx_study rx_make_study(rx_arena *arena, const rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    const rx_report_options *report = &results->experiment->report;
    bool rows_are_groups = dataset->sampling_weights && !dataset->group_count;
    rx_held_out *folds = RX_NEW(arena, rx_held_out, results->fold_count);
    for (size_t i = 0; i < results->fold_count; i++) {
        const rx_fold *fold = &results->folds[i];
        folds[i] = (rx_held_out){fold->repeat, rx_dataset_truth(arena, dataset, fold->test),
                                 rx_fold_training_count(fold, rx_own_rows(dataset))};
        if (rows_are_groups)
            folds[i].truth.groups = group_for_each_row(arena, fold->test);
    }
    return (rx_study){.outcome = &dataset->outcome,
                      .folds = folds,
                      .fold_count = results->fold_count,
                      .repeats = folds[results->fold_count - 1].repeat + 1,
                      .group_count = rows_are_groups ? dataset->rows : dataset->group_count,
                      .whole_weights = dataset->whole_weights,
                      .sampling_weights = dataset->sampling_weights,
                      .rows_are_groups = rows_are_groups,
                      .classic_intervals = report->intervals == RX_CLASSIC_INTERVALS,
                      .confidence = report->confidence,
                      .beta = report->beta,
                      .seed = results->experiment->seed,
                      .rank_by = report->rank_by};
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
        double mirrored = rx_mirror_threshold(scores, threshold);
        for (size_t i = 0; i < truth->rows; i++)
            cells[truth->labels[i] == study->outcome->positive][values[i] > mirrored] +=
                rx_row_weight(truth, i);
    }
    double repeats = (double)study->repeats, tp = cells[1][1] / repeats, fp = cells[0][1] / repeats;
    double fn = cells[1][0] / repeats, tn = cells[0][0] / repeats;
    rx_operating_point point = {threshold,
                                tp,
                                fp,
                                fn,
                                tn,
                                .accuracy = rx_divide(tp + tn, tp + fp + fn + tn),
                                .precision = rx_divide(tp, tp + fp),
                                .recall = rx_divide(tp, tp + fn),
                                .f1 = rx_divide(2 * tp, 2 * tp + fp + fn)};
    return rx_copy(arena, &point, 1, sizeof point);
}

typedef struct {
    rx_arena *arena;
    const rx_study *study;
    rx_scored_model *models;
    rx_evaluation *evaluations;
} evaluation_job;

static void evaluate_model(void *context, size_t model, size_t worker) {
    (void)worker;
    const evaluation_job *all = context;
    rx_evaluate(all->arena, all->study, &all->models[model], &all->evaluations[model]);
}

void rx_measure_models(rx_arena *arena, const rx_study *study, rx_results *results) {
    enum { FEW_ROWS = 200000 }; /* below this, one model cannot keep several threads busy */
    size_t models = results->model_count;
    evaluation_job all = {arena, study, RX_NEW(arena, rx_scored_model, models),
                          RX_NEW(arena, rx_evaluation, models)};
    for (size_t i = 0; i < models; i++)
        all.models[i] = (rx_scored_model){results->models[i].scores, results->models[i].in_sample,
                                          results->models[i].threshold_in_sample};
    if (results->dataset->rows < FEW_ROWS)
        rx_parallel_for(models, evaluate_model, &all);
    else
        for (size_t i = 0; i < models; i++)
            evaluate_model(&all, i, 0);
    size_t comparator = rx_comparator_of(results);
    results->comparisons =
        rx_compare_with(arena, study, all.models, all.evaluations, models, comparator);
    if (comparator != RX_NONE && !rx_is_baseline(results, comparator))
        results->baseline_tests = rx_compare_with(arena, study, all.models, all.evaluations, models,
                                                  rx_baseline_of(results));
    results->caveats =
        rx_study_caveats(arena, study, all.evaluations, models, &results->caveat_count);
    for (size_t i = 0; i < models; i++) {
        results->models[i].evaluation = all.evaluations[i];
        results->models[i].at_default = at_default_threshold(arena, study, &results->models[i]);
    }
    results->trivial = rx_measure_trivial_rules(arena, study, all.models, all.evaluations, models);
    /* Without held-out rows, given scores are still tested against the baseline. But the baseline
     * has learned from these rows, so it gets no intervals of its own. */
    rx_evaluation *baseline = &results->models[rx_baseline_of(results)].evaluation;
    if (results->experiment->validation.method == RX_VALIDATE_NONE)
        for (size_t i = 0; i < baseline->measure_count; i++)
            baseline->measures[i].low = baseline->measures[i].high = NAN;
}
