/* Lists an experiment's tasks, and runs those that belong to this process. */
#ifndef RX_RUN_TASKS_SCHEDULE_H
#define RX_RUN_TASKS_SCHEDULE_H

#include "run/tasks/task.h"

typedef struct {
    const char *work_folder; /* where finished tasks are stored */
    bool resume;
    size_t shard, shards; /* from 1; 0 shards: all tasks */
    /* Tasks of earlier runs of a sweep, so that the shards share the whole sweep evenly. */
    size_t tasks_before;
    void (*progress)(void *context, size_t done, size_t total); /* may be NULL */
    void *context;
} rx_schedule;

typedef struct {
    /* Each model has `per_model` tasks: its folds in order, then its final fit. The analyses' own
     * tasks follow those of the last model. */
    rx_task *tasks;
    rx_task_result *results; /* a shard keeps none */
    size_t count, per_model;
    /* How many tasks are worth storing, and how many of those were computed or read back. The
     * others, in which a model learns nothing, cost less to redo than to store. */
    size_t stored, done, reused;
    const char *redone_because; /* NULL, or why --resume could not use tasks that were stored */
} rx_work;

rx_work rx_list_tasks(rx_arena *arena, const rx_plan *plan);

rx_status rx_do_tasks(rx_arena *arena, const rx_plan *plan, const rx_schedule *schedule,
                      rx_work *work, rx_error *error);

#endif
