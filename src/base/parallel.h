/* Parallel loops. This is the only place where threads start. */
#ifndef RX_BASE_PARALLEL_H
#define RX_BASE_PARALLEL_H

#include "base/error.h"

/* Sets up the libraries (GSL's error handler, OpenBLAS on one thread) and the thread count;
 * 0 means OMP_NUM_THREADS, else the CPUs that this process may use. The count is lowered to
 * what the BLAS is safe with. */
void rx_set_threads(size_t threads);

/* Call it once after that. Under `ulimit -v` or `-d` it lowers the thread count until the threads
 * beyond the first fit in a quarter of the memory left. It fails if not even one thread fits. */
rx_status rx_fit_threads_to_cap(rx_error *error);

/* How many workers an rx_parallel_for() started here would have: as a rule 1 inside another one.
 * It stays the same throughout a job. */
size_t rx_workers(void);

/* Calls `job` for each index below `count`; indices start in rising order. `worker` is below
 * rx_workers() and picks scratch space. No result may depend on it: cut work into pieces by the
 * data's size alone, and add the pieces up in order. A single job runs on the calling thread and
 * may start threads itself. Memory that runs out in a job does so in the caller afterwards. */
typedef void (*rx_job)(void *context, size_t index, size_t worker);
void rx_parallel_for(size_t count, rx_job job, void *context);
/* The same for long jobs that have parallel loops of their own. Threads that find no job left join
 * those loops in the last jobs. A loop that is cut for many workers costs more if none comes, so
 * those are cut for a few. */
void rx_parallel_long_jobs(size_t count, rx_job job, void *context);

/* For a loop that does little for each item. It cuts the items into pieces that depend on their
 * count alone and start at multiples of 64, calls `job` for each, and returns how many there are.
 * Few items make one piece, which runs on the calling thread. */
enum { RX_MOST_PIECES = 64 };
typedef struct {
    size_t index, first, end;
} rx_piece;
typedef void (*rx_piece_job)(void *context, rx_piece piece);
size_t rx_parallel_pieces(size_t count, rx_piece_job job, void *context);

static inline size_t rx_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t rx_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t rx_blocks(size_t count, size_t block) {
    return (count + block - 1) / block;
}

#endif
