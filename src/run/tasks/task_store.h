/* Finished tasks on disk, for --resume and --shard. A file's name is a hash of all that its task
 * depends on, and the file ends in a checksum, so a stale or half-written one is never used. */
#ifndef RX_RUN_TASKS_TASK_STORE_H
#define RX_RUN_TASKS_TASK_STORE_H

#include "run/tasks/task.h"

typedef struct {
    const char *folder;
    const rx_plan *plan;
    uint64_t key;
    /* `origin` is one line that names the data, the build, the kernel and the BLAS. Every process
     * that stores tasks of this experiment adds its own to the file at `origins_path`. */
    const char *origin, *origins_path;
} rx_task_store;

/* Creates nothing yet. */
rx_task_store rx_task_store_open(rx_arena *arena, const char *folder, const rx_plan *plan);

rx_status rx_task_store_put(rx_arena *arena, rx_task_store store, rx_task task,
                            const rx_task_result *result, rx_error *error);
/* False if the task is absent or damaged. */
bool rx_task_store_get(rx_arena *arena, rx_task_store store, rx_task task, rx_task_result *result);

/* Call it once a task is stored. It allocates nothing, and a failure only costs the explanation. */
void rx_task_store_note_origin(rx_task_store store);
/* Why other processes' tasks of this experiment cannot be used here, or NULL if all can. */
const char *rx_task_store_mismatch(rx_arena *arena, rx_task_store store);

#endif
