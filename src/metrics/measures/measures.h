/* The value of each family of metrics on one model's held-out rows. This folder knows nothing of
 * intervals, tests or repeats. table.c lists the metrics; each section below names its file. */
#ifndef RX_METRICS_MEASURES_MEASURES_H
#define RX_METRICS_MEASURES_MEASURES_H

#include "metrics/measures/moments.h"
#include "metrics/measures/sorted_scores.h"
#include "metrics/metric.h"

/* counts.c: cross-tabulations of the actual class by the predicted one, and their metrics. */

typedef struct {
    rx_label actual, predicted;
    rx_label layer; /* a second model's prediction, or a cluster of groups, or 0 */
    double weight;
} rx_crosstab_cell;

/* Only the cells that hold rows, in the order of `layer`, `actual` and `predicted`. */
typedef struct {
    rx_crosstab_cell *cells;
    size_t count;
    bool by_group;
} rx_crosstab;

/* The layers are the predictions in `second`, another model's scores for the same folds. If that is
 * NULL they are the groups, merged into clusters if there are very many. With a `group_count` of 0
 * as well, there is one layer. */
rx_crosstab rx_cross_tabulate(rx_arena *arena, const rx_fold_scores *scored,
                              const rx_scores *second, size_t group_count);
rx_confusion rx_confusion_new(rx_arena *arena, size_t classes);
/* Counts the first model's predictions, or the second's. */
void rx_confusion_fill(rx_confusion *confusion, const rx_crosstab *table, bool of_second);

/* A metric of one class against the rest. A metric without `of_counts` is the sum of the cells in
 * `part`, as a share of those in `part` and `rest` unless `rest` is empty. */
rx_ratio rx_class_ratio(const rx_metric *metric, const rx_counts *counts, double beta);
/* `class_index` RX_NONE gives the positive class of two, or the overall value of many. */
rx_ratio rx_count_ratio(const rx_metric *metric, const rx_outcome *outcome,
                        const rx_confusion *confusion, size_t class_index, double beta);

static inline double rx_ratio_value(rx_ratio ratio) {
    return rx_divide(ratio.top, ratio.bottom);
}

/* losses.c: metrics that are the mean of a loss over the rows, or a function of that mean. */

/* At most RX_ROW_BLOCK rows of one fold, with one column of scores and the class that it is for. */
struct rx_row_block {
    const rx_truth *truth;
    const rx_scores *scores;
    size_t first, count, column, positive;
};

void rx_log_losses(rx_row_block rows, double *losses);
void rx_multinomial_log_losses(rx_row_block rows, double *losses);
void rx_brier_losses(rx_row_block rows, double *losses);
void rx_hinge_losses(rx_row_block rows, double *losses);
void rx_squared_errors(rx_row_block rows, double *losses);
void rx_absolute_errors(rx_row_block rows, double *losses);

typedef struct {
    const rx_metric *metric;
    size_t class_index; /* RX_NONE: the positive class of two, or the overall loss of many */
    /* For the delta method on R²: `unexplained` times the squared distance of the true value from
     * `centre` is taken off each loss. */
    double centre, unexplained;
} rx_row_loss;

/* The losses of at most RX_ROW_BLOCK rows of the first fold. */
void rx_row_losses(rx_row_loss loss, const rx_fold_scores *scored, size_t first, size_t count,
                   double *losses);
rx_moments rx_loss_moments(rx_arena *scratch, rx_row_loss loss, const rx_fold_scores *scored);
/* The influence on the mean loss of each of the `*count` groups that have rows, times `*count`. The
 * mean of these values has the cluster-robust variance of the mean loss. */
double *rx_group_influences(rx_arena *arena, rx_row_loss loss, const rx_fold_scores *scored,
                            size_t group_count, size_t *count);
/* The metric's value, from the moments of its losses. */
double rx_loss_metric(const rx_metric *metric, const rx_fold_scores *scored, rx_moments losses);

/* The weighted mean and population variance of a regression's true values. */
typedef struct {
    double mean, variance;
} rx_target_moments;

rx_target_moments rx_target_moments_of(const rx_fold_scores *scored);

/* ranking.c and ranking_folds.c: metrics of the order of the scores within one fold. */

enum { RX_RANK_STATISTICS = RX_ROC_AUC_OVO + 1 };

/* A row's influence is how far one copy of it moves a value. For the AUC it is DeLong's placement
 * value, centred and scaled so that the squares sum to his variance. */
typedef struct {
    double value;
    double bias;          /* the estimated small-sample bias of `value` */
    double row_squares;   /* the sum of the rows' squared influences */
    double group_squares; /* the same of whole groups; without groups, of rows */
    double row_fourths;   /* the sum of the fourth powers of the rows' influences */
} rx_rank_value;

/* The groups within one fold, numbered from 0; `count` is 0 without groups. */
typedef struct {
    const uint32_t *of_row;
    size_t count;
    double per_class; /* the harmonic mean over the classes of how many groups hold each */
} rx_fold_groups;

rx_fold_groups rx_fold_groups_of(rx_arena *arena, const rx_truth *truth, size_t classes);
/* The groups' weighted sums of a value for each row. */
double *rx_group_sums(rx_arena *arena, rx_fold_groups groups, const rx_truth *truth,
                      const double *values);

typedef struct {
    rx_arena *arena;
    const rx_outcome *outcome;
    const rx_truth *truth;
    const rx_scores *scores;
    rx_fold_groups groups;
    unsigned statistics;     /* bit 1 << statistic is set for each that is wanted */
    bool squares, influence; /* whether the sums of squares, and each row's influence, are wanted */
    bool sampling_weights;   /* a row is one observation, whatever its weight */
    /* If not NULL, is given the order of each column; with many classes, of those that have rows.
     */
    void (*visit)(void *context, size_t column, const rx_sorted_scores *order);
    void *context;
} rx_ranking_task;

typedef struct {
    rx_rank_value overall[RX_RANK_STATISTICS];
    rx_rank_value (*of_column)[RX_RANK_STATISTICS];
    double *influence[RX_RANK_STATISTICS]; /* of each row on `overall` */
} rx_ranking;

rx_ranking rx_rank(const rx_ranking_task *task);
/* Whether some fold has two classes, so that folds are ranked one by one. */
bool rx_folds_can_rank(const rx_fold_scores *scored);
/* The raw scores of all folds as those of one. Constant scores stay constant: they differ between
 * folds only by what was held out, which would rank every row the wrong way. */
rx_scores rx_pooled_ranking_scores(rx_arena *arena, const rx_fold_scores *scored,
                                   const rx_truth *pooled);

/* calibration_bins.c, calibration_slope.c and calibration_curve.c: how well probabilities agree
 * with the outcomes. */

/* The rows whose values lie above one boundary, and not above the next. */
typedef struct {
    double weight[2]; /* of negatives and of positives */
    double sum;       /* of weight times value */
    double squares;   /* of the weights */
} rx_score_bin;

/* Adds the rows to the boundary_count + 1 bins between rising boundaries. */
void rx_add_to_bins(rx_arena *scratch, rx_series series, const double *boundaries,
                    size_t boundary_count, rx_score_bin *bins);

/* A logistic regression of the outcome on the log-odds; NaN if no maximum exists. */
typedef struct {
    double intercept, slope;
    /* Of the slope, or of the intercept if the slope is held: its variance on independent rows,
     * and its row of the inverse information. */
    double variance, bread[2];
} rx_calibration_line;

typedef struct {
    rx_calibration_line free;
    rx_calibration_line shifted; /* with the slope held at 1 */
} rx_recalibration;

enum { RX_BINS = 10 };

/* The bins, the line and the curve are computed when a formula first needs them, and then shared.
 */
struct rx_calibration_data {
    rx_arena *arena;
    const rx_fold_scores *scored;
    rx_truth truth; /* of all those folds */
    size_t column;
    const double *deciles; /* of the probabilities, if they are known already; else NULL */
    bool has_bins, has_line;
    rx_score_bin bins[RX_BINS];
    rx_recalibration line;
    struct rx_smooth_calibration *curve;
};

/* The rows in RX_BINS bins of equal weight, by their probability. */
const rx_score_bin *rx_decile_bins(rx_calibration_data *data);
/* All the rows as one bin. */
rx_score_bin rx_all_bins(rx_calibration_data *data);
double rx_observed_expected(rx_calibration_data *data);
double rx_calibration_error(rx_calibration_data *data);
double rx_calibration_kl(rx_calibration_data *data);
double rx_integrated_calibration_index(rx_calibration_data *data);
double rx_calibration_slope(rx_calibration_data *data);
double rx_calibration_intercept(rx_calibration_data *data);

#endif
