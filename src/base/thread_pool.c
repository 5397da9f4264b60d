/* A pool of POSIX threads. Those of OpenMP wait for each other by spinning, which on a shared
 * machine takes the processor from the very thread that they wait for. */
#include "base/thread_pool.h"

#include "base/system/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { STACK_BYTES = 8 << 20 }; /* the default of musl and macOS is too small */

/* Loops often follow each other faster than a sleeping thread wakes, so a thread looks out for this
 * many seconds before it sleeps. Meanwhile it yields to any other that has work. */
static const double LOOKOUT = 200e-6;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t threads;
    bool in_use;
    void (*work)(void *context, size_t worker);
    void *context;
    size_t joined, seats; /* of the workers beside the caller */
    atomic_size_t offers, working;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* Waits while a counter is `value`, or with `equal` false while it is not. The lock is held before
 * and after. */
static void wait_while(const atomic_size_t *counter, size_t value, bool equal) {
    if ((*counter == value) != equal)
        return;
    pthread_mutex_unlock(&pool.lock);
    for (double end = rx_clock_seconds() + LOOKOUT;
         (*counter == value) == equal && rx_clock_seconds() < end;)
        sched_yield();
    pthread_mutex_lock(&pool.lock);
    while ((*counter == value) == equal)
        pthread_cond_wait(&pool.changed, &pool.lock);
}

static void *serve(void *unused) {
    pthread_mutex_lock(&pool.lock);
    for (size_t seen = 0;;) {
        wait_while(&pool.offers, seen, true);
        seen = pool.offers;
        if (pool.joined == pool.seats)
            continue;
        size_t worker = ++pool.joined;
        pool.working++;
        pthread_mutex_unlock(&pool.lock);
        pool.work(pool.context, worker);
        pthread_mutex_lock(&pool.lock);
        if (--pool.working == 0)
            pthread_cond_broadcast(&pool.changed);
    }
    return unused;
}

/* Where the system refuses a thread, the others do its share. */
static void start_threads(size_t count) {
    pthread_attr_t attributes;
    if (pool.threads >= count || pthread_attr_init(&attributes))
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (pthread_t thread;
         pool.threads < count && !pthread_create(&thread, &attributes, serve, NULL);)
        pool.threads++;
    pthread_attr_destroy(&attributes);
}

void rx_pool_run(size_t workers, void (*work)(void *context, size_t worker), void *context) {
    pthread_mutex_lock(&pool.lock);
    /* A program may call the library from several threads. The first one gets the pool. */
    bool has_pool = !pool.in_use;
    if (has_pool) {
        start_threads(workers - 1);
        pool.in_use = true;
        pool.work = work;
        pool.context = context;
        pool.joined = 0;
        pool.seats = workers - 1;
        pool.offers++;
        pthread_cond_broadcast(&pool.changed);
    }
    pthread_mutex_unlock(&pool.lock);
    work(context, 0);
    if (!has_pool)
        return;
    pthread_mutex_lock(&pool.lock);
    pool.seats = pool.joined;
    wait_while(&pool.working, 0, false);
    pool.in_use = false;
    pthread_mutex_unlock(&pool.lock);
}
