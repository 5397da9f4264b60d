/* Sums over rows in chunks, against a closed form and across thread counts. */
#include "numeric/parallel_sum.h"
#include "tap.h"

/* There are enough sums that several jobs add them up, and enough work for many chunks. */
enum { ROWS = 1001, SIZE = 9000 };

static void add_multiples(void *context, size_t first, size_t end, size_t worker, double *sums) {
    (void)worker;
    for (size_t row = first; row < end; row++)
        for (size_t k = 0; k < SIZE; k++)
            sums[k] += *(const double *)context * (double)(row * k);
}

static const double *sum_with(rx_arena *arena, size_t threads, double unit, double **buffer) {
    rx_set_threads(threads);
    rx_row_sum sum = {ROWS, 8, (double)ROWS * SIZE, SIZE, add_multiples, &unit};
    return rx_sum_over_rows(arena, buffer, &sum);
}

void run_tests(rx_arena *arena) {
    double *first = NULL, *reused = NULL;
    const double *alone = sum_with(arena, 1, 0.1, &first);
    for (size_t threads = 1; threads <= 3; threads++) {
        size_t exact = 0, same = 0;
        const double *sums = sum_with(arena, threads, 1, &reused);
        for (size_t k = 0; k < SIZE; k++)
            exact += sums[k] == (double)k * ROWS * (ROWS - 1) / 2;
        ok(exact == SIZE, "%zu threads add every row once", threads);
        sums = sum_with(arena, threads, 0.1, &reused);
        for (size_t k = 0; k < SIZE; k++)
            same += sums[k] == alone[k];
        ok(same == SIZE, "%zu threads round as one does", threads);
    }
}
