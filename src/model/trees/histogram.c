/* Lays the training rows out as bins, and adds their gradients up by bin. Most of the time of
 * boosting on many rows is spent here. */
#include "base/parallel.h"
#include "model/trees/grow.h"

#include <string.h>

enum { BLOCK = 1024, FETCH_AHEAD = 16, WORDS_A_TURN = 8, LEAST_WORDS_A_THREAD = 1 << 15 };

typedef struct {
    const rx_binned_rows *binned;
    const rx_binner *binners;
    rx_rows rows;
    uint8_t *by_column;
    uint64_t *by_row;
} binning_job;

static void bin_block(void *context, size_t block, size_t worker) {
    (void)worker;
    const binning_job *job = context;
    size_t first = block * BLOCK, count = rx_min(BLOCK, job->rows.count - first);
    size_t words = job->binned->words;
    for (size_t c = 0; c < job->binned->column_count; c++) {
        uint8_t *bins = job->by_column + c * job->rows.count + first;
        rx_bin_cells(&job->binners[c], job->rows, first, count, bins);
        for (size_t i = 0; i < count; i++)
            job->by_row[(first + i) * words + c / 8] |= (uint64_t)bins[i] << c % 8 * 8;
    }
}

rx_binned_rows rx_bin_rows(rx_arena *arena, const rx_binning *binnings,
                           const rx_column *const *columns, size_t count, rx_rows rows) {
    rx_binner *binners = RX_NEW(arena, rx_binner, count);
    for (size_t c = 0; c < count; c++)
        binners[c] = rx_binner_new(arena, &binnings[c], columns[c]);
    rx_binned_rows binned = {rows.count, count, binnings, .words = rx_blocks(count, 8)};
    binning_job job = {&binned, binners, rows,
                       RX_NEW(arena, uint8_t, count * rows.count + RX_ROWS_AT_ONCE),
                       RX_NEW(arena, uint64_t, binned.words * rows.count)};
    rx_parallel_for(rx_blocks(rows.count, BLOCK), bin_block, &job);
    binned.by_column = job.by_column;
    binned.by_row = job.by_row;
    return binned;
}

/* The last word of a row is filled up with columns that have only bin 0. */
static size_t bins_in_use(const rx_binned_rows *binned, size_t column) {
    return column < binned->column_count ? rx_bin_count(&binned->columns[column]) : 1;
}

static inline void add_to_eight(rx_gradient_sum *histogram, uint64_t bins, rx_gradient_sum sum) {
#pragma GCC unroll 8
    for (size_t c = 0; c < 8; c++)
        histogram[c * RX_HISTOGRAM_STRIDE + (bins >> 8 * c & 255)] += sum;
}

/* A turn takes as many columns as one cache line holds of a row, so that their sums stay in the
 * cache however wide the table is. */
static void add_rows(const rx_binned_rows *binned, const rx_gradient_sum *gradients,
                     const uint32_t *rows, size_t count, rx_gradient_sum *histogram) {
    size_t words = binned->words;
    for (size_t first = 0; first < words; first += WORDS_A_TURN) {
        size_t taken = rx_min(WORDS_A_TURN, words - first);
        const uint64_t *by_row = binned->by_row + first;
        for (size_t i = 0; i < count; i++) {
            size_t ahead = rows[rx_min(i + FETCH_AHEAD, count - 1)];
            __builtin_prefetch(by_row + ahead * words);
            __builtin_prefetch(gradients + ahead);
            const uint64_t *bins = by_row + rows[i] * words;
            rx_gradient_sum sum = gradients[rows[i]];
            for (size_t word = 0; word < taken; word++)
                add_to_eight(histogram + (first + word) * 8 * RX_HISTOGRAM_STRIDE, bins[word], sum);
        }
    }
}

static void add_packed_rows(const rx_binned_rows *binned, const int64_t *gradients,
                            const uint32_t *rows, size_t count, int64_t *sums) {
    size_t words = binned->words;
    for (size_t first = 0; first < words; first += WORDS_A_TURN) {
        size_t taken = rx_min(WORDS_A_TURN, words - first);
        const uint64_t *by_row = binned->by_row + first;
        for (size_t i = 0; i < count; i++) {
            size_t ahead = rows[rx_min(i + FETCH_AHEAD, count - 1)];
            __builtin_prefetch(by_row + ahead * words);
            __builtin_prefetch(gradients + ahead);
            const uint64_t *bins = by_row + rows[i] * words, *end = bins + taken;
            int64_t sum = gradients[rows[i]], *to = sums + first * 8 * RX_HISTOGRAM_STRIDE;
            for (; bins < end; bins++, to += (size_t)8 * RX_HISTOGRAM_STRIDE) {
                uint64_t eight = *bins;
#pragma GCC unroll 8
                for (size_t c = 0; c < 8; c++)
                    to[c * RX_HISTOGRAM_STRIDE + (eight >> 8 * c & 255)] += sum;
            }
        }
    }
}

/* Moves packed sums into a histogram, and leaves them 0. */
static void unpack(const rx_binned_rows *binned, int64_t *sums, unsigned count_bits,
                   rx_gradient_sum *histogram) {
    for (size_t c = 0; c < binned->words * 8; c++) {
        size_t first = c * RX_HISTOGRAM_STRIDE;
        for (size_t at = first; at < first + bins_in_use(binned, c); at++) {
            int64_t upper = sums[at] >> RX_PACKED_COUNT_BITS, rows = sums[at] & RX_PACKED_ROWS;
            int64_t curvature = upper & ((1 << RX_PACKED_CURVATURE_BITS) - 1);
            histogram[at] += (rx_gradient_sum){upper >> RX_PACKED_CURVATURE_BITS,
                                               curvature << count_bits | rows};
            sums[at] = 0;
        }
    }
}

typedef struct {
    const rx_binned_rows *binned;
    rx_row_gradients gradients;
    const uint32_t *rows;
    size_t count, pieces;
    rx_gradient_sum *histogram, *spare;
} filling;

static rx_gradient_sum *histogram_of(const filling *job, size_t piece) {
    return piece ? job->spare + 2 * piece * rx_histogram_size(job->binned) : job->histogram;
}

static void fill_piece(void *context, size_t piece, size_t worker) {
    (void)worker;
    const filling *job = context;
    const rx_binned_rows *binned = job->binned;
    rx_gradient_sum *histogram = histogram_of(job, piece);
    for (size_t c = 0; c < binned->words * 8; c++)
        memset(histogram + c * RX_HISTOGRAM_STRIDE, 0, sizeof *histogram * bins_in_use(binned, c));
    size_t first = piece * job->count / job->pieces, end = (piece + 1) * job->count / job->pieces;
    if (job->gradients.wide) {
        add_rows(binned, job->gradients.wide, job->rows + first, end - first, histogram);
        return;
    }
    int64_t *sums = (int64_t *)(job->spare + (2 * piece + 1) * rx_histogram_size(binned));
    for (; first < end; first += RX_PACKED_ROWS) {
        add_packed_rows(binned, job->gradients.packed, job->rows + first,
                        rx_min(RX_PACKED_ROWS, end - first), sums);
        unpack(binned, sums, job->gradients.count_bits, histogram);
    }
}

static inline void combine(const rx_binned_rows *binned, rx_gradient_sum *into,
                           const rx_gradient_sum *other, bool subtract) {
    for (size_t c = 0; c < binned->column_count; c++) {
        size_t first = c * RX_HISTOGRAM_STRIDE, end = first + rx_bin_count(&binned->columns[c]);
        for (size_t at = first; at < end; at++)
            into[at] += subtract ? -other[at] : other[at];
    }
}

void rx_histogram_fill(const rx_binned_rows *binned, rx_row_gradients gradients,
                       const uint32_t *rows, size_t count, rx_gradient_sum *histogram,
                       rx_gradient_sum *spare) {
    size_t pieces = rx_min(rx_workers(), 1 + count * binned->words / LEAST_WORDS_A_THREAD);
    filling job = {binned, gradients, rows, count, pieces, histogram, spare};
    rx_parallel_for(pieces, fill_piece, &job);
    for (size_t piece = 1; piece < pieces; piece++)
        combine(binned, histogram, histogram_of(&job, piece), false);
}

void rx_histogram_subtract(const rx_binned_rows *binned, rx_gradient_sum *from,
                           const rx_gradient_sum *part) {
    combine(binned, from, part, true);
}
