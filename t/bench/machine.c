/* Measures what bounds the workloads, on all threads: fresh memory, reading it, and arithmetic. */
#include "base/arena.h"
#include "base/parallel.h"
#include "base/system/clock.h"
#include "numeric/kernels/kernel.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PIECES = 128, PIECE = 1 << 19, SIDE = 64, OUTPUTS = 6, PRODUCTS = 2000, TRIALS = 5 };

static double *piece_of(void *memory, size_t index) {
    return (double *)memory + index * PIECE;
}

static void fill(void *memory, size_t index, size_t worker) {
    (void)worker;
    double *piece = piece_of(memory, index);
    for (size_t i = 0; i < PIECE; i++)
        piece[i] = 1;
}

static void stream(void *memory, size_t index, size_t worker) {
    (void)worker;
    double *piece = piece_of(memory, index);
    piece[0] = memchr(piece, 1, PIECE * sizeof *piece) != NULL; /* no byte of 1.0 is 1 */
}

/* Within the first cache, so that only arithmetic counts. */
static void multiply(void *memory, size_t index, size_t worker) {
    (void)worker;
    double *a = piece_of(memory, index), *b = a + (size_t)SIDE * SIDE, *c = b + (size_t)SIDE * SIDE;
    for (int i = 0; i < PRODUCTS; i++)
        rx_kernel_in_use()->multiply(&(rx_tile){a, false, SIDE, SIDE, SIDE}, b, OUTPUTS, c);
}

static rx_status measure(rx_arena *arena, void *context, rx_error *error) {
    (void)context, (void)error;
    const rx_job jobs[] = {fill, stream, multiply};
    double least[] = {INFINITY, INFINITY, INFINITY}, gigabytes = 8e-9 * PIECES * PIECE;
    for (int trial = 0; trial < TRIALS; trial++) {
        double *memory = RX_NEW(arena, double, (size_t)PIECES *PIECE);
        for (size_t i = 0; i < RX_COUNT(jobs); i++) {
            double start = rx_clock_seconds();
            rx_parallel_for(PIECES, jobs[i], memory);
            least[i] = fmin(least[i], rx_clock_seconds() - start);
        }
        rx_release(memory);
    }
    printf(
        "%zu threads fill fresh memory at %.1f GB/s, read it at %.1f GB/s, and multiply matrices "
        "at %.0f GFLOP/s.\n",
        rx_workers(), gigabytes / least[0], gigabytes / least[1],
        2e-9 * SIDE * SIDE * OUTPUTS * PRODUCTS * PIECES / least[2]);
    return RX_OK;
}

int main(void) {
    rx_error error;
    rx_set_threads(0);
    return (int)rx_guarded(measure, NULL, NULL, &error);
}
