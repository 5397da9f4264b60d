#include "numeric/parallel_sum.h"

#include <gsl/gsl_cblas.h>
#include <string.h>

enum {
    LEAST_WORK = 1 << 16, /* some tens of microseconds */
    WORK_PER_SUM = 16,    /* so that clearing and adding a piece's sums costs little beside it */
    MOST_PIECES = 64,
    SUMS_AT_ONCE = 1 << 20,
    STRETCH = 1 << 12, /* of the sums, which is added up at once */
    CACHE_LINE = 8     /* doubles */
};

bool rx_worth_threads(double work) {
    return work >= 2.0 * LEAST_WORK;
}

void rx_share_out(double work, size_t count, rx_job job, void *context) {
    if (rx_worth_threads(work)) {
        rx_parallel_for(count, job, context);
        return;
    }
    for (size_t i = 0; i < count; i++)
        job(context, i, 0);
}

/* A power of two, which common counts of cores share evenly. */
static size_t count_pieces(const rx_row_sum *sum) {
    double least = (double)rx_max(LEAST_WORK, WORK_PER_SUM * sum->size);
    size_t pieces = 1, most = rx_min(MOST_PIECES, rx_blocks(sum->rows, sum->step));
    while (2 * pieces <= most && sum->work >= 2 * (double)pieces * least)
        pieces *= 2;
    return pieces;
}

/* The pieces that are under way at once, each with a slot for its sums. */
typedef struct {
    const rx_row_sum *sum;
    size_t pieces, first_piece, count;
    double *total, *slots;
    size_t slot_size;
} wave;

static void run_piece(void *context, size_t index, size_t worker) {
    const wave *w = context;
    const rx_row_sum *sum = w->sum;
    size_t piece = w->first_piece + index, steps = rx_blocks(sum->rows, sum->step);
    size_t first = steps * piece / w->pieces * sum->step;
    size_t end = rx_min(steps * (piece + 1) / w->pieces * sum->step, sum->rows);
    double *sums = w->slots + index * w->slot_size;
    memset(sums, 0, sum->size * sizeof *sums);
    sum->job(sum->context, first, end, worker, sums);
}

static void add_stretch(void *context, size_t index, size_t worker) {
    (void)worker;
    const wave *w = context;
    size_t first = index * STRETCH, size = rx_min(STRETCH, w->sum->size - first);
    for (size_t slot = w->slots == w->total ? 1 : 0; slot < w->count; slot++)
        cblas_daxpy((int)size, 1, w->slots + slot * w->slot_size + first, 1, w->total + first, 1);
}

double *rx_sum_over_rows(rx_arena *arena, double **room, const rx_row_sum *sum) {
    wave w = {.sum = sum, .pieces = count_pieces(sum)};
    w.slot_size = (rx_blocks(sum->size, CACHE_LINE) + 1) * CACHE_LINE;
    size_t workers = rx_workers();
    size_t at_once = workers * rx_max(1, SUMS_AT_ONCE / w.slot_size / workers);
    at_once = rx_min(workers == 1 ? 1 : at_once, w.pieces);
    w.total = *room = rx_grow(arena, *room, (at_once + 1) * w.slot_size, sizeof **room);

    /* The first piece's slot becomes the total. */
    for (w.slots = w.total; w.first_piece < w.pieces; w.first_piece += at_once) {
        w.count = rx_min(at_once, w.pieces - w.first_piece);
        rx_share_out(sum->work, w.count, run_piece, &w);
        rx_share_out((double)(w.count * sum->size), rx_blocks(sum->size, STRETCH), add_stretch, &w);
        w.slots = w.total + w.slot_size;
    }
    return w.total;
}
