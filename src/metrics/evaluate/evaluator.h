/* An evaluation under way. Each family of metrics writes its folds' values and its repeats'
 * estimates here, from any thread, and rx_evaluate() averages them. */
#ifndef RX_METRICS_EVALUATE_EVALUATOR_H
#define RX_METRICS_EVALUATE_EVALUATOR_H

#include "metrics/measures/sorted_scores.h"

typedef struct {
    rx_arena *arena;   /* of the evaluation */
    rx_arena *scratch; /* until it is finished */
    const rx_study *study;
    rx_fold_scores answers;
    const size_t *repeat_starts; /* repeats + 1 indices of folds */
    size_t repeats;
    bool with_intervals;
    rx_evaluation *evaluation;

    const size_t *first_measure; /* by metric */
    double *by_fold;             /* [measure][fold] */
    rx_estimate *by_repeat;      /* [measure][repeat] */
    /* [fold][run]: of the probabilities, where sorting for the ranking gave them; else NULL. */
    const double **deciles;
} rx_sheet;

/* The first fold of each repeat, and then the number of folds. */
size_t *rx_repeat_starts(rx_arena *arena, const rx_study *study, size_t *repeats);

static inline rx_fold_scores rx_sheet_repeat(const rx_sheet *sheet, size_t repeat) {
    const size_t *start = &sheet->repeat_starts[repeat];
    return rx_some_folds(&sheet->answers, start[0], start[1] - start[0]);
}

/* A metric has a measure in slot 0 for the empty class, and may have one for each class after it.
 */
static inline size_t rx_slot_count(const rx_metric *metric, const rx_outcome *outcome) {
    if (!rx_metric_applies(metric, outcome))
        return 0;
    return outcome->classes > 2 && !metric->needs_many_classes ? outcome->classes + 1 : 1;
}

static inline size_t rx_class_of_slot(size_t slot) {
    return slot ? slot - 1 : RX_NONE;
}

static inline size_t rx_slot_of_run(const rx_outcome *outcome, size_t run) {
    return outcome->classes > 2 ? run + 1 : 0;
}

static inline size_t rx_measure_index(const rx_sheet *sheet, const rx_metric *metric, size_t slot) {
    return sheet->first_measure[rx_metric_index(metric)] + slot;
}

static inline double *rx_fold_values(const rx_sheet *sheet, const rx_metric *metric, size_t slot) {
    return sheet->by_fold + rx_measure_index(sheet, metric, slot) * sheet->answers.fold_count;
}

static inline rx_estimate *rx_repeat_estimates(const rx_sheet *sheet, const rx_metric *metric,
                                               size_t slot) {
    return sheet->by_repeat + rx_measure_index(sheet, metric, slot) * sheet->repeats;
}

void rx_evaluate_counts(rx_sheet *sheet);
void rx_evaluate_ranking(rx_sheet *sheet);
void rx_evaluate_losses(rx_sheet *sheet);
void rx_evaluate_calibration(rx_sheet *sheet);
void rx_evaluate_thresholds(rx_sheet *sheet);

#endif
