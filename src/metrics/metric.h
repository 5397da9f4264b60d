/* The table of metrics. */
#ifndef RX_METRICS_METRIC_H
#define RX_METRICS_METRIC_H

#include "model/scores.h"

typedef enum {
    RX_FROM_COUNTS,
    RX_FROM_RANKING,
    RX_FROM_SCORES,
    RX_FROM_RESIDUALS
} rx_metric_family;
/* A metric such as `prevalence` or `calibration_slope` cannot rank models. */
typedef enum { RX_NO_DIRECTION, RX_HIGHER_IS_BETTER, RX_LOWER_IS_BETTER } rx_direction;

/* Which number a metric is, where it does not come from counts. */
typedef enum {
    RX_COUNTED,
    RX_ROC_AUC,
    RX_AVERAGE_PRECISION,
    RX_KS,
    RX_ROC_AUC_OVO,
    RX_LOG_LOSS,
    RX_BRIER,
    RX_HINGE_LOSS,
    RX_RMSE,
    RX_MAE,
    RX_R2,
    RX_CALIBRATION_ERROR,
    RX_CALIBRATION_KL,
    RX_CALIBRATION_SLOPE,
    RX_CALIBRATION_INTERCEPT
} rx_statistic;

/* One class against the rest. */
typedef struct {
    double tp, fp, fn, tn;
} rx_counts;

/* What the metrics need of a confusion matrix. */
typedef struct {
    size_t classes;
    rx_counts *of_class;
    double total;
} rx_confusion;

/* Undefined where `bottom` is 0. */
typedef struct {
    double top, bottom;
} rx_ratio;

typedef struct rx_metric {
    const char *name;  /* "roc_auc" */
    const char *label; /* for people, within a sentence: "AUC", "log loss" */
    rx_metric_family family;
    rx_direction direction;
    bool needs_probabilities;
    bool needs_many_classes; /* and then has no row for each class */
    bool is_proportion;      /* its ratio counts rows among rows */
    bool by_support;         /* the mean over classes weighs each by its rows */
    rx_statistic statistic;
    rx_ratio (*of_counts)(const rx_counts *counts, double beta);
    rx_ratio (*of_confusion)(const rx_confusion *confusion); /* NULL: the mean over classes */
} rx_metric;

/* In the order of summary.csv's columns; NULL past the last. */
const rx_metric *rx_metric_at(size_t index);
const rx_metric *rx_metric_find(const char *name);
const rx_metric *rx_metric_of(rx_statistic statistic);
size_t rx_metric_index(const rx_metric *metric);
size_t rx_metric_count(void);
/* Whether the tables of such an outcome have it. */
bool rx_metric_applies(const rx_metric *metric, const rx_outcome *outcome);
/* Strictly; NaN is worse than any number. */
bool rx_metric_better(const rx_metric *metric, double a, double b);

/* One metric of one set of scores, at no more cost than it needs; NaN where it is undefined. */
double rx_metric_value(rx_arena *scratch, const rx_metric *metric, const rx_outcome *outcome,
                       const rx_truth *truth, const rx_scores *scores, double beta);

/* The AUC of any numbers for the class `positive` against the rest; NaN scores are passed over. */
double rx_auc(rx_arena *scratch, const rx_truth *truth, size_t positive, const double *scores);

#endif
