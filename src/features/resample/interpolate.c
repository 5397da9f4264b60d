/* Appends SMOTE's synthetic rows to a design. Scaling is linear, so unscaled cells can be
 * interpolated. */
#include "base/system/memory.h"
#include "features/design/storage.h"
#include "features/resample/smote.h"
#include "numeric/parallel_sum.h"

typedef struct {
    const rx_design *design;
    const rx_synthetic_row *synthetic;
    size_t count;
    rx_dense_column *columns;
    size_t *terms;
    double *cells;
} interpolation;

static double between(double from, double to, double fraction) {
    return from + fraction * (to - from);
}

static void interpolate_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const interpolation *b = context;
    size_t rows = b->design->rows;
    double *cells = b->cells + index * (rows + b->count);
    b->terms[index] = rx_dense_centred(b->design, index, 0, rows, cells);
    for (size_t i = 0; i < b->count; i++)
        cells[rows + i] = between(cells[b->synthetic[i].from], cells[b->synthetic[i].to],
                                  b->synthetic[i].fraction);
    b->columns[index] = (rx_dense_column){.cells = cells};
}

/* Interpolates between two rows of the matrix, and appends the result as row `row`. */
static void merge_rows(rx_compressed *matrix, size_t row, rx_synthetic_row point) {
    const size_t *starts = matrix->starts;
    size_t a = starts[point.from], b = starts[point.to], position = starts[row];
    while (a < starts[point.from + 1] || b < starts[point.to + 1]) {
        uint32_t in_a = a < starts[point.from + 1] ? matrix->indices[a] : UINT32_MAX;
        uint32_t in_b = b < starts[point.to + 1] ? matrix->indices[b] : UINT32_MAX;
        double from = in_a <= in_b ? matrix->values[a++] : 0;
        double to = in_b <= in_a ? matrix->values[b++] : 0;
        matrix->indices[position] = in_a < in_b ? in_a : in_b;
        matrix->values[position++] = between(from, to, point.fraction);
    }
    matrix->starts[row + 1] = position;
}

static size_t most_sparse_entries(const interpolation *b) {
    size_t most = b->design->sparse_entries;
    for (size_t p = 0; p < b->design->sparse_count; p++) {
        const rx_sparse_part *part = &b->design->sparse[p];
        for (size_t i = 0; i < 2 * b->count; i++) {
            size_t row =
                rx_row_at(part->rows, i % 2 ? b->synthetic[i / 2].to : b->synthetic[i / 2].from);
            most += part->matrix.starts[row + 1] - part->matrix.starts[row];
        }
    }
    return most;
}

static rx_sparse_part *interpolate_sparse(rx_arena *arena, const interpolation *b, size_t most) {
    const rx_design *design = b->design;
    rx_compressed matrix = {.count = design->rows + b->count};
    matrix.starts = RX_NEW(arena, size_t, matrix.count + 1);
    matrix.indices = RX_NEW(arena, uint32_t, most);
    matrix.values = RX_NEW(arena, double, most);
    rx_entry *entries = RX_NEW(arena, rx_entry, design->width);
    for (size_t row = 0, position = 0; row < design->rows; matrix.starts[++row] = position)
        for (size_t k = 0, count = rx_sparse_row(design, row, entries); k < count; k++) {
            matrix.indices[position] = (uint32_t)entries[k].term;
            matrix.values[position++] = entries[k].value;
        }
    for (size_t i = 0; i < b->count; i++)
        merge_rows(&matrix, design->rows + i, b->synthetic[i]);
    rx_sparse_part part = {
        .matrix = {.starts = matrix.starts, .indices = matrix.indices, .values = matrix.values},
        .rows = {.count = matrix.count}};
    return rx_copy(arena, &part, 1, sizeof part);
}

rx_status rx_design_extend(rx_arena *arena, const rx_design *design,
                           const rx_synthetic_row *synthetic, size_t count,
                           const rx_design **extended, rx_error *error) {
    interpolation b = {.design = design, .synthetic = synthetic, .count = count};
    size_t rows = design->rows + count, dense = design->dense_width, most = most_sparse_entries(&b);
    double bytes = (double)rows * (double)dense * sizeof(double) +
                   (double)most * (sizeof(double) + sizeof(uint32_t));
    RX_TRY(rx_require_memory(bytes, "the design with SMOTE's rows", error));
    b.columns = RX_NEW(arena, rx_dense_column, dense);
    b.terms = RX_NEW(arena, size_t, dense);
    b.cells = RX_NEW(arena, double, rows *dense);
    rx_parallel_for_if_large((double)(rows * dense), dense, interpolate_column, &b);

    rx_design parts = {.rows = rows, .width = design->width, .scales = design->scales};
    parts.dense[RX_COMPUTED] = (rx_dense_part){
        .columns = b.columns, .terms = b.terms, .count = dense, .rows = {.count = rows}};
    if (most) {
        parts.sparse = interpolate_sparse(arena, &b, most);
        parts.sparse_count = 1;
    }
    *extended = rx_design_finish(arena, parts);
    return RX_OK;
}
