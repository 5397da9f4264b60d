/* The state of rx_evaluate(). Each family of metrics has a file here that writes its measures'
 * values in each fold and their estimates in each repeat, from any thread. evaluation.c calls them
 * in turn and averages what they wrote. */
#ifndef RX_METRICS_EVALUATE_EVALUATOR_H
#define RX_METRICS_EVALUATE_EVALUATOR_H

#include "base/parallel.h"
#include "metrics/evaluation.h"

typedef struct {
    rx_arena *arena;   /* holds the evaluation */
    rx_arena *scratch; /* is freed when the evaluation is finished */
    const rx_study *study;
    rx_fold_scores scored;
    size_t *repeat_starts; /* the first fold of each repeat, and then the number of folds */
    size_t repeats;
    bool with_intervals;
    rx_evaluation *evaluation;
    double *by_fold;        /* [measure][fold] */
    rx_estimate *by_repeat; /* [measure][repeat] */
    const double **deciles; /* see rx_known_deciles() */
} rx_evaluator;

static inline rx_fold_scores rx_repeat_scores(const rx_evaluator *self, size_t repeat) {
    const size_t *start = &self->repeat_starts[repeat];
    return rx_some_folds(&self->scored, start[0], start[1] - start[0]);
}

/* The fold's scores, or if it is RX_NONE, the repeat's. */
static inline rx_fold_scores rx_fold_or_repeat(const rx_evaluator *self, size_t fold,
                                               size_t repeat) {
    return fold == RX_NONE ? rx_repeat_scores(self, repeat) : rx_some_folds(&self->scored, fold, 1);
}

/* The deciles of a fold's or a repeat's probabilities, if sorting for the ranking gave them; else
 * the pointer there is NULL. */
static inline const double **rx_known_deciles(const rx_evaluator *self, size_t fold, size_t repeat,
                                              size_t column) {
    size_t set = fold == RX_NONE ? self->scored.fold_count + repeat : fold;
    return &self->deciles[set * rx_score_columns(self->study->outcome) + column];
}

/* A metric has its overall measure and then, with many classes, may have one for each class. */
static inline size_t rx_measures_per_metric(const rx_metric *metric, const rx_outcome *outcome) {
    bool by_class = outcome->kind == RX_MANY_CLASSES && !metric->needs_many_classes;
    return by_class ? 1 + outcome->classes : 1;
}

/* The `class_index` under which the results of a column of scores are reported. */
static inline size_t rx_reported_class(const rx_outcome *outcome, size_t column) {
    return outcome->kind == RX_MANY_CLASSES ? column : RX_NONE;
}

/* `measure` indexes the evaluation's measures. */
static inline double *rx_fold_values(const rx_evaluator *self, size_t measure) {
    return self->by_fold + measure * self->scored.fold_count;
}

static inline rx_estimate *rx_repeat_estimates(const rx_evaluator *self, size_t measure) {
    return self->by_repeat + measure * self->repeats;
}

void rx_evaluate_counts(rx_evaluator *self);
void rx_evaluate_ranking(rx_evaluator *self); /* needs the confusion matrix of the counts */
void rx_evaluate_losses(rx_evaluator *self);
void rx_evaluate_calibration(rx_evaluator *self);
void rx_evaluate_thresholds(rx_evaluator *self);

/* Writes rising thresholds from -inf to inf that part the scores, and returns their number. */
enum { RX_MOST_STOPS = 200 };
size_t rx_place_stops(const rx_evaluator *self, double thresholds[RX_MOST_STOPS + 1]);

/* Sets the curve's points, and nothing else of it. */
void rx_trace_curve(rx_arena *arena, const rx_sorted_scores *order, rx_curve *curve);
/* Sets `mean_roc` and `mean_pr` from the curves. The band around the first is that of a sample with
 * this many independent positives and negatives; NaN gives no band. */
void rx_average_curves(rx_arena *arena, rx_evaluation *evaluation, double positives,
                       double negatives, double critical);

#endif
