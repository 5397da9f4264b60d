/* Passes a context through plain qsort() in variables of the calling thread. */
#include "base/system/sort.h"

#include <stdlib.h>

static _Thread_local int (*current_compare)(const void *, const void *, void *);
static _Thread_local void *current_context;

static int compare_in_context(const void *a, const void *b) {
    return current_compare(a, b, current_context);
}

void rx_sort_with(void *items, size_t count, size_t size,
                  int (*compare)(const void *a, const void *b, void *context), void *context) {
    current_compare = compare;
    current_context = context;
    qsort(items, count, size, compare_in_context);
}
