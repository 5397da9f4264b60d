/* Measures what bounds the workloads, on all threads: fresh memory, reading it, arithmetic,
 * parsing digits, scattered access and sorting. All but the first two work within the cache. */
#include "base/arena.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/system/clock.h"
#include "data/text/digits.h"
#include "numeric/kernels/kernel.h"
#include "numeric/radix_sort.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PIECES = 128, PIECE = 1 << 19, SIDE = 64, OUTPUTS = 6, PRODUCTS = 2000, TRIALS = 5 };
enum { CELLS = 1 << 16, CELL_BYTES = 8, TABLE = 1 << 17, SORTED = 1 << 14 };

static char cells[(CELLS + 2) * CELL_BYTES];
static uint16_t starts[RX_DECIMALS_AT_ONCE + 1];
static uint32_t places[CELLS];
static double scores[SORTED];
static rx_arena *sorting_room;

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
        rx_kernel_in_use()->multiply(&(rx_tile){a, false, SIDE, SIDE, SIDE, NULL}, b, OUTPUTS, c);
}

/* Each cell's place is known, so no number waits for the end of the one before it. */
static void parse(void *memory, size_t index, size_t worker) {
    (void)worker;
    int32_t *numbers = (int32_t *)piece_of(memory, index);
    rx_decimal_reader reader = rx_kernel_in_use()->read_decimals;
    for (size_t i = 0; reader && i < CELLS; i += RX_DECIMALS_AT_ONCE)
        reader((rx_text_cells){cells + i * CELL_BYTES, starts, 1, RX_DECIMALS_AT_ONCE}, '.', 1e4,
               &numbers[i]);
    for (size_t i = 0; !reader && i < CELLS; i++)
        rx_scan_fixed(cells + i * CELL_BYTES, '.', 4, &numbers[i]);
}

/* Adds to random places of a table of 1 MiB, as a sparse product does. */
static void scatter(void *memory, size_t index, size_t worker) {
    (void)index;
    double *table = piece_of(memory, worker % PIECES);
    for (size_t i = 0; i < CELLS; i++)
        table[places[i]] += 1;
}

static void sort(void *memory, size_t index, size_t worker) {
    (void)worker;
    rx_radix_sort(sorting_room, (rx_sort_input){.values = scores, .step = 1, .rows = SORTED},
                  (rx_sorted_row *)piece_of(memory, index));
}

static void draw_inputs(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    for (size_t i = 0; i < CELLS; i++) {
        snprintf(cells + i * CELL_BYTES, CELL_BYTES + 1, "%.4f,",
                 10 + 89 * gsl_rng_uniform(random));
        places[i] = (uint32_t)gsl_rng_uniform_int(random, TABLE);
        scores[i % SORTED] = gsl_rng_uniform(random);
    }
    for (size_t i = 0; i < RX_COUNT(starts); i++)
        starts[i] = (uint16_t)(i * CELL_BYTES);
    sorting_room = arena;
}

static rx_status measure(rx_arena *arena, void *context, rx_error *error) {
    (void)context, (void)error;
    const rx_job jobs[] = {fill, stream, multiply, parse, scatter, sort};
    draw_inputs(arena);
    double least[RX_COUNT(jobs)], gigabytes = 8e-9 * PIECES * PIECE;
    for (int trial = 0; trial < TRIALS; trial++) {
        double *memory = RX_NEW(arena, double, (size_t)PIECES *PIECE);
        for (size_t i = 0; i < RX_COUNT(jobs); i++) {
            double start = rx_clock_seconds();
            rx_parallel_for(PIECES, jobs[i], memory);
            least[i] = fmin(trial ? least[i] : INFINITY, rx_clock_seconds() - start);
        }
        rx_release(memory);
    }
    printf(
        "%zu threads fill fresh memory at %.1f GB/s, read it at %.1f GB/s, and multiply matrices "
        "at %.0f GFLOP/s.\n",
        rx_workers(), gigabytes / least[0], gigabytes / least[1],
        2e-9 * SIDE * SIDE * OUTPUTS * PRODUCTS * PIECES / least[2]);
    printf("In a second they parse %.0f million numbers, make %.0f million scattered additions, or "
           "sort %.0f million scores.\n",
           1e-6 * CELLS * PIECES / least[3], 1e-6 * CELLS * PIECES / least[4],
           1e-6 * SORTED * PIECES / least[5]);
    return RX_OK;
}

int main(void) {
    rx_error error;
    rx_set_threads(0);
    return (int)rx_guarded(measure, NULL, NULL, &error);
}
