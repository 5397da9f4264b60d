/* A blocked Cholesky factorisation that skips dependent columns, where GSL's would fail or return
 * noise, and the solves that go with it. */
#include "numeric/cholesky.h"

#include "base/parallel.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

enum { PANEL = 48 };

static void make_identity_row(rx_cholesky *factor, size_t column) {
    double *row = factor->r + column * factor->order;
    memset(row, 0, factor->order * sizeof *row);
    row[column] = 1;
    factor->dropped[column] = true;
}

/* Finishes a row from which the panels before `first` have been subtracted already. */
static void factor_row(rx_cholesky *factor, size_t first, size_t column, double diagonal,
                       double tolerance) {
    size_t order = factor->order;
    double *row = factor->r + column * order, *above = factor->r + first * order + column;
    if (factor->dropped[column] || diagonal == 0) {
        make_identity_row(factor, column);
        return;
    }
    if (column > first)
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)(column - first), (int)(order - column), -1,
                    above, (int)order, above, (int)order, 1, row + column, 1);
    double share = row[column] / diagonal;
    if (!(share > tolerance)) {
        factor->least_share = 0;
        make_identity_row(factor, column);
        return;
    }
    factor->least_share = fmin(factor->least_share, share);
    memset(row, 0, column * sizeof *row);
    cblas_dscal((int)(order - column), 1 / sqrt(row[column]), row + column, 1);
}

rx_cholesky rx_cholesky_of_gram(rx_arena *arena, double *gram, size_t order, const bool *absent,
                                double tolerance) {
    rx_cholesky factor = {
        .order = order, .r = gram, .dropped = RX_NEW(arena, bool, order), .least_share = 1};
    if (absent)
        memcpy(factor.dropped, absent, order * sizeof *absent);
    double *diagonal = RX_NEW(arena, double, order);
    cblas_dcopy((int)order, gram, (int)order + 1, diagonal, 1);
    for (size_t first = 0; first < order; first += PANEL) {
        size_t end = rx_min(first + PANEL, order);
        for (size_t column = first; column < end; column++)
            factor_row(&factor, first, column, diagonal[column], tolerance);
        if (end < order)
            cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, (int)(order - end),
                        (int)(end - first), -1, gram + first * order + end, (int)order, 1,
                        gram + end * order + end, (int)order);
    }
    rx_release(diagonal);
    return factor;
}

double rx_cholesky_drop(rx_cholesky *factor, size_t column) {
    size_t order = factor->order;
    double *spare = factor->r + column * order, *projection = factor->projection;
    if (factor->dropped[column])
        return 0;
    /* Givens rotations fold the column's row into the rows below it. */
    for (size_t j = column + 1; j < order; j++) {
        if (factor->dropped[j] || spare[j] == 0)
            continue;
        double *row = factor->r + j * order, length = hypot(row[j], spare[j]);
        double cosine = row[j] / length, sine = spare[j] / length;
        cblas_drot((int)(order - j), row + j, 1, spare + j, 1, cosine, sine);
        if (projection)
            cblas_drot(1, projection + j, 1, projection + column, 1, cosine, sine);
    }
    make_identity_row(factor, column);
    if (!projection)
        return 0;
    double lost = projection[column];
    projection[column] = 0;
    return lost * lost;
}

static void clear_dropped(const rx_cholesky *factor, size_t count, double *vector) {
    for (size_t j = 0; j < count; j++)
        if (factor->dropped[j])
            vector[j] = 0;
}

static void substitute(const rx_cholesky *factor, enum CBLAS_TRANSPOSE transpose, size_t count,
                       double *vector) {
    clear_dropped(factor, count, vector);
    cblas_dtrsv(CblasRowMajor, CblasUpper, transpose, CblasNonUnit, (int)count, factor->r,
                (int)factor->order, vector, 1);
    clear_dropped(factor, count, vector);
}

void rx_cholesky_whiten(const rx_cholesky *factor, double *vector) {
    substitute(factor, CblasTrans, factor->order, vector);
}

void rx_cholesky_unwhiten(const rx_cholesky *factor, double *vector) {
    substitute(factor, CblasNoTrans, factor->order, vector);
}

void rx_cholesky_solve(const rx_cholesky *factor, double *vector) {
    rx_cholesky_whiten(factor, vector);
    rx_cholesky_unwhiten(factor, vector);
}

void rx_cholesky_remainder(const rx_cholesky *factor, size_t column, double *coefficients) {
    for (size_t j = 0; j < factor->order; j++)
        coefficients[j] = j < column ? -factor->r[j * factor->order + column] : 0;
    substitute(factor, CblasNoTrans, column, coefficients);
    coefficients[column] = 1;
}

void rx_cholesky_whiten_rows(const rx_cholesky *factor, double *rows, size_t count) {
    int order = (int)factor->order;
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, (int)count,
                order, 1, factor->r, order, rows, order);
    for (size_t i = 0; i < count; i++)
        clear_dropped(factor, factor->order, rows + i * factor->order);
}
