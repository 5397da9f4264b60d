/* Terms that are kept as compressed rows: levels, words and wide input. */
#ifndef RX_FEATURES_DESIGN_SPARSE_H
#define RX_FEATURES_DESIGN_SPARSE_H

#include "data/dataset.h"

typedef struct {
    rx_sparse matrix; /* without values, every entry is 1 */
    rx_rows rows;     /* of the matrix, in any order */
    size_t first_term;
} rx_sparse_part;

static inline double rx_sparse_value(const rx_sparse *matrix, size_t entry) {
    if (matrix->codes)
        return matrix->values[matrix->codes[entry]];
    return matrix->values ? matrix->values[entry] : 1;
}

static inline rx_rows rx_rows_slice(rx_rows rows, size_t first, size_t count) {
    if (rows.index)
        return (rx_rows){.index = rows.index + first, .count = count};
    return (rx_rows){.first = rows.first + first, .count = count};
}

size_t rx_sparse_entries(const rx_sparse_part *part);

/* Products with the part's rows first .. first + count - 1, which are added to `to`. Values per
 * row lie at [output * stride + i], and values per term at [term * outputs + output]. */
void rx_sparse_multiply(const rx_sparse_part *part, size_t first, size_t count, size_t stride,
                        const double *from, size_t outputs, double *to);
void rx_sparse_transpose_multiply(const rx_sparse_part *part, size_t first, size_t count,
                                  size_t stride, const double *from, size_t outputs, double *to);
/* Adds each term's sums of weight * x and of weight * x^2 to pairs[2 * term] and the next. */
void rx_sparse_add_moments(const rx_sparse_part *part, size_t first, size_t count,
                           const double *weights, double *pairs);

#endif
