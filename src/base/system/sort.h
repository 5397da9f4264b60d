/* Sorting with a comparison that needs a context. Systems disagree on the arguments of qsort_r().
 */
#ifndef RX_BASE_SYSTEM_SORT_H
#define RX_BASE_SYSTEM_SORT_H

#include <stddef.h>

/* As with qsort(), the order of equal items depends on the C library. */
void rx_sort_with(void *items, size_t count, size_t size,
                  int (*compare)(const void *a, const void *b, void *context), void *context);

#endif
