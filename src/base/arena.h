/* All memory and every other resource belongs to an arena, and arenas form a tree.
 *
 * Allocation never returns NULL. When memory runs out, control leaves for the innermost
 * rx_guarded() of the thread, and freeing that call's arena frees all that was under way. So
 * never hold a lock, or a resource that no arena owns, across an allocation.
 * Several threads may use one arena at once. */
#ifndef RX_BASE_ARENA_H
#define RX_BASE_ARENA_H

#include "base/error.h"

typedef struct rx_arena rx_arena;

/* A child is freed with its parent at the latest: scratch arenas may be left behind on failure. */
rx_arena *rx_arena_new(rx_arena *parent) __attribute__((returns_nonnull));
void rx_arena_free(rx_arena *arena);

/* Zeroed; blocks of 4 KiB or more are aligned to 64 bytes, and untouched pages cost nothing. */
void *rx_alloc(rx_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *rx_copy(rx_arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* Room for at least `count` items, growing by doubling; new room is zeroed. `block` may be NULL. */
void *rx_grow(rx_arena *arena, void *block, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* Frees one block early. */
void rx_release(const void *block);

#define RX_NEW(arena, type, count) ((type *)rx_alloc(arena, count, sizeof(type)))
/* Appends a zeroed item to a growing array, and gives its address. */
#define RX_PUSH(arena, items, count)                                                               \
    ((items) = rx_grow(arena, items, (count) + 1, sizeof *(items)), &(items)[(count)++])

/* Has `destroy(object)` called when the arena is freed, latest first, and returns the object.
 * A NULL object counts as memory that ran out, so a library's allocator can be wrapped directly. */
void *rx_own(rx_arena *arena, void *object, void (*destroy)(void *))
    __attribute__((returns_nonnull));

_Noreturn void rx_out_of_memory(void);

/* Calls `body` with a new arena. That is freed afterwards, unless `kept` is given and the body
 * succeeds. Memory that runs out becomes RX_FAILED. */
typedef rx_status (*rx_body)(rx_arena *arena, void *context, rx_error *error);
rx_status rx_guarded(rx_body body, void *context, rx_arena **kept, rx_error *error);

/* Calls `body` without making an arena. False if memory ran out in `body`. */
bool rx_completes(void (*body)(void *), void *context);

/* For tests: the n-th allocation from now fails (0: none). Returns what the last call had left. */
size_t rx_fail_allocation(size_t nth);

#endif
