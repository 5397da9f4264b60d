/* Tests arenas, and what happens when memory runs out. */
#include "base/arena.h"

#include "base/parallel.h"
#include "base/text.h"
#include "tap.h"

#include <string.h>

typedef struct {
    char order[8];
    rx_arena *arena;
} record;

static void note_a(void *context) {
    char *order = ((record *)context)->order;
    order[strlen(order)] = 'a';
}

static void note_b(void *context) {
    char *order = ((record *)context)->order;
    order[strlen(order)] = 'b';
}

static void ask_too_much(void *context, size_t index, size_t worker) {
    (void)worker;
    rx_alloc(((record *)context)->arena, index == 5 ? SIZE_MAX / 4 : 1, 8);
}

static rx_status run_out_in_a_job(rx_arena *arena, void *context, rx_error *error) {
    (void)error;
    ((record *)context)->arena = arena;
    rx_own(arena, context, note_a);
    rx_own(rx_arena_new(arena), context, note_b);
    rx_parallel_for(10, ask_too_much, context);
    return RX_OK;
}

static void count_visit(void *context, size_t index, size_t worker) {
    ((size_t *)context)[index] += worker < 2 && rx_workers() == 1;
}

void run_tests(rx_arena *arena) {
    record seen = {0};
    rx_error error;
    ok(rx_guarded(run_out_in_a_job, &seen, NULL, &error) == RX_FAILED, "a job runs out of memory");
    has_text(error.message, "out of memory", "which is the caller's error");
    is_text(seen.order, "ba", "and what was owned is destroyed, latest first");

    size_t *squares = NULL, count = 0, wrong = 0;
    for (size_t i = 0; i < 5000; i++)
        *RX_PUSH(arena, squares, count) = i * i;
    for (size_t i = 0; i < count; i++)
        wrong += squares[i] != i * i;
    ok(count == 5000 && !wrong, "an array keeps its items as it grows");
    ok((uintptr_t)squares % 64 == 0, "a large block is aligned");

    size_t visits[1000] = {0};
    rx_parallel_for(RX_COUNT(visits), count_visit, visits);
    for (size_t i = 0; i < RX_COUNT(visits); i++)
        wrong += visits[i] != 1;
    ok(!wrong, "each job runs once, and starts no threads of its own");
}
