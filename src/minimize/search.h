/* Drives a GSL minimizer in whitened coordinates around a starting point.
 *
 * The minimizer sees a function that is 0 at the origin, with a gradient of length 1 and a Hessian
 * near the identity. GSL's tests of progress are absolute, so a search that has stalled gets
 * further when it is started again from where it ended. */
#ifndef RX_MINIMIZE_SEARCH_H
#define RX_MINIMIZE_SEARCH_H

#include "minimize/minimizers.h"
#include "minimize/point.h"
#include "minimize/preconditioner.h"

typedef struct {
    size_t size;
    /* Fills in the value and gradient at point->x. It must not allocate: GSL is on the stack. */
    void (*evaluate)(void *context, rx_point *point);
    void *context;
} rx_function;

typedef struct rx_search rx_search;

/* `at` has been evaluated and its gradient is not 0. The search keeps it at the best point. */
rx_search *rx_search_start(rx_arena *arena, const rx_minimizer *minimizer, rx_function function,
                           const rx_preconditioner *preconditioner, rx_point *at);

/* One iteration. False if the minimizer can get no further. */
bool rx_search_step(rx_search *search);

/* The iterations that do about the work of one step along a gradient. */
size_t rx_search_stride(const rx_minimizer *minimizer, size_t size);
/* Whether a new start costs the minimizer nothing that it has learned. */
bool rx_search_is_memoryless(const rx_minimizer *minimizer);
double rx_search_bytes(const rx_minimizer *minimizer, size_t size);

#endif
