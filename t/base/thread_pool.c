/* The pool does every job once, gives no two threads one worker's number, and serves several
 * callers and loops within loops. */
#include "base/thread_pool.h"
#include "base/parallel.h"
#include "base/system/clock.h"
#include "tap.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { JOBS = 50, MOST_WORKERS = 5, LOOPS = 500 };

typedef struct {
    size_t workers;
    atomic_size_t next;
    int done[JOBS];
    int calls[MOST_WORKERS + 1]; /* the last counts numbers that are too high */
} supply;

static void take_jobs(void *context, size_t worker) {
    supply *jobs = context;
    jobs->calls[worker < jobs->workers ? worker : MOST_WORKERS]++;
    for (size_t job; (job = jobs->next++) < JOBS;)
        jobs->done[job]++;
}

static void *count_faults(void *context) {
    size_t *faults = context;
    for (size_t loop = 0; loop < LOOPS; loop++) {
        supply jobs = {.workers = 1 + loop % MOST_WORKERS};
        rx_pool_run(jobs.workers, take_jobs, &jobs);
        for (size_t job = 0; job < JOBS; job++)
            *faults += jobs.done[job] != 1;
        for (size_t worker = 0; worker <= MOST_WORKERS; worker++)
            *faults += jobs.calls[worker] > (worker < MOST_WORKERS);
    }
    return NULL;
}

/* Gives up after a minute, so that a pool without threads fails and does not hang. */
static void meet(void *context, size_t worker) {
    (void)worker;
    atomic_size_t *present = context;
    ++*present;
    for (double end = rx_clock_seconds() + 60; *present < 3 && rx_clock_seconds() < end;)
        sched_yield();
}

static void meet_in_loop(void *context, size_t index, size_t worker) {
    (void)index;
    meet(context, worker);
}

enum { LONG_JOBS = 6 };

typedef struct {
    size_t workers[LONG_JOBS];
    atomic_size_t present;
} long_jobs;

/* The last job can only end in time if both other threads join its loop. */
static void long_job(void *context, size_t index, size_t worker) {
    (void)worker;
    long_jobs *jobs = context;
    if (index + 1 == LONG_JOBS) {
        double start = rx_clock_seconds();
        rx_parallel_for(3, meet_in_loop, &jobs->present);
        if (rx_clock_seconds() > start + 60)
            jobs->present = 0;
    }
    jobs->workers[index] = rx_workers();
}

static void test_long_jobs(void) {
    rx_set_threads(3);
    if (rx_workers() < 3) {
        skip("this BLAS allows only one thread");
        return;
    }
    long_jobs jobs = {0};
    rx_parallel_long_jobs(LONG_JOBS, long_job, &jobs);
    ok(jobs.present == 3, "threads that have no job left join the loop of the last one");
    ok(jobs.workers[2] == 1 && jobs.workers[3] == 3 && jobs.workers[5] == 3 && rx_workers() == 3,
       "only the last jobs have workers, and a loop leaves their number as it was");
}

void run_tests(rx_arena *arena) {
    (void)arena;
    size_t faults[2] = {0};
    count_faults(faults);
    ok(faults[0] == 0, "each job is done once, and each worker's number is used once at most");

    atomic_size_t present = 0;
    rx_pool_run(3, meet, &present);
    ok(present == 3, "three workers run at the same time");

    pthread_t other;
    bool started = pthread_create(&other, NULL, count_faults, &faults[1]) == 0;
    count_faults(faults);
    ok(started && pthread_join(other, NULL) == 0 && faults[0] + faults[1] == 0,
       "two threads may call the pool at once");
    test_long_jobs();
}
