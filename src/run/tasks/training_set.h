/* One model of the experiment with the rows that it may learn from, and the problem that this
 * makes for its type. */
#ifndef RX_RUN_TASKS_TRAINING_SET_H
#define RX_RUN_TASKS_TRAINING_SET_H

#include "run/split/folds.h"

typedef struct {
    const rx_experiment *experiment;
    const rx_dataset *dataset;
    const rx_model_spec *spec;
    rx_rows rows;
    uint64_t random_key;    /* of these rows; the same for every model */
    bool keep_inner_scores; /* for other models, even if this one needs none */
} rx_training_set;

/* The problem points to `set`, which must outlast it. */
rx_problem rx_problem_of(const rx_training_set *set);

/* The model's `tune.folds` folds of the rows, or as many as they allow. */
rx_folds rx_inner_folds_of(rx_arena *arena, const rx_training_set *set);

/* A model's default decision threshold; NaN unless there are two classes. */
double rx_default_threshold(const rx_model_spec *spec, const rx_outcome *outcome);

/* A predictor without calibration, at the default threshold or the model's fixed one. */
rx_predictor rx_plain_predictor(rx_arena *arena, const rx_training_set *set, const void *state);

/* Each class's rows, weighted; NULL in a regression. */
double *rx_class_rows(rx_arena *arena, const rx_truth *truth, size_t classes);

#endif
