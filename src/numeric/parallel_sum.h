/* Sums over rows that use all threads, and round the same way for any number of threads. */
#ifndef RX_NUMERIC_PARALLEL_SUM_H
#define RX_NUMERIC_PARALLEL_SUM_H

#include "base/arena.h"
#include "base/parallel.h"

/* Whether `work`, a count of matrix entries to read, repays waking the threads. */
bool rx_worth_threads(double work);
/* Like rx_parallel_for(), but small work stays on the calling thread. */
void rx_parallel_for_if_large(double work, size_t count, rx_job job, void *context);

/* Adds what the rows first .. end - 1 contribute to `sums`. */
typedef void (*rx_chunk_job)(void *context, size_t first, size_t end, size_t worker, double *sums);

typedef struct {
    size_t rows;
    size_t step; /* chunks start at multiples of this */
    double work; /* in all, in entries touched */
    size_t size; /* the number of sums */
    rx_chunk_job job;
    void *context;
} rx_row_sum;

/* Cuts the rows into chunks that depend on the sizes alone, and adds the chunks' sums in order. The
 * result is in `*buffer`, an array of `arena` that starts as NULL and may be reused. */
double *rx_sum_over_rows(rx_arena *arena, double **buffer, const rx_row_sum *sum);

#endif
