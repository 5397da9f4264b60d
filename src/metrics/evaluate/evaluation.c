#include "metrics/evaluate/evaluator.h"

#include <string.h>

size_t *rx_repeat_starts(rx_arena *arena, const rx_study *study, size_t *repeats) {
    size_t *starts = RX_NEW(arena, size_t, study->fold_count + 1);
    *repeats = 0;
    for (size_t fold = 0; fold < study->fold_count; fold++)
        if (fold == 0 || study->folds[fold].repeat != study->folds[fold - 1].repeat)
            starts[(*repeats)++] = fold;
    starts[*repeats] = study->fold_count;
    return starts;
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

static rx_measure undefined_measure(const rx_metric *metric, size_t class_index) {
    return (rx_measure){metric, class_index, NAN, NAN, NAN, NAN, NAN, 0, NULL};
}

static void lay_out_measures(rx_sheet *sheet) {
    rx_evaluation *evaluation = sheet->evaluation;
    size_t *first = RX_NEW(sheet->scratch, size_t, rx_metric_count());
    for (size_t i = 0; i < rx_metric_count(); i++) {
        const rx_metric *metric = rx_metric_at(i);
        first[i] = evaluation->measure_count;
        for (size_t slot = 0; slot < rx_slot_count(metric, sheet->study->outcome); slot++)
            *RX_PUSH(sheet->arena, evaluation->measures, evaluation->measure_count) =
                undefined_measure(metric, rx_class_of_slot(slot));
    }
    sheet->first_measure = first;
    size_t values = evaluation->measure_count * sheet->answers.fold_count;
    sheet->by_fold = RX_NEW(sheet->arena, double, values);
    for (size_t i = 0; i < values; i++)
        sheet->by_fold[i] = NAN;
    size_t estimates = evaluation->measure_count * sheet->repeats;
    sheet->by_repeat = RX_NEW(sheet->scratch, rx_estimate, estimates);
    for (size_t i = 0; i < estimates; i++)
        sheet->by_repeat[i] = rx_point_estimate(NAN);
}

static void average_measure(const rx_sheet *sheet, size_t index) {
    rx_measure *measure = &sheet->evaluation->measures[index];
    rx_mean value = {0}, low = {0}, high = {0};
    for (size_t repeat = 0; repeat < sheet->repeats; repeat++) {
        rx_estimate own = sheet->by_repeat[index * sheet->repeats + repeat];
        rx_mean_add(&value, own.value, 1);
        rx_mean_add(&low, own.low, 1);
        rx_mean_add(&high, own.high, 1);
    }
    measure->value = rx_mean_value(value);
    if (isfinite(measure->value)) {
        measure->low = rx_mean_value(low);
        measure->high = rx_mean_value(high);
    }
    measure->by_fold = sheet->by_fold + index * sheet->answers.fold_count;
    rx_summary folds = rx_summarise(measure->by_fold, sheet->answers.fold_count);
    measure->fold_mean = folds.mean;
    measure->fold_sd = folds.sd;
    measure->folds = folds.count;
}

void rx_evaluate(rx_arena *arena, const rx_study *study, const rx_scored_model *entrant,
                 rx_evaluation *evaluation) {
    *evaluation = (rx_evaluation){.auc_spread = {NAN, NAN, NAN}};
    const rx_outcome *outcome = study->outcome;
    rx_sheet sheet = {.arena = arena,
                      .scratch = rx_arena_new(arena),
                      .study = study,
                      .answers = {outcome, study->folds, entrant->scores, study->fold_count},
                      .with_intervals = study->whole_weights && !entrant->in_sample,
                      .evaluation = evaluation};
    sheet.repeat_starts = rx_repeat_starts(sheet.scratch, study, &sheet.repeats);
    if (outcome->classes && entrant->scores->constant && !study->group_count)
        sheet.answers.folds = one_row_for_each_class(sheet.scratch, study);
    lay_out_measures(&sheet);

    rx_evaluate_losses(&sheet);
    if (outcome->classes) {
        sheet.deciles =
            RX_NEW(sheet.scratch, const double *, study->fold_count *rx_run_count(outcome));
        rx_evaluate_counts(&sheet);
        rx_evaluate_ranking(&sheet);
        if (entrant->scores->probability)
            rx_evaluate_calibration(&sheet);
        if (outcome->classes == 2)
            rx_evaluate_thresholds(&sheet);
    }
    for (size_t i = 0; i < evaluation->measure_count; i++)
        average_measure(&sheet, i);
    rx_arena_free(sheet.scratch);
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
