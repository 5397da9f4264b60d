/* Finished tasks on disk, for --resume and --shard. A file is named by a checksum of all that its
 * task depends on and ends in one of its own bytes, so a stale or half-written one is never used.
 */
#ifndef RX_RUN_TASKS_TASK_STORE_H
#define RX_RUN_TASKS_TASK_STORE_H

#include "run/tasks/task.h"

typedef struct {
    const char *folder;
    uint64_t key;
} rx_store;

/* Creates nothing yet. */
rx_store rx_store_open(rx_arena *arena, const char *folder, const rx_plan *plan);

rx_status rx_store_put(rx_arena *arena, rx_store store, rx_task task, const rx_task_result *result,
                       rx_error *error);
/* False if the task is absent or damaged. */
bool rx_store_get(rx_arena *arena, rx_store store, rx_task task, rx_task_result *result);

#endif
