/* The unit of work: one model in one fold, its final fit, or a task of an analysis. A task's
 * result depends on no other task, so threads, shards and resuming cannot change it. */
#ifndef RX_RUN_TASKS_TASK_H
#define RX_RUN_TASKS_TASK_H

#include "run/split/folds.h"

/* An experiment with its data and folds, ready to run. */
typedef struct {
    const rx_experiment *experiment;
    const rx_dataset *dataset;
    rx_profile profile; /* of the dataset, for the saved models */
    rx_folds folds;
    const struct rx_analysis **analyses; /* those that the experiment wants */
    size_t analysis_count;
    rx_findings findings; /* about the data */
    double seconds;       /* spent on reading and planning */
} rx_plan;

typedef struct {
    size_t model;
    size_t fold; /* RX_NONE: none */
    bool final;  /* a fold that trains on all rows is the final fit too */
    /* For an analysis's own task, its place in the plan and the task's number; else RX_NONE. */
    size_t analysis, index;
} rx_task;

/* What a step of an analysis gives. Plain numbers can be stored without knowing their meaning. */
typedef struct {
    const double *values;
    size_t count;
} rx_numbers;

/* A field that is added here needs a line in task_store.c. */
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

    rx_numbers *fold_numbers, *final_numbers; /* one for each analysis of the plan */
    rx_numbers own_numbers;                   /* all that an analysis's own task gives */
} rx_task_result;

rx_task_result rx_empty_task_result(rx_arena *arena, const rx_plan *plan);

/* `store` is NULL, or shared by the tasks of one family in this fold; see run/tasks/fitting.h. */
struct rx_fit_store;
rx_status rx_task_run(rx_arena *arena, const rx_plan *plan, rx_task task,
                      struct rx_fit_store *store, rx_task_result *result, rx_error *error);

/* Whether a model learns more than the class shares. */
bool rx_spec_learns(const rx_model_spec *spec);

#endif
