/* The reference kernel: simple loops and the C library. The others are tested against it. */
#include "numeric/kernels/kernel.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

/* Every processor has vectors of this width, and a loop over single bytes would be far slower. */
#define KERNEL_TARGET
#define VECTOR_BYTES 16
#include "numeric/kernels/row_moves.h"

static bool runs_here(void) {
    return true;
}

static void sigmoid_each(size_t count, const double *x, double *out) {
    for (size_t i = 0; i < count; i++) {
        double odds = exp(-fabs(x[i]));
        out[i] = (x[i] > 0 ? 1 : odds) / (1 + odds);
    }
}

static void softplus_each(size_t count, const double *x, double *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = (x[i] > 0 ? x[i] : 0) + log1p(exp(-fabs(x[i])));
}

static void logit_each(size_t count, const double *p, double *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = fabs(p[i] - 0.5) < 0.25 ? 2 * atanh(2 * p[i] - 1) : log(p[i] / (1 - p[i]));
}

static double cross_entropy(size_t count, double *margins, const double *targets,
                            const double *weights, double *curvature) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = weights ? weights[i] : 1, margin = margins[i];
        double odds = exp(-fabs(margin)), unlikely = odds / (1 + odds);
        double miss = (margin > 0 ? 1 : 0) - targets[i];
        sum += weight * (log1p(odds) + miss * margin);
        margins[i] = weight * (margin > 0 ? miss - unlikely : miss + unlikely);
        if (curvature)
            curvature[i] = weight * unlikely / (1 + odds);
    }
    return sum;
}

static void softmax(size_t classes, size_t count, size_t stride, const double *weights,
                    double *values, double *log_totals) {
    for (size_t i = 0; i < count; i++) {
        double highest = values[i], total = 0;
        for (size_t k = 1; k < classes; k++)
            highest = values[k * stride + i] > highest ? values[k * stride + i] : highest;
        for (size_t k = 0; k < classes; k++)
            total += values[k * stride + i] = exp(values[k * stride + i] - highest);
        log_totals[i] = highest + log(total);
        double factor = (weights ? weights[i] : 1) / total;
        for (size_t k = 0; k < classes; k++)
            values[k * stride + i] *= factor;
    }
}

static void add_powers(size_t count, const double *x, const double *weights, double sums[5]) {
    double added[5] = {0};
    for (size_t i = 0; i < count; i++) {
        double term = weights ? weights[i] : 1;
#pragma GCC unroll 5
        for (size_t k = 0; k < 5; k++, term *= x[i])
            added[k] += term;
    }
    for (size_t k = 0; k < 5; k++)
        sums[k] += added[k];
}

static rx_extremes extremes(size_t count, const double *x) {
    rx_extremes found = {INFINITY, -INFINITY, false};
    for (size_t i = 0; i < count; i++) {
        found.least = x[i] < found.least ? x[i] : found.least;
        found.most = x[i] > found.most ? x[i] : found.most;
        found.has_nan |= isnan(x[i]) != 0;
    }
    return found;
}

static void add_deviations(const rx_dense_column *column, rx_rows range, const double *weights,
                           double sums[2]) {
    for (size_t i = 0; i < range.count; i++) {
        double d = rx_dense_cell(column, range.first + i) - column->centre;
        sums[0] += weights[i] * d;
        sums[1] += weights[i] * d * d;
    }
}

static void pack(const rx_dense_column *columns, size_t following, rx_rows rows,
                 const rx_tile *tile) {
    (void)following;
    for (size_t j = 0; j < tile->columns; j++)
        for (size_t i = 0; i < rows.count; i++) {
            size_t from = rx_row_at(rows, i), to = j * tile->stride + i;
            if (tile->bytes)
                ((uint8_t *)tile->cells)[to] = ((const uint8_t *)columns[j].cells)[from];
            else
                ((double *)tile->cells)[to] =
                    (rx_dense_cell(&columns[j], from) - columns[j].centre) *
                    (tile->row_factors ? tile->row_factors[i] : 1);
        }
}

static double cell(const rx_tile *tile, size_t row, size_t column) {
    size_t at = column * tile->stride + row;
    return tile->bytes ? ((const uint8_t *)tile->cells)[at] : ((const double *)tile->cells)[at];
}

static void multiply(const rx_tile *tile, const double *from, size_t outputs, double *to) {
    for (size_t j = 0; j < tile->columns; j++)
        for (size_t k = 0; k < outputs; k++)
            for (size_t i = 0; i < tile->rows; i++)
                to[k * tile->rows + i] += cell(tile, i, j) * from[j * outputs + k];
}

static void transpose_multiply(const rx_tile *tile, const double *from, size_t outputs,
                               double *to) {
    for (size_t j = 0; j < tile->columns; j++)
        for (size_t k = 0; k < outputs; k++) {
            double sum = 0;
            for (size_t i = 0; i < tile->rows; i++)
                sum += cell(tile, i, j) * from[k * tile->rows + i];
            to[j * outputs + k] += sum;
        }
}

static void multiply_in_place(const rx_dense_column *columns, size_t count, rx_rows range,
                              const double *from, double *to) {
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < range.count; i++)
            to[i] += (rx_dense_cell(&columns[j], range.first + i) - columns[j].centre) * from[j];
}

static void transpose_in_place(const rx_dense_column *columns, size_t count, rx_rows range,
                               const double *from, double *to) {
    for (size_t j = 0; j < count; j++) {
        double sum = 0;
        for (size_t i = 0; i < range.count; i++)
            sum += (rx_dense_cell(&columns[j], range.first + i) - columns[j].centre) * from[i];
        to[j] += sum;
    }
}

static void add_gram(const rx_tile *tile, double sign, size_t order, double *gram) {
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)tile->columns, (int)tile->rows, sign,
                tile->cells, (int)tile->stride, 1, gram, (int)order);
}

const rx_kernel rx_plain_kernel = {
    .name = "plain",
    .runs_here = runs_here,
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
    .multiply_in_order = multiply,
    .multiply_in_place = multiply_in_place,
    .transpose_in_place = transpose_in_place,
    .add_gram = add_gram,
    .move_rows = move_rows,
};
