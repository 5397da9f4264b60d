/* Evaluates one model: lists its measures, has each family of metrics fill them in, and averages
 * over folds and repeats. */
#include "metrics/evaluate/evaluator.h"

#include <string.h>

static void find_repeats(rx_evaluator *self) {
    const rx_study *study = self->study;
    self->repeat_starts = RX_NEW(self->scratch, size_t, study->fold_count + 1);
    for (size_t fold = 0; fold < study->fold_count; fold++)
        if (fold == 0 || study->folds[fold].repeat != study->folds[fold - 1].repeat)
            self->repeat_starts[self->repeats++] = fold;
    self->repeat_starts[self->repeats] = study->fold_count;
}

/* To a constant model all rows of a class are alike, so one weighted row stands for them. */
static const rx_held_out *one_row_for_each_class(rx_arena *arena, const rx_study *study) {
    size_t classes = study->outcome->classes;
    rx_held_out *folds = rx_copy(arena, study->folds, study->fold_count, sizeof *folds);
    for (rx_held_out *fold = folds; fold < folds + study->fold_count; fold++) {
        double *totals = rx_class_totals(arena, &fold->truth, classes);
        rx_label *labels = RX_NEW(arena, rx_label, classes);
        size_t present = 0;
        for (size_t k = 0; k < classes; k++)
            if (totals[k] > 0) {
                labels[present] = (rx_label)k;
                totals[present++] = totals[k];
            }
        fold->truth = (rx_truth){.rows = present, .labels = labels, .weights = totals};
    }
    return folds;
}

static void lay_out_measures(rx_evaluator *self) {
    rx_evaluation *evaluation = self->evaluation;
    const rx_outcome *outcome = self->study->outcome;
    for (size_t i = 0; i < rx_metric_count(); i++) {
        const rx_metric *metric = rx_metric_at(i);
        if (!rx_metric_applies(metric, outcome) ||
            (self->study->is_measured && !self->study->is_measured(metric)))
            continue;
        for (size_t k = 0; k < rx_measures_per_metric(metric, outcome); k++)
            *RX_PUSH(self->arena, evaluation->measures, evaluation->measure_count) =
                (rx_measure){metric, k ? k - 1 : RX_NONE, .low = NAN, .high = NAN};
    }
    size_t values = evaluation->measure_count * self->scored.fold_count;
    self->by_fold = RX_NEW(self->arena, double, values);
    for (size_t i = 0; i < values; i++)
        self->by_fold[i] = NAN;
    size_t estimates = evaluation->measure_count * self->repeats;
    self->by_repeat = RX_NEW(self->scratch, rx_estimate, estimates);
    for (size_t i = 0; i < estimates; i++)
        self->by_repeat[i] = rx_point_estimate(NAN);
}

static void average_measure(const rx_evaluator *self, size_t index) {
    rx_measure *measure = &self->evaluation->measures[index];
    rx_mean value = {0}, low = {0}, high = {0};
    for (size_t repeat = 0; repeat < self->repeats; repeat++) {
        rx_estimate own = rx_repeat_estimates(self, index)[repeat];
        rx_mean_add(&value, own.value, 1);
        rx_mean_add(&low, own.low, 1);
        rx_mean_add(&high, own.high, 1);
    }
    measure->value = rx_mean_value(value);
    if (isfinite(measure->value)) {
        measure->low = rx_mean_value(low);
        measure->high = rx_mean_value(high);
    }
    measure->by_fold = rx_fold_values(self, index);
    rx_summary folds = rx_summarise(measure->by_fold, self->scored.fold_count);
    measure->fold_mean = folds.mean;
    measure->fold_sd = folds.sd;
    measure->folds = folds.count;
}

void rx_evaluate(rx_arena *arena, const rx_study *study, const rx_scored_model *model,
                 rx_evaluation *evaluation) {
    *evaluation = (rx_evaluation){.auc_error = {NAN, NAN, NAN}};
    const rx_outcome *outcome = study->outcome;
    rx_evaluator self = {.arena = arena,
                         .scratch = rx_arena_new(arena),
                         .study = study,
                         .scored = {outcome, study->folds, model->scores, study->fold_count},
                         .with_intervals = (study->whole_weights || study->sampling_weights) &&
                                           (!model->in_sample || model->threshold_in_sample),
                         .evaluation = evaluation};
    find_repeats(&self);
    if (outcome->kind != RX_REGRESSION && model->scores->constant && !outcome->has_costs &&
        !study->group_count)
        self.scored.folds = one_row_for_each_class(self.scratch, study);
    lay_out_measures(&self);

    if (rx_study_wants(study,
                       outcome->kind == RX_REGRESSION ? RX_FROM_RESIDUALS : RX_FROM_CLASS_LOSS))
        rx_evaluate_losses(&self);
    if (outcome->kind != RX_REGRESSION) {
        self.deciles = RX_NEW(self.scratch, const double *,
                              (study->fold_count + self.repeats) * rx_score_columns(outcome));
        rx_evaluator counter = self; /* the other families need its confusion matrix */
        counter.with_intervals &= rx_study_wants(study, RX_FROM_COUNTS);
        rx_evaluate_counts(&counter);
        if (rx_study_wants(study, RX_FROM_RANKING))
            rx_evaluate_ranking(&self);
        if (model->scores->probability && rx_study_wants(study, RX_FROM_CALIBRATION))
            rx_evaluate_calibration(&self);
        if (outcome->kind == RX_TWO_CLASSES && !study->skipped_families && !study->is_measured)
            rx_evaluate_thresholds(&self);
    }
    for (size_t i = 0; i < evaluation->measure_count; i++) {
        average_measure(&self, i);
        if (rx_is_in_sample(model, evaluation->measures[i].metric))
            evaluation->measures[i].low = evaluation->measures[i].high = NAN;
    }
    rx_arena_free(self.scratch);
}

const rx_measure *rx_measure_of(const rx_evaluation *evaluation, const char *metric) {
    static const rx_measure none = {NULL, RX_NONE, NAN, NAN, NAN, NAN, NAN, 0, NULL};
    for (size_t i = 0; i < evaluation->measure_count; i++) {
        const rx_measure *measure = &evaluation->measures[i];
        if (measure->class_index == RX_NONE && strcmp(measure->metric->name, metric) == 0)
            return measure;
    }
    return &none;
}
