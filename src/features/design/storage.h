/* How a design is stored; start here to read this folder. A design has three groups of dense
 * columns and any number of sparse matrices. Cells are centred and scaled only as they are read. */
#ifndef RX_FEATURES_DESIGN_STORAGE_H
#define RX_FEATURES_DESIGN_STORAGE_H

#include "features/design.h"
#include "features/design/sparse.h"
#include "numeric/kernels/kernel.h"

/* Columns of one type that share their rows. */
typedef struct {
    rx_dense_column *columns;
    size_t *terms; /* the term of each column */
    size_t count;
    bool bytes;     /* else doubles */
    rx_rows rows;   /* of the cells, in any order */
    bool rows_rise; /* set by rx_design_finish() */
} rx_dense_part;

/* Doubles and bytes are read from the dataset in place. Other numeric terms are computed once. */
enum { RX_NUMBERS_IN_PLACE, RX_BYTES_IN_PLACE, RX_COMPUTED, RX_DENSE_PARTS };

/* Kept between passes, so that a pass allocates nothing. */
typedef struct {
    struct rx_worker_buffers *workers;
    double *coefficients, *sums;
} rx_pass_buffers;

struct rx_design {
    size_t rows, width;
    const double *scales; /* by term; infinite for a constant one, which makes it 0 */
    rx_dense_part dense[RX_DENSE_PARTS];
    rx_sparse_part *sparse;
    size_t sparse_count;

    /* Set by rx_design_finish(). */
    size_t dense_width, sparse_entries;
    rx_arena *arena;
    rx_pass_buffers *buffers;
};

/* Completes a design whose parts are set. */
rx_design *rx_design_finish(rx_arena *arena, rx_design parts);

/* out[i] = cell - centre for the rows first .. first + count - 1 of the design's `column`-th dense
 * column. Returns its term. */
size_t rx_dense_centred(const rx_design *design, size_t column, size_t first, size_t count,
                        double *out);
/* The same for all dense columns, `stride` apart, with each row times its factor. */
void rx_dense_block(const rx_design *design, size_t first, size_t count, const double *factors,
                    size_t stride, double *out);
size_t rx_dense_term(const rx_design *design, size_t column);

typedef struct {
    size_t term;
    double value;
} rx_entry;

/* The unscaled entries of one row's sparse parts, by rising term; at most `width`. */
size_t rx_sparse_row(const rx_design *design, size_t row, rx_entry *entries);

#endif
