/* Work on all cores whose result is the same on one. */
#ifndef RX_NUMERIC_PARALLEL_SUM_H
#define RX_NUMERIC_PARALLEL_SUM_H

#include "base/arena.h"
#include "base/parallel.h"

/* Work is counted in entries touched. */
bool rx_worth_threads(double work);
/* rx_parallel_for(), on the calling thread alone where threads are not worth waking. */
void rx_share_out(double work, size_t count, rx_job job, void *context);

/* Adds what the rows first .. end - 1 contribute to `sums`. */
typedef void (*rx_piece_job)(void *context, size_t first, size_t end, size_t worker, double *sums);

typedef struct {
    size_t rows;
    size_t step; /* pieces start at its multiples */
    double work; /* in all, in entries touched */
    size_t size; /* of the sums */
    rx_piece_job job;
    void *context;
} rx_row_sum;

/* Cuts the rows into pieces by the sizes alone and adds the pieces' sums in order. The result lies
 * in `*room`, an array of `arena` that starts as NULL and may be kept for the next call. */
double *rx_sum_over_rows(rx_arena *arena, double **room, const rx_row_sum *sum);

#endif
