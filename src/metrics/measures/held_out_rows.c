/* Pooling of folds, and parallel sums over rows. */
#include "metrics/measures/held_out_rows.h"
#include "base/parallel.h"

#include <string.h>

/* Copies a fold's items into place, making the pooled array when it is first needed. */
static const void *pool_items(rx_arena *arena, const void *pooled, size_t rows, size_t at,
                              const void *items, size_t count, size_t size) {
    if (!items)
        return pooled;
    char *all = pooled ? (char *)pooled : rx_alloc(arena, rows, size);
    memcpy(all + at * size, items, count * size);
    return all;
}

rx_truth rx_pooled_truth(rx_arena *arena, const rx_fold_scores *scored) {
    if (scored->fold_count == 1)
        return scored->folds->truth;
    rx_truth all = {0};
    for (size_t fold = 0; fold < scored->fold_count; fold++)
        all.rows += scored->folds[fold].truth.rows;
    for (size_t fold = 0, at = 0; fold < scored->fold_count; fold++) {
        const rx_truth *part = &scored->folds[fold].truth;
        size_t rows = all.rows, count = part->rows;
        all.labels = pool_items(arena, all.labels, rows, at, part->labels, count, sizeof(rx_label));
        all.values = pool_items(arena, all.values, rows, at, part->values, count, sizeof(double));
        all.weights =
            pool_items(arena, all.weights, rows, at, part->weights, count, sizeof(double));
        all.groups = pool_items(arena, all.groups, rows, at, part->groups, count, sizeof(uint32_t));
        all.costs = pool_items(arena, all.costs, rows, at, part->costs, count, sizeof(rx_row_cost));
        at += count;
    }
    return all;
}

static rx_series fold_series(const rx_fold_scores *scored, size_t fold, rx_score_kind kind,
                             size_t column) {
    const rx_scores *scores = &scored->scores[fold];
    const double *arrays[] = {scores->raw, scores->probability, scores->log_odds};
    return rx_series_of(scored->outcome, &scored->folds[fold].truth, scores, arrays[kind], column);
}

rx_series rx_pooled_series(rx_arena *arena, const rx_fold_scores *scored, const rx_truth *pooled,
                           rx_score_kind kind, size_t column) {
    if (scored->fold_count == 1)
        return fold_series(scored, 0, kind, column);
    double *values = RX_NEW(arena, double, pooled->rows), *next = values;
    for (size_t fold = 0; fold < scored->fold_count; fold++) {
        rx_series part = fold_series(scored, fold, kind, column);
        for (size_t row = 0; row < part.truth->rows; row++)
            *next++ = part.values[row * part.step];
    }
    return (rx_series){pooled, rx_class_of_column(scored->outcome, column), values, 1};
}

typedef struct {
    rx_block_adder add;
    const void *context;
    size_t rows, chunk_rows;
    double *sums;
    size_t stride;
} summation;

static void sum_chunk(void *context, size_t chunk, size_t worker) {
    (void)worker;
    const summation *job = context;
    size_t end = rx_min(job->rows, (chunk + 1) * job->chunk_rows);
    for (size_t row = chunk * job->chunk_rows; row < end; row += RX_ROW_BLOCK)
        job->add(job->context, row, rx_min(RX_ROW_BLOCK, end - row),
                 job->sums + chunk * job->stride);
}

void rx_sum_blocks(rx_arena *scratch, size_t rows, rx_block_adder add, const void *context,
                   void *sums, size_t size) {
    enum { LEAST_CHUNK = 32 * RX_ROW_BLOCK, CACHE_LINES = 16 };
    size_t width = size / sizeof(double);
    /* Chunks' sums lie apart, since threads that write to one cache line slow each other. */
    summation job = {add, context, rows, rx_max(LEAST_CHUNK, size), sums, width + CACHE_LINES};
    size_t chunks = rx_blocks(rows, job.chunk_rows);
    if (chunks <= 1) {
        sum_chunk(&job, 0, 0);
        return;
    }
    job.sums = RX_NEW(scratch, double, chunks *job.stride);
    rx_parallel_for(chunks, sum_chunk, &job);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        for (size_t i = 0; i < width; i++)
            ((double *)sums)[i] += job.sums[chunk * job.stride + i];
    rx_release(job.sums);
}
