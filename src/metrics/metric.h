/* The table of metrics. A row says how a metric is computed, which values it can take, and which
 * interval and paired test it gets. The rows are in measures/table.c. */
#ifndef RX_METRICS_METRIC_H
#define RX_METRICS_METRIC_H

#include "model/scores.h"

typedef enum {
    RX_FROM_COUNTS,      /* of the confusion matrix */
    RX_FROM_RANKING,     /* the order of the raw scores */
    RX_FROM_CLASS_LOSS,  /* the mean of a classifier's loss on each row */
    RX_FROM_CALIBRATION, /* how probabilities agree with the outcomes */
    RX_FROM_RESIDUALS    /* the mean of a regression's loss on each row */
} rx_metric_family;

/* A metric such as `prevalence` or `calibration_slope` cannot rank models. */
typedef enum { RX_NO_DIRECTION, RX_HIGHER_IS_BETTER, RX_LOWER_IS_BETTER } rx_direction;

/* The metrics that code refers to directly. Those of the ranking come first and index arrays. */
typedef enum {
    RX_OTHER_STATISTIC,
    RX_ROC_AUC,
    RX_AVERAGE_PRECISION,
    RX_KS,
    RX_ROC_AUC_OVO,
    RX_LOG_LOSS,
    RX_CALIBRATION_SLOPE,
    RX_CALIBRATION_INTERCEPT,
    RX_OBSERVED_EXPECTED,
    RX_RMSE,
    RX_MAE
} rx_statistic;

/* docs/uncertainty.md describes these methods, and what groups and repeats change in them. */
typedef enum {
    RX_NO_INTERVAL,
    RX_WILSON_INTERVAL, /* for a proportion of rows */
    RX_BOOTSTRAP_INTERVAL,
    RX_DELONG_INTERVAL,
    RX_JACKKNIFE_INTERVAL,
    RX_SKEWED_T_INTERVAL,
    RX_WALD_INTERVAL,
    RX_DELTA_INTERVAL
} rx_interval_method;

typedef enum {
    RX_NO_TEST,
    RX_MCNEMAR_TEST,
    RX_BOOTSTRAP_TEST,
    RX_DELONG_TEST,
    RX_JACKKNIFE_TEST,
    RX_T_TEST,
    RX_CORRECTED_T_TEST
} rx_test_method;

/* How a metric follows from its mean loss: as it is, as RMSE does, or as R² does. */
typedef enum { RX_MEAN_LOSS, RX_ROOT_MEAN_LOSS, RX_SHARE_EXPLAINED } rx_loss_scale;

/* The weighted counts of one class against the rest. */
typedef struct {
    double tp, fp, fn, tn;
} rx_counts;

/* What the metrics need of a confusion matrix. */
typedef struct {
    size_t classes;
    rx_counts *of_class;
    double total;
} rx_confusion;

/* A fraction, which is undefined where `bottom` is 0. */
typedef struct {
    double top, bottom;
} rx_ratio;

typedef struct rx_row_block rx_row_block;
typedef struct rx_calibration_data rx_calibration_data;

typedef struct rx_metric {
    const char *name;  /* "roc_auc" */
    const char *label; /* for people, within a sentence: "AUC", "log loss" */
    rx_metric_family family;
    rx_direction direction;
    double least, most; /* its range, for one class against the rest */
    rx_statistic statistic;
    rx_interval_method interval;
    rx_test_method test;
    bool always_tested; /* comparisons.csv has it even if `rank_by` names another metric */
    bool needs_probabilities;
    bool needs_costs;
    bool needs_two_classes;
    bool needs_many_classes; /* and then has no row for each class */
    bool pools_folds;        /* of the ranking: all folds are ranked together, not one by one */

    /* The formula. With many classes the overall value is the plain mean of the classes' values,
     * unless one of the fields that end in `overall` says otherwise. */
    bool weighted_overall; /* of counts: each class is weighted by its rows */
    bool summed_overall;   /* of a loss: the classes' losses are added up */
    rx_loss_scale scale;
    unsigned part, rest; /* of counts without `of_counts`: sets of cells, see rx_class_ratio() */
    rx_ratio (*of_counts)(const rx_counts *counts, double beta);
    rx_ratio (*of_counts_overall)(const rx_confusion *confusion);
    void (*of_rows)(rx_row_block rows, double *losses);
    void (*of_rows_overall)(rx_row_block rows, double *losses);
    double (*of_calibration)(rx_calibration_data *data);
} rx_metric;

/* Whether the metric judges the predicted classes, and not the scores behind them. */
static inline bool rx_metric_needs_threshold(const rx_metric *metric) {
    return metric->family != RX_FROM_RANKING && metric->family != RX_FROM_CLASS_LOSS &&
           metric->family != RX_FROM_CALIBRATION && metric->family != RX_FROM_RESIDUALS;
}

/* In the order of summary.csv's columns; NULL past the last. */
const rx_metric *rx_metric_at(size_t index);
/* By its name, or by another one such as "sensitivity"; NULL if there is none. */
const rx_metric *rx_metric_find(const char *name);
/* The names of all metrics and then their other names; NULL past the last. */
const char *rx_metric_name_at(size_t index);
const rx_metric *rx_metric_of(rx_statistic statistic);
size_t rx_metric_index(const rx_metric *metric);
size_t rx_metric_count(void);
/* Whether the metric is reported for this kind of outcome. */
bool rx_metric_applies(const rx_metric *metric, const rx_outcome *outcome);
/* Whether `a` is strictly better than `b`. NaN is worse than any number. */
bool rx_metric_better(const rx_metric *metric, double a, double b);

/* One metric of one set of scores, at no more cost than it needs; NaN where it is undefined. */
double rx_metric_value(rx_arena *scratch, const rx_metric *metric, const rx_outcome *outcome,
                       const rx_truth *truth, const rx_scores *scores, double beta);

/* The AUC of any numbers for the class `positive` against the rest; NaN scores are passed over. */
double rx_auc(rx_arena *scratch, const rx_truth *truth, size_t positive, const double *scores);

#endif
