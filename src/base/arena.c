/* Arenas as linked lists of blocks, and the jump that leaves a call when memory runs out. */
#include "base/arena.h"

#include "base/system/memory.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNED_FROM = 4096, ALIGNMENT = 64 };

/* Stands just before each block. Every block is a calloc of its own, so sanitizers see overruns. */
typedef struct header {
    _Alignas(max_align_t) struct header *older;
    struct header *newer;
    rx_arena *arena;
    void *allocation;
    size_t bytes;
    void (*destroy)(void *);
    void *object;
} header;

struct rx_arena {
    pthread_mutex_t lock;
    header *newest;
};

static _Thread_local jmp_buf *innermost_guard;
static atomic_size_t allocations_until_failure;

_Noreturn void rx_out_of_memory(void) {
    if (!innermost_guard)
        abort();
    longjmp(*innermost_guard, 1);
}

size_t rx_fail_allocation(size_t nth) {
    return atomic_exchange(&allocations_until_failure, nth);
}

static bool told_to_fail(void) {
    size_t left = atomic_load(&allocations_until_failure);
    while (left && !atomic_compare_exchange_weak(&allocations_until_failure, &left, left - 1))
        continue;
    return left == 1;
}

static header *header_of(const void *block) {
    return (header *)block - 1;
}

static void *try_alloc(rx_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2 || told_to_fail())
        return NULL;
    size_t slack = bytes >= ALIGNED_FROM ? ALIGNMENT : 0;
    char *allocation = calloc(1, sizeof(header) + slack + bytes);
    if (!allocation)
        return NULL;
    char *block = allocation + sizeof(header);
    if (slack)
        block += ALIGNMENT - (uintptr_t)block % ALIGNMENT;
    rx_prefer_huge_pages(block, bytes);

    header *head = header_of(block);
    *head = (header){.arena = arena, .allocation = allocation, .bytes = bytes};
    if (arena) {
        pthread_mutex_lock(&arena->lock);
        head->older = arena->newest;
        if (head->older)
            head->older->newer = head;
        arena->newest = head;
        pthread_mutex_unlock(&arena->lock);
    }
    return block;
}

void *rx_alloc(rx_arena *arena, size_t count, size_t size) {
    void *block = try_alloc(arena, count, size);
    if (!block)
        rx_out_of_memory();
    return block;
}

void *rx_copy(rx_arena *arena, const void *items, size_t count, size_t size) {
    void *block = rx_alloc(arena, count, size);
    return count ? memcpy(block, items, count * size) : block;
}

void *rx_grow(rx_arena *arena, void *block, size_t count, size_t size) {
    size_t room = block ? header_of(block)->bytes / size : 0;
    if (block && count <= room)
        return block;
    void *larger = rx_alloc(arena, count > 2 * room ? count : 2 * room, size);
    if (block)
        memcpy(larger, block, room * size);
    rx_release(block);
    return larger;
}

void rx_release(const void *block) {
    if (!block)
        return;
    header *head = header_of(block);
    if (head->arena) {
        pthread_mutex_lock(&head->arena->lock);
        if (head->older)
            head->older->newer = head->newer;
        *(head->newer ? &head->newer->older : &head->arena->newest) = head->older;
        pthread_mutex_unlock(&head->arena->lock);
    }
    if (head->destroy)
        head->destroy(head->object);
    free(head->allocation);
}

void *rx_own(rx_arena *arena, void *object, void (*destroy)(void *)) {
    void *block = object ? try_alloc(arena, 0, 1) : NULL;
    if (!block) {
        if (object)
            destroy(object);
        rx_out_of_memory();
    }
    header_of(block)->destroy = destroy;
    header_of(block)->object = object;
    return object;
}

/* Destructors all run before any memory goes, since they may read the arena's blocks. */
static void empty_arena(void *object) {
    rx_arena *arena = object;
    for (header *head = arena->newest; head; head = head->older)
        if (head->destroy)
            head->destroy(head->object);
    for (header *head = arena->newest, *older; head; head = older) {
        older = head->older;
        free(head->allocation);
    }
    pthread_mutex_destroy(&arena->lock);
}

rx_arena *rx_arena_new(rx_arena *parent) {
    rx_arena *arena = RX_NEW(parent, rx_arena, 1);
    pthread_mutex_init(&arena->lock, NULL);
    header_of(arena)->destroy = empty_arena;
    header_of(arena)->object = arena;
    return arena;
}

void rx_arena_free(rx_arena *arena) {
    rx_release(arena);
}

bool rx_completes(void (*body)(void *), void *context) {
    jmp_buf guard, *outer = innermost_guard;
    innermost_guard = &guard;
    if (setjmp(guard)) {
        innermost_guard = outer;
        return false;
    }
    body(context);
    innermost_guard = outer;
    return true;
}

typedef struct {
    rx_body body;
    void *context;
    rx_error *error;
    rx_arena *arena;
    rx_status status;
} guarded_call;

static void call_with_arena(void *context) {
    guarded_call *call = context;
    call->arena = rx_arena_new(NULL);
    call->status = call->body(call->arena, call->context, call->error);
}

rx_status rx_guarded(rx_body body, void *context, rx_arena **kept, rx_error *error) {
    guarded_call call = {.body = body, .context = context, .error = error};
    if (!rx_completes(call_with_arena, &call))
        call.status =
            RX_FAIL(error, "out of memory; use fewer rows, terms or threads, or a larger machine");
    if (kept && call.status == RX_OK)
        *kept = call.arena;
    else
        rx_arena_free(call.arena);
    return call.status;
}
