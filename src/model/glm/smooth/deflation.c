/* Finds the leading eigenvectors of the whitened Hessian by subspace iteration from random vectors
 * (Halko, Martinsson and Tropp 2011). One pass over the rows serves all the vectors. */
#include "model/glm/smooth/deflation.h"

#include "base/random.h"

#include <gsl/gsl_eigen.h>

enum { COUNT = RX_DEFLATED_DIRECTIONS, ROUNDS = 2 };

static void weigh_margins(void *context, size_t first, size_t count, double *values, double *sums) {
    (void)sums;
    const double *weights = *(const double **)context + first;
    for (size_t k = 0; k < COUNT; k++)
        for (size_t i = 0; i < count; i++)
            values[k * count + i] *= weights[i];
}

/* `vectors` are overwritten. The products lack the division by the total weight. */
static void multiply_by_hessian(const rx_objective *o, double l2, const double *weights,
                                rx_hessian_block *factor, double *vectors, double *products) {
    rx_preconditioner diagonal = {.blocks = 1, .factors = factor};
    size_t width = o->width;
    for (size_t at = 0; at < COUNT * width; at += width)
        rx_unwhiten(&diagonal, vectors + at, vectors + at);
    rx_design_pass(o->problem->sample.design, vectors, COUNT, weigh_margins, &weights, NULL,
                   products);
    for (size_t at = 0; at < COUNT * width; at += width) {
        rx_add_multiple(width - 1, l2, vectors + at + 1, products + at + 1);
        rx_whiten(&diagonal, products + at, products + at);
    }
}

static void free_workspace(void *workspace) {
    gsl_eigen_symmv_free(workspace);
}

/* The singular values of `products`, falling, and its singular vectors. False if it has too low a
 * rank for them. */
static bool decompose(rx_arena *scratch, size_t width, const double *products, double *values,
                      double *vectors) {
    double gram[COUNT * COUNT], rotation[COUNT * COUNT];
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, COUNT, COUNT, (int)width, 1, products,
                (int)width, products, (int)width, 0, gram, COUNT);
    if (!isfinite(cblas_ddot(COUNT * COUNT, gram, 1, gram, 1)))
        return false;
    gsl_matrix_view gram_view = gsl_matrix_view_array(gram, COUNT, COUNT),
                    rotation_view = gsl_matrix_view_array(rotation, COUNT, COUNT);
    gsl_vector_view squares = gsl_vector_view_array(values, COUNT);
    gsl_eigen_symmv(&gram_view.matrix, &squares.vector, &rotation_view.matrix,
                    rx_own(scratch, gsl_eigen_symmv_alloc(COUNT), free_workspace));
    gsl_eigen_symmv_sort(&squares.vector, &rotation_view.matrix, GSL_EIGEN_SORT_VAL_DESC);
    if (!(values[COUNT - 1] > 1e-13 * values[0]))
        return false;
    for (size_t k = 0; k < COUNT; k++) {
        values[k] = sqrt(values[k]);
        cblas_dscal(COUNT, 1 / values[k], rotation + k, COUNT);
    }
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, COUNT, (int)width, COUNT, 1, rotation,
                COUNT, products, (int)width, 0, vectors, (int)width);
    return true;
}

void rx_find_deflation(rx_arena *arena, const rx_objective *o, double l2, const double *weights,
                       rx_hessian_block *factor) {
    rx_arena *scratch = rx_arena_new(arena);
    size_t size = COUNT * o->width;
    double *vectors = RX_NEW(arena, double, size), *products = RX_NEW(scratch, double, size);
    /* The name only seeds the generator. Another would change the last digits of wide fits. */
    gsl_rng *random = rx_random_new(scratch, rx_random_key(0, "stiff directions", 0, 0));
    for (size_t i = 0; i < size; i++)
        vectors[i] = gsl_rng_uniform(random) - 0.5;
    double curvatures[COUNT];
    bool found = true;
    for (size_t round = 0; found && round < ROUNDS; round++) {
        multiply_by_hessian(o, l2, weights, factor, vectors, products);
        found = decompose(scratch, o->width, products, curvatures, vectors);
    }
    rx_arena_free(scratch);
    if (!found)
        return;
    /* Each direction's curvature is scaled down to that of the last. */
    factor->eigenvectors = vectors;
    factor->deflated = COUNT - 1;
    factor->reductions = RX_NEW(arena, double, COUNT);
    for (size_t k = 0; k < COUNT; k++)
        factor->reductions[k] = 1 - sqrt(curvatures[COUNT - 1] / curvatures[k]);
}
