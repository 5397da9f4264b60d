/* The matrix products of a vector kernel, and its table. Products are computed in blocks whose sums
 * stay in registers. The arguments that give a block's size are constants after inlining. */
#ifndef RX_NUMERIC_KERNELS_SIMD_KERNEL_H
#define RX_NUMERIC_KERNELS_SIMD_KERNEL_H

#define VECTOR_BYTES (LANES * sizeof(double))
#include "numeric/kernels/row_moves.h"
#include "numeric/kernels/simd_in_place.h"
#include "numeric/kernels/simd_math.h"
#include "numeric/kernels/simd_pack.h"
#include "numeric/kernels/simd_summaries.h"

/* A block's sums take up to three quarters of the registers: 16 with four lanes, 32 with eight. */
enum { MOST_SUMS = 3 * LANES, MOST_OUTPUTS = 6, MOST_VECTORS = 8 };

typedef enum { MULTIPLY, MULTIPLY_IN_ORDER, TRANSPOSE_MULTIPLY } operation;

/* Loads one vector of cells, which `uses` products will read. */
SIMD_INLINE vector load_cells(rx_tile tile, size_t uses, size_t at) {
    if (tile.bytes)
        return load_bytes((const uint8_t *)tile.cells + at);
    vector x = load((const double *)tile.cells + at);
    return uses > 1 ? in_register(x) : x;
}

typedef struct {
    const double *first;
    size_t column_step, output_step;
} factors;

/* Adds X b over all columns, for `vectors` vectors of rows from `row` and for `group` outputs. */
SIMD_INLINE void multiply_block(rx_tile tile, bool in_order, size_t group, size_t vectors,
                                size_t row, factors from, double *to) {
    vector sums[MOST_OUTPUTS][MOST_VECTORS];
#pragma GCC unroll 32
    for (size_t s = 0; s < group * vectors; s++)
        sums[s / vectors][s % vectors] =
            load(to + s / vectors * tile.rows + row + s % vectors * LANES);
    for (size_t j = 0; j < tile.columns; j++) {
        vector x[MOST_VECTORS];
#pragma GCC unroll 8
        for (size_t v = 0; v < vectors; v++)
            x[v] = load_cells(tile, group, j * tile.stride + row + v * LANES);
#pragma GCC unroll 32
        for (size_t s = 0; s < group * vectors; s++) {
            size_t k = s / vectors, v = s % vectors;
            vector coefficient = broadcast(from.first[j * from.column_step + k * from.output_step]);
            sums[k][v] =
                in_order ? sums[k][v] + x[v] * coefficient : fmadd(x[v], coefficient, sums[k][v]);
        }
    }
#pragma GCC unroll 32
    for (size_t s = 0; s < group * vectors; s++)
        store(to + s / vectors * tile.rows + row + s % vectors * LANES,
              sums[s / vectors][s % vectors]);
}

/* Adds X' r over all rows, for `columns` columns from `first` and for `group` outputs whose values
 * are `stride` apart. */
SIMD_INLINE void transpose_block(rx_tile tile, size_t group, size_t columns, size_t first,
                                 const double *from, size_t stride, size_t outputs, double *to) {
    vector sums[MOST_OUTPUTS][MOST_VECTORS];
#pragma GCC unroll 32
    for (size_t s = 0; s < group * columns; s++)
        sums[s / columns][s % columns] = broadcast(0);
    for (size_t row = 0; row < tile.rows; row += LANES) {
        vector x[MOST_VECTORS];
#pragma GCC unroll 8
        for (size_t j = 0; j < columns; j++)
            x[j] = load_cells(tile, group, (first + j) * tile.stride + row);
#pragma GCC unroll 16
        for (size_t k = 0; k < group; k++) {
            vector slopes = in_register(load(from + k * stride + row));
#pragma GCC unroll 8
            for (size_t j = 0; j < columns; j++)
                sums[k][j] = fmadd(x[j], slopes, sums[k][j]);
        }
    }
#pragma GCC unroll 32
    for (size_t s = 0; s < group * columns; s++)
        to[(first + s % columns) * outputs + s / columns] +=
            horizontal_sum(sums[s / columns][s % columns]);
}

/* The outputs first .. first + group - 1. */
SIMD_INLINE void run_group(operation op, rx_tile tile, size_t group, size_t first,
                           const double *from, size_t outputs, double *to) {
    size_t breadth = group == 1 ? MOST_VECTORS : 4 * group <= MOST_SUMS ? 4 : 2;
    if (op == TRANSPOSE_MULTIPLY) {
        for (size_t j = 0; j < tile.columns; j += breadth)
            transpose_block(tile, group, breadth, j, from + first * tile.rows, tile.rows, outputs,
                            to + first);
        return;
    }
    for (size_t row = 0; row < tile.rows; row += breadth * LANES)
        multiply_block(tile, op == MULTIPLY_IN_ORDER, group, breadth, row,
                       (factors){from + first, outputs, 1}, to + first * tile.rows);
}

/* Cuts the outputs into groups of nearly one size, and makes that size a constant. */
SIMD_INLINE void run(operation op, rx_tile tile, bool bytes, const double *from, size_t outputs,
                     double *to) {
    tile.bytes = bytes;
    for (size_t first = 0, group; first < outputs; first += group) {
        group = rx_blocks(outputs - first, rx_blocks(outputs - first, MOST_OUTPUTS));
        if (group == 1)
            run_group(op, tile, 1, first, from, outputs, to);
        else if (group == 2)
            run_group(op, tile, 2, first, from, outputs, to);
        else if (group == 3)
            run_group(op, tile, 3, first, from, outputs, to);
        else if (group == 4)
            run_group(op, tile, 4, first, from, outputs, to);
        else if (group == 5)
            run_group(op, tile, 5, first, from, outputs, to);
        else
            run_group(op, tile, MOST_OUTPUTS, first, from, outputs, to);
    }
}

static KERNEL_TARGET void multiply(const rx_tile *tile, const double *from, size_t outputs,
                                   double *to) {
    if (tile->bytes)
        run(MULTIPLY, *tile, true, from, outputs, to);
    else
        run(MULTIPLY, *tile, false, from, outputs, to);
}

static KERNEL_TARGET void transpose_multiply(const rx_tile *tile, const double *from,
                                             size_t outputs, double *to) {
    if (tile->bytes)
        run(TRANSPOSE_MULTIPLY, *tile, true, from, outputs, to);
    else
        run(TRANSPOSE_MULTIPLY, *tile, false, from, outputs, to);
}

static KERNEL_TARGET void multiply_in_order(const rx_tile *tile, const double *from, size_t outputs,
                                            double *to) {
    run(MULTIPLY_IN_ORDER, *tile, false, from, outputs, to);
}

enum { PANEL_VECTORS = MOST_SUMS / MOST_OUTPUTS, PANEL = PANEL_VECTORS * LANES };

/* Transposes a panel of columns, so that multiply_block() gives their products with all later
 * columns. The last panel moves left to stay within `gram`, and is 0 where it overlaps. */
SIMD_INLINE void add_gram_panel(rx_tile tile, size_t first, size_t order, double *gram) {
    _Alignas(vector) double transposed[RX_GRAM_ROWS * PANEL];
    const double *cells = tile.cells;
    size_t left = rx_min(first, order - PANEL);
    for (size_t j = 0; j < PANEL; j++)
        for (size_t row = 0; row < tile.rows; row++)
            transposed[row * PANEL + j] =
                left + j < first ? 0 : cells[(left + j) * tile.stride + row];
    rx_tile panel = {.cells = transposed, .rows = order, .columns = tile.rows, .stride = PANEL};
    for (size_t k = first - first % MOST_OUTPUTS; k < tile.columns; k += MOST_OUTPUTS)
        multiply_block(panel, false, MOST_OUTPUTS, PANEL_VECTORS, 0,
                       (factors){cells + k * tile.stride, 1, tile.stride}, gram + k * order + left);
}

/* BLAS is slower where columns are few, and several times so on a processor newer than itself. */
static KERNEL_TARGET void add_gram(const rx_tile *tile, double sign, size_t order, double *gram) {
    enum { FEW_COLUMNS = 200, GROUP = 4, BREADTH = MOST_SUMS / GROUP };
    rx_tile doubles = *tile;
    doubles.bytes = false;
    if (sign < 0)
        rx_plain_kernel.add_gram(tile, sign, order, gram);
    else if (order > FEW_COLUMNS)
        for (size_t first = 0; first < tile->columns; first += PANEL)
            add_gram_panel(doubles, first, order, gram);
    else
        for (size_t j = 0; j < tile->columns; j += BREADTH)
            for (size_t k = 0; k < rx_min(j + BREADTH, tile->columns); k += GROUP)
                transpose_block(doubles, GROUP, BREADTH, j,
                                (const double *)tile->cells + k * tile->stride, tile->stride, order,
                                gram + k);
}

const rx_kernel KERNEL = {
    .name = KERNEL_NAME,
    .runs_here = runs_here,
#ifdef __x86_64__
    .read_decimals = rx_avx2_read_decimals,
#endif
    .sigmoid = sigmoid_each,
    .softplus = softplus_each,
    .logit = logit_each,
    .cross_entropy = cross_entropy,
    .softmax = softmax,
    .add_powers = add_powers,
    .extremes = extremes,
    .add_deviations = add_deviations,
    .pack = pack,
    .multiply = multiply,
    .transpose_multiply = transpose_multiply,
    .multiply_in_order = multiply_in_order,
    .multiply_in_place = multiply_in_place,
    .transpose_in_place = transpose_in_place,
    .add_gram = add_gram,
    .move_rows = move_rows,
};

#endif
