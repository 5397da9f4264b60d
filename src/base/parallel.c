/* Parallel loops, and the number of threads that they and OpenBLAS may use. */
#include "base/parallel.h"

#include "base/arena.h"
#include "base/system/blas_library.h"
#include "base/system/cpus.h"
#include "base/system/memory.h"
#include "base/thread_pool.h"

#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifdef HAVE_OPENBLAS
void openblas_set_num_threads(int threads); /* its header clashes with GSL's */
int openblas_get_num_threads(void);
void *blas_memory_alloc(int unused) __attribute__((weak));
void blas_memory_free(void *buffer) __attribute__((weak));
static const double BLAS_BUFFER = 140e6;
#else
static const double BLAS_BUFFER = 0;
#endif

/* The address space that a thread reserves for its stack and its malloc() heap. */
static const double THREAD_BYTES = 76e6;

static atomic_size_t thread_count = 1;
/* The workers that a loop may have inside the job at hand; 0 outside of any job. */
static _Thread_local size_t workers_in_job;

static size_t wanted_threads(size_t asked) {
    enum { MOST_THREADS = 1024 };
    const char *setting = getenv("OMP_NUM_THREADS");
    long set = setting ? strtol(setting, NULL, 10) : 0;
    return asked ? asked : rx_min(set > 0 ? (size_t)set : rx_granted_cpus(), MOST_THREADS);
}

void rx_set_threads(size_t threads) {
    thread_count = rx_min(wanted_threads(threads), rx_blas_most_callers());
#ifdef HAVE_OPENBLAS
    if (openblas_get_num_threads() != 1) /* setting it would start stopped threads again */
        openblas_set_num_threads(1);
#endif
    gsl_set_error_handler_off();
}

/* OpenBLAS maps a buffer for each call that runs at once, keeps it, and retries for ever where it
 * gets none. So the buffers are mapped while there is room. */
static void map_blas_buffers(size_t count) {
#ifdef HAVE_OPENBLAS
    if (!count || !blas_memory_alloc || !blas_memory_free)
        return;
    void *held = blas_memory_alloc(0);
    map_blas_buffers(count - 1);
    blas_memory_free(held);
#else
    (void)count;
#endif
}

rx_status rx_fit_threads_to_cap(rx_error *error) {
    double room = rx_address_space_left();
    if (isinf(room))
        return RX_OK;
    if (room < BLAS_BUFFER)
        return RX_FAIL(error,
                       "runexp: the cap on memory leaves %.0f MB, and OpenBLAS alone maps %.0f MB; "
                       "raise `ulimit -v` or `ulimit -d`",
                       room / 1e6, BLAS_BUFFER / 1e6);
    thread_count = rx_min(thread_count, 1 + (size_t)(room / 4 / (BLAS_BUFFER + THREAD_BYTES)));
    map_blas_buffers(thread_count);
    return RX_OK;
}

size_t rx_workers(void) {
    return workers_in_job ? workers_in_job : thread_count;
}

typedef struct {
    rx_job job;
    void *context;
    size_t count;
    size_t workers, workers_in_last_jobs;
    atomic_size_t next_index;
    atomic_bool out_of_memory;
} loop;

typedef struct {
    loop *shared;
    size_t worker;
} loop_worker;

static void take_jobs(void *context) {
    const loop_worker *self = context;
    loop *shared = self->shared;
    for (size_t index; !shared->out_of_memory && (index = shared->next_index++) < shared->count;) {
        bool is_among_last = index + shared->workers >= shared->count;
        workers_in_job = is_among_last ? shared->workers_in_last_jobs : 1;
        shared->job(shared->context, index, self->worker);
    }
}

static void work(void *context, size_t worker) {
    loop *shared = context;
    size_t outer = workers_in_job;
    if (!rx_completes(take_jobs, &(loop_worker){shared, worker}))
        shared->out_of_memory = true;
    workers_in_job = outer;
}

static void run_loop(size_t count, rx_job job, void *context, size_t workers_in_last_jobs) {
    if (count <= 1 || rx_workers() == 1) {
        for (size_t index = 0; index < count; index++)
            job(context, index, 0);
        return;
    }
    loop shared = {.job = job,
                   .context = context,
                   .count = count,
                   .workers = rx_min(count, rx_workers()),
                   .workers_in_last_jobs = workers_in_last_jobs};
    rx_pool_run(shared.workers, work, &shared);
    if (shared.out_of_memory)
        rx_out_of_memory();
}

void rx_parallel_for(size_t count, rx_job job, void *context) {
    run_loop(count, job, context, 1);
}

void rx_parallel_long_jobs(size_t count, rx_job job, void *context) {
    enum { FEW_WORKERS = 4 };
    run_loop(count, job, context, rx_min(rx_workers(), FEW_WORKERS));
}

typedef struct {
    rx_piece_job job;
    void *context;
    size_t count, length;
} piece_loop;

static void run_piece(void *context, size_t index, size_t worker) {
    (void)worker;
    const piece_loop *all = context;
    size_t first = index * all->length;
    all->job(all->context, (rx_piece){index, first, rx_min(all->count, first + all->length)});
}

size_t rx_parallel_pieces(size_t count, rx_piece_job job, void *context) {
    enum { LEAST_LENGTH = 1 << 14, STEP = 64 };
    size_t length = rx_max(LEAST_LENGTH, rx_blocks(rx_blocks(count, RX_MOST_PIECES), STEP) * STEP);
    size_t pieces = rx_blocks(count, length);
    rx_parallel_for(pieces, run_piece, &(piece_loop){job, context, count, length});
    return pieces;
}
