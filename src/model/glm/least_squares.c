/* Factors X'WX for a design X. Cholesky's method on the Gram matrix is fast but squares the
 * condition number, so QR of the rows takes over where that would leave too few digits. */
#include "model/glm/least_squares.h"

#include "base/parallel.h"
#include "numeric/qr.h"

#include <math.h>
#include <string.h>

enum { QR_ROWS = 256 };

/* QR counts as quick while rows * terms^2 stays below this. */
static const double QUICK_QR = 5e8;

/* Rows first .. first + count - 1 of sqrt(weight) * [X y]. */
static void weighted_rows(const rx_least_squares *squares, size_t first, size_t count,
                          double *plain, double *rows) {
    size_t width = rx_design_width(squares->design);
    rx_design_copy_rows(squares->design, first, count, plain);
    for (size_t i = 0; i < count; i++) {
        double root = squares->weights ? sqrt(squares->weights[first + i]) : 1;
        double *row = rows + i * (width + 1);
        for (size_t j = 0; j < width; j++)
            row[j] = root * plain[i * width + j];
        row[width] = squares->targets ? root * squares->targets[first + i] : 0;
    }
}

/* The same for several predictors: each row x becomes the Kronecker product of its matrix and x. */
static void mixed_rows(const rx_least_squares *squares, size_t first, size_t count, double *plain,
                       double *rows) {
    size_t width = rx_design_width(squares->design), runs = squares->runs;
    const double *mix = squares->mixes + first * runs * runs;
    rx_design_copy_rows(squares->design, first, count, plain);
    for (size_t i = 0; i < count * runs; i++) {
        for (size_t run = 0; run < runs; run++, mix++)
            for (size_t j = 0; j < width; j++)
                *rows++ = *mix * plain[i / runs * width + j];
        *rows++ = 0;
    }
}

rx_cholesky rx_qr_factor(rx_arena *arena, const rx_least_squares *squares) {
    size_t runs = squares->mixes ? squares->runs : 1, rows = rx_design_rows(squares->design);
    size_t width = runs * rx_design_width(squares->design);
    size_t order = width + 1, block = rx_blocks(rx_max(QR_ROWS, order), runs);
    rx_arena *scratch = rx_arena_new(arena);
    double *top = RX_NEW(scratch, double, order *order);
    double *plain = RX_NEW(scratch, double, block *width);
    double *below = RX_NEW(scratch, double, block *runs *order);
    double *work = RX_NEW(scratch, double, order *order);
    for (size_t j = 1; j < width; j++)
        top[j * order + j] = sqrt(squares->l2);
    for (size_t first = 0; first < rows; first += block) {
        size_t count = rx_min(block, rows - first);
        (squares->mixes ? mixed_rows : weighted_rows)(squares, first, count, plain, below);
        rx_qr_add_rows(order, top, count * runs, below, work);
    }

    rx_cholesky factor = {.order = width,
                          .r = RX_NEW(arena, double, width *width),
                          .dropped = RX_NEW(arena, bool, width),
                          .projection = RX_NEW(arena, double, width)};
    for (size_t j = 0; j < width; j++) {
        memcpy(factor.r + j * width + j, top + j * order + j, (width - j) * sizeof *top);
        factor.projection[j] = top[j * order + width];
    }
    rx_arena_free(scratch);
    for (size_t j = 0; j < width; j++)
        if ((squares->absent && squares->absent[j]) || factor.r[j * width + j] == 0)
            rx_cholesky_drop(&factor, j);
    return factor;
}

/* The rounding error in what the earlier terms leave of a term. A small difference of large terms
 * inherits all of their rounding errors. */
static double remainder_error(rx_arena *scratch, const rx_cholesky *factor, size_t term,
                              const double *rounding_errors) {
    double error = 0, *combination = RX_NEW(scratch, double, factor->order);
    rx_cholesky_remainder(factor, term, combination);
    for (size_t j = 0; j <= term; j++)
        error += fabs(combination[j]) * rounding_errors[j];
    rx_release(combination);
    return error;
}

rx_cholesky rx_qr_full_rank(rx_arena *arena, const rx_least_squares *squares, double tolerance) {
    rx_cholesky factor = rx_qr_factor(arena, squares);
    size_t order = factor.order;
    for (size_t j = 0; j < order; j++) {
        double squared_length = 0;
        for (size_t i = 0; i <= j; i++)
            squared_length += factor.r[i * order + j] * factor.r[i * order + j];
        double error = squares->rounding_errors
                           ? remainder_error(arena, &factor, j, squares->rounding_errors)
                           : 0;
        if (fabs(factor.r[j * order + j]) <= tolerance * sqrt(squared_length) + error)
            rx_cholesky_drop(&factor, j);
    }
    return factor;
}

bool rx_prefers_qr(rx_arena *scratch, const rx_design *design, const bool *absent, size_t runs) {
    size_t width = rx_design_width(design);
    double order = (double)(runs * width);
    if ((double)(runs * rx_design_rows(design)) * order * order > QUICK_QR)
        return false;
    double *gram = RX_NEW(scratch, double, width *width);
    rx_design_gram(design, NULL, gram);
    bool doubtful = rx_cholesky_of_gram(scratch, gram, width, absent, 1e-3).least_share == 0;
    rx_release(gram);
    return doubtful;
}

static double *project(rx_arena *arena, const rx_cholesky *factor,
                       const rx_least_squares *squares) {
    size_t rows = rx_design_rows(squares->design);
    double *projection = RX_NEW(arena, double, factor->order);
    double *weighted = rx_copy(arena, squares->targets, rows, sizeof *weighted);
    for (size_t i = 0; squares->weights && i < rows; i++)
        weighted[i] *= squares->weights[i];
    rx_design_transpose_multiply(squares->design, weighted, 1, projection);
    rx_release(weighted);
    rx_cholesky_whiten(factor, projection);
    return projection;
}

rx_cholesky rx_factor_least_squares(rx_arena *arena, const rx_least_squares *squares,
                                    const double *gram, double wanted) {
    size_t width = rx_design_width(squares->design);
    /* QR fills in a sparse design and costs far more there, so it is the last resort. */
    if (rx_design_entries(squares->design) * 20 <
        (double)width * (double)rx_design_rows(squares->design))
        wanted = fmin(wanted, 1e-9);
    double *matrix = RX_NEW(arena, double, width *width);
    if (gram)
        memcpy(matrix, gram, width * width * sizeof *gram);
    else
        rx_design_gram(squares->design, squares->weights, matrix);
    for (size_t j = 1; j < width; j++)
        matrix[j * width + j] += squares->l2;
    rx_cholesky factor = rx_cholesky_of_gram(arena, matrix, width, squares->absent, wanted);
    if (factor.least_share == 0) {
        rx_release(matrix);
        return rx_qr_factor(arena, squares);
    }
    if (squares->targets)
        factor.projection = project(arena, &factor, squares);
    return factor;
}
