/* The threads behind rx_parallel_for(), which start when they are first wanted and then wait. */
#ifndef RX_BASE_THREAD_POOL_H
#define RX_BASE_THREAD_POOL_H

#include <stddef.h>

/* Calls `work` on this thread as worker 0, and on as many of the workers 1 to `workers` - 1 as join
 * in before that call returns. It then waits for those alone, never for a thread that a busy
 * machine has not got round to. So `work` must take its jobs from a common supply. It may
 * call this function again, and threads that have run out of jobs then join that call. */
void rx_pool_run(size_t workers, void (*work)(void *context, size_t worker), void *context);

#endif
