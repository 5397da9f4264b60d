/* A pool of POSIX threads. Those of OpenMP wait for each other by spinning, which on a shared
 * machine takes the processor from the very thread that they wait for. */
#include "base/thread_pool.h"

#include "base/system/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { STACK_BYTES = 8 << 20 }; /* the default of musl and macOS is too small */

/* Loops often follow each other faster than a sleeping thread wakes, so a thread looks out for this
 * many seconds before it sleeps. Meanwhile it yields to any other that has work. */
static const double LOOKOUT = 200e-6;

/* A call of rx_pool_run() that other threads may join. */
typedef struct offer {
    struct offer *older;
    void (*work)(void *context, size_t worker);
    void *context;
    size_t joined, seats, working; /* of the workers beside the caller */
} offer;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_size_t changes; /* counts new offers, and offers whose last worker has left */
    size_t threads;
    offer *newest;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* The lock is held before and after each of the next three. */
static void announce_change(void) {
    pool.changes++;
    pthread_cond_broadcast(&pool.changed);
}

static void await_change(void) {
    size_t seen = pool.changes;
    pthread_mutex_unlock(&pool.lock);
    for (double end = rx_clock_seconds() + LOOKOUT;
         pool.changes == seen && rx_clock_seconds() < end;)
        sched_yield();
    pthread_mutex_lock(&pool.lock);
    while (pool.changes == seen)
        pthread_cond_wait(&pool.changed, &pool.lock);
}

/* Works on an offer that is newer than `own`, or else waits for a change. A caller keeps to newer
 * ones since those include what its own workers have started, and nothing that waits for it. */
static void help_or_wait(const offer *own) {
    offer *open = pool.newest;
    while (open != own && open->joined == open->seats)
        open = open->older;
    if (open == own) {
        await_change();
        return;
    }
    size_t worker = ++open->joined;
    open->working++;
    pthread_mutex_unlock(&pool.lock);
    open->work(open->context, worker);
    pthread_mutex_lock(&pool.lock);
    open->seats = open->joined; /* no job is left */
    if (--open->working == 0)
        announce_change();
}

static void *serve(void *unused) {
    pthread_mutex_lock(&pool.lock);
    for (;;)
        help_or_wait(NULL);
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
    start_threads(workers - 1);
    offer own = {pool.newest, work, context, .seats = workers - 1};
    pool.newest = &own;
    announce_change();
    pthread_mutex_unlock(&pool.lock);
    work(context, 0);
    pthread_mutex_lock(&pool.lock);
    own.seats = own.joined;
    while (own.working)
        help_or_wait(&own);
    offer **link = &pool.newest;
    while (*link != &own)
        link = &(*link)->older;
    *link = own.older;
    pthread_mutex_unlock(&pool.lock);
}
