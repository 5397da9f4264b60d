/* The pool does every job once, gives no two threads one worker's number, and serves several
 * callers. */
#include "base/thread_pool.h"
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
}
