/* Products of compressed sparse rows with dense vectors. One loop serves all of them. It is inlined
 * with constant arguments, so the compiler makes a version for each operation, each number of
 * outputs and each way to store values. */
#include "features/design/sparse.h"

#define INLINED static inline __attribute__((always_inline))

/* Outputs that one sweep over a row serves, with their values in registers. */
enum { MOST_OUTPUTS = 8 };
/* A wide model's coefficients do not fit in the cache, so they are prefetched this far ahead. */
enum { AHEAD = 256 };
/* The entries themselves are prefetched further ahead, a row's worth of cache lines at a time. */
enum { ENTRIES_AHEAD = 1024, ENTRIES_PER_LINE = 16, LINES_PER_ROW = 4 };

/* MOMENTS is the transposed product with the entries and with their squares, as two outputs. */
typedef enum { MULTIPLY, TRANSPOSE, MOMENTS } operation;

size_t rx_sparse_entries(const rx_sparse_part *part) {
    size_t entries = 0;
    for (size_t i = 0; i < part->rows.count; i++) {
        size_t row = rx_row_at(part->rows, i);
        entries += part->matrix.starts[row + 1] - part->matrix.starts[row];
    }
    return entries;
}

/* Handles one row for `group` outputs. Prefetching reads no index at or beyond `limit`. */
INLINED void run_row(operation op, size_t group, rx_sparse matrix, size_t row, size_t limit,
                     size_t stride, const double *restrict from, size_t outputs,
                     double *restrict to) {
    bool transpose = op != MULTIPLY;
    double of_row[MOST_OUTPUTS];
#pragma GCC unroll 8
    for (size_t k = 0; k < group; k++)
        of_row[k] = transpose ? from[k * stride] : 0;
    size_t end = matrix.starts[row + 1];
    const uint32_t *later = matrix.indices + (end + AHEAD <= limit ? AHEAD : 0);
#pragma GCC unroll 4
    for (size_t entry = matrix.starts[row]; entry < end; entry++) {
        __builtin_prefetch((transpose ? to : from) + later[entry] * outputs);
        double value = rx_sparse_value(&matrix, entry);
        size_t at = matrix.indices[entry] * outputs;
#pragma GCC unroll 8
        for (size_t k = 0; k < group; k++) {
            if (op == MULTIPLY)
                of_row[k] += value * from[at + k];
            else
                to[at + k] += value * of_row[k] * (op == MOMENTS && k == 1 ? value : 1);
        }
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < group; k++)
        if (!transpose)
            to[k * stride] += of_row[k];
}

INLINED void prefetch_entries(rx_sparse matrix, size_t row, size_t limit) {
    size_t first = matrix.starts[row] + ENTRIES_AHEAD;
    if (first + (size_t)LINES_PER_ROW * ENTRIES_PER_LINE > limit)
        return;
#pragma GCC unroll 4
    for (size_t line = 0; line < LINES_PER_ROW; line++) {
        __builtin_prefetch(matrix.indices + first + line * ENTRIES_PER_LINE);
        if (matrix.codes && line % 2 == 0)
            __builtin_prefetch(matrix.codes + first + line * ENTRIES_PER_LINE);
    }
}

INLINED void run(operation op, rx_sparse matrix, rx_rows rows, size_t stride, const double *from,
                 size_t outputs, double *to) {
    bool transpose = op != MULTIPLY;
    size_t limit = rows.count ? matrix.starts[rx_row_at(rows, rows.count - 1) + 1] : 0;
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i);
        prefetch_entries(matrix, row, limit);
        for (size_t k = 0; k < outputs;) {
            const double *source = from + (transpose ? k * stride + i : k);
            double *target = to + (transpose ? k : k * stride + i);
            if (outputs == 1) {
                run_row(op, 1, matrix, row, limit, stride, source, 1, target);
                k += 1;
            } else if (outputs - k >= MOST_OUTPUTS) {
                run_row(op, MOST_OUTPUTS, matrix, row, limit, stride, source, outputs, target);
                k += MOST_OUTPUTS;
            } else if (outputs - k >= 4) {
                run_row(op, 4, matrix, row, limit, stride, source, outputs, target);
                k += 4;
            } else if (outputs - k >= 2) {
                run_row(op, 2, matrix, row, limit, stride, source, outputs, target);
                k += 2;
            } else {
                run_row(op, 1, matrix, row, limit, stride, source, outputs, target);
                k += 1;
            }
        }
    }
}

/* The three calls look alike, but in each the compiler knows how values are stored. */
INLINED void run_stored(operation op, rx_sparse matrix, rx_rows rows, size_t stride,
                        const double *from, size_t outputs, double *to) {
    rx_sparse ones = {.starts = matrix.starts, .indices = matrix.indices}, uncoded = ones;
    uncoded.values = matrix.values;
    if (matrix.codes)
        run(op, matrix, rows, stride, from, outputs, to);
    else if (matrix.values)
        run(op, uncoded, rows, stride, from, outputs, to);
    else
        run(op, ones, rows, stride, from, outputs, to);
}

void rx_sparse_multiply(const rx_sparse_part *part, size_t first, size_t count, size_t stride,
                        const double *from, size_t outputs, double *to) {
    run_stored(MULTIPLY, part->matrix, rx_rows_slice(part->rows, first, count), stride,
               from + part->first_term * outputs, outputs, to);
}

void rx_sparse_transpose_multiply(const rx_sparse_part *part, size_t first, size_t count,
                                  size_t stride, const double *from, size_t outputs, double *to) {
    run_stored(TRANSPOSE, part->matrix, rx_rows_slice(part->rows, first, count), stride, from,
               outputs, to + part->first_term * outputs);
}

void rx_sparse_add_moments(const rx_sparse_part *part, size_t first, size_t count,
                           const double *weights, double *pairs) {
    run_stored(MOMENTS, part->matrix, rx_rows_slice(part->rows, first, count), 0, weights, 2,
               pairs + 2 * part->first_term);
}
