/* The values of a transform's terms in a dataset's rows, before they are scaled. */
#ifndef RX_FEATURES_TRANSFORM_EVALUATE_H
#define RX_FEATURES_TRANSFORM_EVALUATE_H

#include "features/design/sparse.h"
#include "features/transform/products.h"
#include "numeric/kernels/kernel.h"

/* A transform matched to a dataset. For each input it holds the column, a text column's bags of
 * words, and the position of each of the column's levels or words among the input's names. */
typedef struct {
    const rx_transform *transform;
    const rx_column **columns;
    const rx_bags **bags;
    const size_t **positions;
} rx_binding;

/* Finds the inputs' columns, and checks that `rows` are positive wherever a logarithm is taken. */
rx_status rx_bind(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                  rx_rows rows, rx_binding *binding, rx_error *error);
void rx_find_unseen_levels(const rx_binding *binding, rx_rows rows, rx_findings *findings);

/* The column whose cells are a numeric product's values, or NULL if they need computing. */
const rx_column *rx_stored_column(const rx_binding *binding, const rx_product *product);

static inline rx_dense_column rx_cells_of(const rx_column *column, double centre) {
    if (column->fixed)
        return (rx_dense_column){column->fixed, column->divisor, .centre = centre};
    return (rx_dense_column){column->bytes ? (const void *)column->bytes : column->numbers,
                             .centre = centre};
}

/* Writes the product of the numeric factors, minus `centre`, for each of `rows`. */
void rx_dense_values(const rx_binding *binding, const rx_product *product, rx_rows rows,
                     double centre, double *out);

/* Builds the sparse matrices of those products that are not purely numeric. */
rx_sparse_part *rx_sparse_parts(rx_arena *arena, const rx_binding *binding,
                                const rx_product *products, size_t product_count, rx_rows rows,
                                size_t *part_count);

#endif
