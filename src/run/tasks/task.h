/* The unit of work: one model in one fold, or its final fit. A task's result depends on nothing
 * that another task does, so threads, shards and resuming cannot change it. */
#ifndef RX_RUN_TASKS_TASK_H
#define RX_RUN_TASKS_TASK_H

#include "run/split/folds.h"

/* An experiment with its data and folds, ready to run. */
typedef struct {
    rx_experiment *experiment;
    const rx_dataset *dataset;
    rx_folds folds;
    rx_findings findings; /* about the data */
    double seconds;       /* that it took to get here */
} rx_plan;

typedef struct {
    size_t model;
    size_t fold; /* RX_NONE: none */
    bool final;  /* also with a fold, where that trains on all rows */
} rx_task;

typedef struct {
    rx_training training;
    rx_findings findings;

    /* With a fold. The first fold alone has a loss curve. */
    rx_scores scores;
    rx_loss_point *loss_curve;
    size_t loss_curve_length;

    /* Of a final fit. */
    const rx_predictor *predictor;
    const char *saved;
    rx_inference inference;
} rx_task_result;

rx_status rx_task_run(rx_arena *arena, const rx_plan *plan, rx_task task, rx_task_result *result,
                      rx_error *error);

/* Whether a model learns more than the class shares. */
bool rx_spec_learns(const rx_model_spec *spec);

#endif
