/* Finds the extremes of an array's pieces in parallel, and then those of the whole. */
#include "numeric/extremes.h"

#include "base/parallel.h"
#include "numeric/kernels/kernel.h"

#include <math.h>

typedef struct {
    const double *values;
    rx_extremes *found; /* by piece */
} extremes_job;

static void search_piece(void *context, rx_piece piece) {
    const extremes_job *job = context;
    job->found[piece.index] =
        rx_kernel_in_use()->extremes(piece.end - piece.first, job->values + piece.first);
}

rx_extremes rx_extremes_of(size_t count, const double *values) {
    rx_extremes found[RX_MOST_PIECES];
    size_t pieces = rx_parallel_pieces(count, search_piece, &(extremes_job){values, found});
    rx_extremes all = {INFINITY, -INFINITY, false};
    for (const rx_extremes *own = found; own < found + pieces; own++)
        all = (rx_extremes){fmin(all.least, own->least), fmax(all.most, own->most),
                            all.has_nan || own->has_nan};
    return all;
}
