/* The recursive QR factorisation of Elmroth and Gustavson (2000), for a triangle stacked on a block
 * of rows. GSL has one only from version 2.7 on. The reflections of a range of columns are kept as
 * I - V T V', where V is an identity matrix stacked on what those columns of the rows then hold. */
#include "numeric/qr.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

typedef struct {
    int order, count;
    double *r, *rows, *t;
} stack;

static double *entry(const stack *s, double *matrix, int row, int column) {
    return matrix + (size_t)row * (size_t)s->order + column;
}

/* Finds the reflection that moves all of a column's length into its diagonal entry. */
static void reflect_column(const stack *s, int j) {
    double *column = s->rows + j, *diagonal = entry(s, s->r, j, j), old = *diagonal;
    double below = cblas_dnrm2(s->count, column, s->order);
    *entry(s, s->t, j, j) = 0;
    if (below == 0)
        return;
    *diagonal = old >= 0 ? -hypot(old, below) : hypot(old, below);
    *entry(s, s->t, j, j) = (*diagonal - old) / *diagonal;
    /* The reciprocal of a subnormal number may overflow, so that division takes two steps. */
    double pivot = old - *diagonal, part = fabs(pivot) > DBL_MIN ? 1 : DBL_EPSILON;
    cblas_dscal(s->count, part / pivot, column, s->order);
    if (part != 1)
        cblas_dscal(s->count, 1 / part, column, s->order);
}

static void factor_columns(const stack *s, int first, int end) {
    if (end - first == 1) {
        reflect_column(s, first);
        return;
    }
    int left = (end - first) / 2, middle = first + left, right = end - middle, n = s->order;
    double *v = s->rows + first, *rest = s->rows + middle;
    double *t_left = entry(s, s->t, first, first), *corner = entry(s, s->t, first, middle);
    factor_columns(s, first, middle);

    /* Apply the left half's reflections to the right half, with T's corner as work space. */
    for (int i = first; i < middle; i++)
        memcpy(entry(s, s->t, i, middle), entry(s, s->r, i, middle), (size_t)right * sizeof *v);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, left, right, s->count, 1, v, n, rest, n, 1,
                corner, n);
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, left, right, 1,
                t_left, n, corner, n);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, s->count, right, left, -1, v, n, corner,
                n, 1, rest, n);
    for (int i = first; i < middle; i++)
        for (int j = middle; j < end; j++)
            *entry(s, s->r, i, j) -= *entry(s, s->t, i, j);
    factor_columns(s, middle, end);

    /* Join the two halves' reflections, unless no column is left to apply them to. */
    if (end == n)
        return;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, left, right, s->count, 1, v, n, rest, n, 0,
                corner, n);
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, left, right, -1,
                t_left, n, corner, n);
    cblas_dtrmm(CblasRowMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, left, right, 1,
                entry(s, s->t, middle, middle), n, corner, n);
}

void rx_qr_add_rows(size_t order, double *r, size_t count, double *rows, double *work) {
    factor_columns(&(stack){(int)order, (int)count, r, rows, work}, 0, (int)order);
}
