/* Factors the blocks of a preconditioner, and maps vectors to and from whitened coordinates. */
#include "minimize/preconditioner.h"

#include "minimize/point.h"
#include "numeric/parallel_sum.h"

#include <float.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

static double inverse_root(double diagonal) {
    return diagonal > 0 ? 1 / sqrt(diagonal) : 0;
}

/* GSL factors the lower triangle in place, so the upper one keeps the matrix for another try. */
static bool try_cholesky(size_t size, double *matrix, double ridge) {
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < i; j++)
            matrix[i * size + j] = matrix[j * size + i];
        matrix[i * size + i] = 1 + ridge;
    }
    gsl_matrix_view view = gsl_matrix_view_array(matrix, size, size);
    return gsl_linalg_cholesky_decomp1(&view.matrix) == GSL_SUCCESS;
}

rx_hessian_block rx_hessian_block_dense(rx_arena *arena, size_t size, double *matrix) {
    double *scales = RX_NEW(arena, double, size);
    for (size_t i = 0; i < size; i++)
        scales[i] = inverse_root(matrix[i * size + i]);
    for (size_t i = 0; i < size; i++)
        for (size_t j = i + 1; j < size; j++)
            matrix[i * size + j] = matrix[i * size + j] * scales[i] * scales[j];
    /* Entries are within [-1, 1], so a ridge of `size` makes the diagonal dominant. */
    double ridge = 4 * DBL_EPSILON;
    while (!try_cholesky(size, matrix, ridge) && ridge < (double)size)
        ridge *= 16;
    return (rx_hessian_block){.size = size, .scales = scales, .lower = matrix};
}

rx_hessian_block rx_hessian_block_centred(size_t size, double *first_row, double *diagonal) {
    double first = diagonal[0];
    for (size_t i = 1; i < size; i++) {
        double centre = first > 0 ? first_row[i] / first : 0;
        double spread = diagonal[i] - centre * first_row[i], rounding = 1e-12 * diagonal[i];
        diagonal[i] = inverse_root(spread > rounding ? spread : rounding);
        first_row[i] = centre;
    }
    diagonal[0] = inverse_root(first);
    first_row[0] = 0;
    return (rx_hessian_block){.size = size, .scales = diagonal, .centres = first_row};
}

static void solve_triangular(const rx_hessian_block *factor, enum CBLAS_TRANSPOSE transpose,
                             double *x) {
    int size = (int)factor->size;
    cblas_dtrsv(CblasRowMajor, CblasLower, transpose, CblasNonUnit, size, factor->lower, size, x,
                1);
}

static void deflate(const rx_hessian_block *factor, double *x) {
    for (size_t k = 0; k < factor->deflated; k++) {
        const double *direction = factor->eigenvectors + k * factor->size;
        double along = rx_inner_product(factor->size, direction, x);
        rx_add_multiple(factor->size, -factor->reductions[k] * along, direction, x);
    }
}

static void subtract_block_means(const rx_preconditioner *p, double *x) {
    size_t size = p->factors->size;
    for (size_t i = 0; p->zero_sum && i < size; i++) {
        double sum = 0;
        for (size_t block = 0; block < p->blocks; block++)
            sum += x[block * size + i];
        double mean = sum / (double)p->blocks;
        for (size_t block = 0; block < p->blocks; block++)
            x[block * size + i] -= mean;
    }
}

static void copy_vector(const rx_preconditioner *p, const double *from, double *to) {
    if (from != to)
        memcpy(to, from, p->blocks * p->factors->size * sizeof *to);
}

typedef struct {
    const rx_preconditioner *preconditioner;
    double *x;
} block_job;

static void whiten_block(void *context, size_t block, size_t worker) {
    (void)worker;
    const block_job *job = context;
    const rx_hessian_block *factor = &job->preconditioner->factors[block];
    double *x = job->x + block * factor->size;
    if (!factor->lower)
        rx_add_multiple(factor->size, -x[0], factor->centres, x);
    rx_multiply_each(factor->size, factor->scales, x);
    if (factor->lower)
        solve_triangular(factor, CblasNoTrans, x);
    deflate(factor, x);
}

static void unwhiten_block(void *context, size_t block, size_t worker) {
    (void)worker;
    const block_job *job = context;
    const rx_hessian_block *factor = &job->preconditioner->factors[block];
    double *x = job->x + block * factor->size;
    deflate(factor, x);
    if (factor->lower)
        solve_triangular(factor, CblasTrans, x);
    rx_multiply_each(factor->size, factor->scales, x);
    if (!factor->lower)
        x[0] -= rx_inner_product(factor->size, factor->centres, x);
}

static void for_each_block(const rx_preconditioner *p, rx_job job, double *x) {
    size_t size = p->factors->size, entries = p->factors->lower ? size * size / 2 : size;
    rx_parallel_for_if_large((double)(p->blocks * entries), p->blocks, job, &(block_job){p, x});
}

void rx_whiten(const rx_preconditioner *preconditioner, const double *gradient, double *whitened) {
    copy_vector(preconditioner, gradient, whitened);
    subtract_block_means(preconditioner, whitened);
    for_each_block(preconditioner, whiten_block, whitened);
}

void rx_unwhiten(const rx_preconditioner *preconditioner, const double *whitened, double *step) {
    copy_vector(preconditioner, whitened, step);
    for_each_block(preconditioner, unwhiten_block, step);
    subtract_block_means(preconditioner, step);
}
