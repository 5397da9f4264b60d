/* Puts tasks in the order in which they run, so that those that share fits run close together. */
#ifndef RX_RUN_TASKS_TASK_ORDER_H
#define RX_RUN_TASKS_TASK_ORDER_H

#include "run/tasks/task.h"

/* The tasks of one family of models on the same training rows, as positions in the order. Its
 * blends come last, since they wait for all its batches. */
typedef struct {
    size_t first, first_blend, end;
    size_t batch_count;
} rx_task_group;

/* Tasks that have the same fit, which one thread does one after the other. A group of blends alone
 * has one empty batch. */
typedef struct {
    size_t group, first, end;
} rx_task_batch;

typedef struct {
    size_t *tasks; /* by position, the index that it had in the list */
    size_t count;
    rx_task_group *groups;
    size_t group_count;
    rx_task_batch *batches;
    size_t batch_count;
} rx_task_order;

/* Orders those of `tasks` whose indices are in `chosen`. */
rx_task_order rx_order_tasks(rx_arena *arena, const rx_experiment *experiment, const rx_task *tasks,
                             const size_t *chosen, size_t count);

#endif
