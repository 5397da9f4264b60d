/* The values of a transform's terms in a dataset's rows, before they are scaled. */
#ifndef RX_FEATURES_TRANSFORM_EVALUATE_H
#define RX_FEATURES_TRANSFORM_EVALUATE_H

#include "features/design/sparse.h"
#include "features/transform/basis.h"
#include "numeric/kernels/kernel.h"

/* For each input: its column, the bags of a text, and where the column's levels or words stand
 * among the input's names. */
typedef struct {
    const rx_transform *transform;
    const rx_column **columns;
    const rx_bags **bags;
    const size_t **places;
} rx_binding;

/* Also checks that `rows` have a logarithm wherever one is taken. */
rx_status rx_bind(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                  rx_rows rows, rx_binding *binding, rx_error *error);
void rx_find_unseen_levels(const rx_binding *binding, rx_rows rows, rx_findings *findings);

/* The column whose cells are a numeric product's values, or NULL if they need computing. */
const rx_column *rx_column_as_it_is(const rx_binding *binding, const rx_product *product);

static inline rx_dense_column rx_cells_of(const rx_column *column, double centre) {
    if (column->fixed)
        return (rx_dense_column){column->fixed, column->divisor, .centre = centre};
    return (rx_dense_column){column->bytes ? (const void *)column->bytes : column->numbers,
                             .centre = centre};
}

/* The product of the numeric factors, less `centre`. */
void rx_dense_values(const rx_binding *binding, const rx_product *product, rx_rows rows,
                     double centre, double *out);

/* The terms of those products that are not numeric. */
rx_sparse_part *rx_sparse_parts(rx_arena *arena, const rx_binding *binding,
                                const rx_product *products, size_t product_count, rx_rows rows,
                                size_t *part_count);

#endif
