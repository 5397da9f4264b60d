/* Cuts a sum over rows into chunks, runs them in parallel, and adds their results in a fixed
 * order. */
#include "numeric/parallel_sum.h"

#include <gsl/gsl_cblas.h>
#include <string.h>

enum {
    LEAST_WORK = 1 << 16, /* some tens of microseconds */
    WORK_PER_SUM = 16,    /* makes clearing and adding a chunk's sums a small part of its work */
    MOST_CHUNKS = 64,
    SUMS_AT_ONCE = 1 << 20,
    SEGMENT = 1 << 12, /* the sums that one job adds to the total */
    CACHE_LINE = 8     /* doubles */
};

bool rx_worth_threads(double work) {
    return work >= 2.0 * LEAST_WORK;
}

void rx_parallel_for_if_large(double work, size_t count, rx_job job, void *context) {
    if (rx_worth_threads(work)) {
        rx_parallel_for(count, job, context);
        return;
    }
    for (size_t i = 0; i < count; i++)
        job(context, i, 0);
}

/* The count is a power of two, which common numbers of cores share evenly. */
static size_t count_chunks(const rx_row_sum *sum) {
    double least = (double)rx_max(LEAST_WORK, WORK_PER_SUM * sum->size);
    size_t chunks = 1, most = rx_min(MOST_CHUNKS, rx_blocks(sum->rows, sum->step));
    while (2 * chunks <= most && sum->work >= 2 * (double)chunks * least)
        chunks *= 2;
    return chunks;
}

/* The chunks that run at the same time, each with a slot for its sums. */
typedef struct {
    const rx_row_sum *sum;
    size_t chunks, first_chunk, count;
    double *total, *slots;
    size_t slot_size;
} chunk_batch;

static void run_chunk(void *context, size_t index, size_t worker) {
    const chunk_batch *w = context;
    const rx_row_sum *sum = w->sum;
    size_t chunk = w->first_chunk + index, steps = rx_blocks(sum->rows, sum->step);
    size_t first = steps * chunk / w->chunks * sum->step;
    size_t end = rx_min(steps * (chunk + 1) / w->chunks * sum->step, sum->rows);
    double *sums = w->slots + index * w->slot_size;
    memset(sums, 0, sum->size * sizeof *sums);
    sum->job(sum->context, first, end, worker, sums);
}

static void add_segment(void *context, size_t index, size_t worker) {
    (void)worker;
    const chunk_batch *w = context;
    size_t first = index * SEGMENT, size = rx_min(SEGMENT, w->sum->size - first);
    for (size_t slot = w->slots == w->total ? 1 : 0; slot < w->count; slot++)
        cblas_daxpy((int)size, 1, w->slots + slot * w->slot_size + first, 1, w->total + first, 1);
}

double *rx_sum_over_rows(rx_arena *arena, double **buffer, const rx_row_sum *sum) {
    chunk_batch w = {.sum = sum, .chunks = count_chunks(sum)};
    w.slot_size = (rx_blocks(sum->size, CACHE_LINE) + 1) * CACHE_LINE;
    size_t workers = rx_workers();
    size_t at_once = workers * rx_max(1, SUMS_AT_ONCE / w.slot_size / workers);
    at_once = rx_min(workers == 1 ? 1 : at_once, w.chunks);
    w.total = *buffer = rx_grow(arena, *buffer, (at_once + 1) * w.slot_size, sizeof **buffer);

    /* The first chunk's slot becomes the total. */
    for (w.slots = w.total; w.first_chunk < w.chunks; w.first_chunk += at_once) {
        w.count = rx_min(at_once, w.chunks - w.first_chunk);
        rx_parallel_for_if_large(sum->work, w.count, run_chunk, &w);
        rx_parallel_for_if_large((double)(w.count * sum->size), rx_blocks(sum->size, SEGMENT),
                                 add_segment, &w);
        w.slots = w.total + w.slot_size;
    }
    return w.total;
}
