/* Lists an experiment's tasks, and does those that fall to this process. */
#ifndef RX_RUN_TASKS_SCHEDULE_H
#define RX_RUN_TASKS_SCHEDULE_H

#include "run/tasks/task.h"

typedef struct {
    const char *work_folder; /* where finished tasks lie */
    bool resume;
    size_t shard, shards; /* from 1; 0 shards: all tasks */
    /* Tasks of earlier runs of a sweep, so that the shards' turns carry on from run to run. */
    size_t tasks_before;
    void (*progress)(void *context, size_t done, size_t total); /* may be NULL */
    void *context;
} rx_schedule;

typedef struct {
    rx_task *tasks;          /* model by model: the folds in order, then the final fit */
    rx_task_result *results; /* a shard keeps none */
    size_t count, per_model;
    /* Of the tasks in which a model learns. The others cost less to redo than to store. */
    size_t learning, done, reused;
} rx_work;

rx_work rx_list_tasks(rx_arena *arena, const rx_plan *plan);

rx_status rx_do_tasks(rx_arena *arena, const rx_plan *plan, const rx_schedule *schedule,
                      rx_work *work, rx_error *error);

double rx_seconds_now(void);

#endif
