/* Everything that is measured on one model's held-out rows; NaN stands for an empty cell. Each
 * subfolder uses only those before it: measures/ computes values, uncertainty/ holds the methods
 * for intervals, evaluate/ applies both to one model, and compare/ tests pairs of models. */
#ifndef RX_METRICS_EVALUATION_H
#define RX_METRICS_EVALUATION_H

#include "metrics/measures/gains.h"
#include "metrics/uncertainty/uncertainty.h"

/* What all models of an experiment share. */
typedef struct {
    const rx_outcome *outcome;
    const rx_held_out *folds;
    size_t fold_count, repeats;
    size_t group_count;                   /* 0: rows are independent */
    bool whole_weights, sampling_weights; /* as in rx_dataset */
    bool rows_are_groups;   /* no groups were given, and sampling weights make each row one */
    bool classic_intervals; /* the textbook methods, without corrections for small samples */
    double confidence, beta;
    uint64_t seed;
    const rx_metric *rank_by;  /* gets an interval and tests too, where any method holds */
    unsigned skipped_families; /* bit 1 << family: saves simulations the work on those metrics */
    /* If not NULL, only these metrics are measured, and there is no table of thresholds. With
     * classes they must include the AUC. */
    bool (*is_measured)(const rx_metric *metric);
} rx_study;

static inline bool rx_study_wants(const rx_study *study, rx_metric_family family) {
    return !(study->skipped_families >> family & 1);
}

typedef struct {
    const rx_scores *scores; /* one for each fold */
    bool in_sample;          /* scored on rows it learned from, so it gets no interval or test */
    /* It learned only its threshold from them, which overrides `in_sample`. */
    bool threshold_in_sample;
} rx_scored_model;

/* Whether the model learned from these rows something that the metric depends on. */
static inline bool rx_is_in_sample(const rx_scored_model *model, const rx_metric *metric) {
    return model->threshold_in_sample ? rx_metric_needs_threshold(metric) : model->in_sample;
}

/* One metric of one class, or of the whole outcome: a row of metrics.csv. */
typedef struct {
    const rx_metric *metric;
    size_t class_index; /* RX_NONE: the overall value */
    double value, low, high, fold_mean, fold_sd;
    size_t folds;          /* in which it is defined */
    const double *by_fold; /* fold_count values */
} rx_measure;

/* The rates when the rows at or above `score` are called positive. */
typedef struct {
    double score, fpr, tpr, precision;
} rx_curve_point;

typedef struct {
    size_t class_index; /* RX_NONE with two classes */
    size_t fold;        /* RX_NONE: all folds pooled, since none has both classes */
    /* From the highest score down, at most 1,000. The first is at +inf and has no precision. */
    const rx_curve_point *points;
    size_t count;
} rx_curve;

/* A line to draw; `low` and `high` bound a band around it, or are NaN. */
typedef struct {
    double x, y, low, high;
} rx_band_point;

typedef struct {
    const rx_band_point *points;
    size_t count;
} rx_band;

typedef struct {
    double threshold, accuracy, precision, recall, specificity, f1, net_benefit, cost;
    double tp, fn, fp, tn;
} rx_threshold_row;

typedef struct {
    size_t class_index; /* RX_NONE with two classes */
    size_t bin;         /* from 1 */
    double rows, predicted, observed, observed_low, observed_high;
} rx_calibration_bin;

/* The probabilities at which the calibration curve is read: 0.01, 0.02 and so on to 1, after ten
 * steps in each of the three decades below, which only the figure of a rare class shows. */
enum { RX_RARE_STEPS = 30, RX_RISK_STEPS = RX_RARE_STEPS + 100 };

static inline double rx_risk_step(size_t step) {
    return step < RX_RARE_STEPS ? pow(10, (double)step / 10 - 5)
                                : (double)(step - RX_RARE_STEPS + 1) / 100;
}

typedef struct {
    rx_measure *measures; /* metric by metric, the overall value first */
    size_t measure_count;
    double *confusion; /* [actual * classes + predicted], averaged over repeats */
    rx_curve *curves;
    size_t curve_count;
    /* The folds' curves (and the classes') averaged vertically: tpr over fpr, and precision over
     * recall. A single curve keeps its own corners. */
    rx_band mean_roc, mean_pr;
    /* With two classes, RX_GAIN_STEPS sums over the folds of an average repeat; else NULL. */
    rx_gain *gains;
    rx_threshold_row *thresholds;
    size_t threshold_count;
    /* The same at up to 300 rising thresholds from -inf to inf, placed where the scores are, for a
     * reader to step through. A constant model has none. */
    rx_threshold_row *stops;
    size_t stop_count;
    rx_calibration_bin *bins;
    size_t bin_count;
    /* With two classes, averaged over repeats: the observed share at the steps that every repeat's
     * curve reaches, and the share of the rows between each step and the one before. */
    rx_band calibration_curve;
    double risk_shares[RX_RISK_STEPS];
    bool
        simpler_calibration; /* some repeat's curve has fewer knots than usual, or does not exist */
    bool ranking_pooled;     /* no fold has both classes */
    rx_sampling_error auc_error; /* of the first repeat's AUC */
} rx_evaluation;

void rx_evaluate(rx_arena *arena, const rx_study *study, const rx_scored_model *model,
                 rx_evaluation *evaluation);

/* The overall measure of the metric with this name; one of all NaN if there is none. */
const rx_measure *rx_measure_of(const rx_evaluation *evaluation, const char *metric);

/* The held-out rows of one class, in an average repeat. */
static inline double rx_held_out_rows_of(const rx_evaluation *evaluation, size_t classes,
                                         size_t actual) {
    double rows = 0;
    for (size_t predicted = 0; predicted < classes; predicted++)
        rows += evaluation->confusion[actual * classes + predicted];
    return rows;
}

/* With two classes, the mean probability of the held-out rows; NaN without probabilities. */
static inline double rx_mean_probability(const rx_evaluation *evaluation) {
    rx_mean mean = {0};
    for (size_t i = 0; i < evaluation->bin_count; i++)
        rx_mean_add(&mean, evaluation->bins[i].predicted, evaluation->bins[i].rows);
    return rx_mean_value(mean);
}

/* Sentences for the page on where this study's intervals and tests are known to miss their level,
 * or why there are none. */
const char **rx_study_caveats(rx_arena *arena, const rx_study *study,
                              const rx_evaluation *evaluations, size_t models, size_t *count);
/* Describes a sample that is too small for the tests to keep their level, as in "12 held-out
 * groups"; NULL if it is large enough. Any model's evaluation will do. */
const char *rx_small_sample_phrase(rx_arena *arena, const rx_study *study,
                                   const rx_evaluation *evaluation);

#endif
