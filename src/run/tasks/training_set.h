/* One model on one set of training rows: preprocessing, resampling, class weights and the fit. */
#ifndef RX_RUN_TASKS_TRAINING_SET_H
#define RX_RUN_TASKS_TRAINING_SET_H

#include "run/results.h"

typedef struct {
    const rx_experiment *experiment;
    const rx_dataset *dataset;
    const rx_model_spec *spec;
    rx_rows rows;
    uint64_t random_key; /* of these rows; the same for every model */
} rx_training_set;

static inline bool rx_is_penalised(rx_penalty penalty) {
    return penalty.l2 > 0 || penalty.l1 > 0;
}

/* Learns the transform from the lesson's rows alone. It lives in `arena`, the rest in `scratch`. */
rx_status rx_pose_problem(rx_arena *arena, rx_arena *scratch, const rx_training_set *lesson,
                          bool penalised, rx_linear_problem *problem, rx_error *error);

/* Where a model's scores are cut unless it says otherwise; NaN unless there are two classes. */
double rx_default_threshold(const rx_model_spec *spec, const rx_outcome *outcome);

/* A predictor without calibration, at the default threshold or the model's fixed one. `transform`
 * and `fit` are NULL for a model that reads its scores from columns. */
rx_predictor rx_plain_predictor(rx_arena *arena, const rx_training_set *lesson,
                                const rx_transform *transform, const rx_linear_fit *fit);

/* Each class's rows, weighted; NULL in a regression. */
double *rx_class_rows(rx_arena *arena, const rx_truth *truth, size_t classes);

#endif
