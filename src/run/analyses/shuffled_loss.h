/* How much worse a model's held-out metric gets when one column is shuffled, and the sampling error
 * of that. Each fold gives sums, which add up over the folds of a repeat. */
#ifndef RX_RUN_ANALYSES_SHUFFLED_LOSS_H
#define RX_RUN_ANALYSES_SHUFFLED_LOSS_H

#include "metrics/uncertainty/uncertainty.h"
#include "model/predictor.h"

/* A unit is a group or else a row. Its influence on the worsening w is (u - w v) / weight. Every
 * member is a double, so that a step can return these as its numbers. */
typedef struct {
    double column; /* its place in the dataset */
    double weight, loss, shuffled_loss;
    double units, uu, uv, vv;
} rx_shuffle_sums;

/* The log loss, or the AUC without probabilities, or the RMSE. */
const rx_metric *rx_shuffle_metric(const rx_outcome *outcome, const rx_scores *scores);

typedef struct {
    const rx_predictor *predictor;
    const rx_dataset *dataset;
    rx_rows rows; /* two or more, for all of which the model has an answer */
    const rx_column *const *columns;
    size_t column_count, most_shuffles;
    uint64_t random_key;
} rx_shuffle_task;

/* Fills the sums of each column. Their weight is 0 where the rows do not define the metric. */
rx_status rx_shuffle_columns(rx_arena *arena, const rx_shuffle_task *task, rx_shuffle_sums *sums,
                             rx_error *error);

void rx_shuffle_sums_add(rx_shuffle_sums *total, const rx_shuffle_sums *fold);
/* The worsening, which is positive where shuffling does harm. */
double rx_worsening(const rx_metric *metric, const rx_shuffle_sums *sums);
rx_sampling_error rx_worsening_error(const rx_metric *metric, const rx_shuffle_sums *sums);

#endif
