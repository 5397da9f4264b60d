/* A design with rows that lie between its own. Scaling is linear, so raw cells are blended. */
#include "base/system/memory.h"
#include "features/design/storage.h"
#include "features/resample/smote.h"
#include "numeric/parallel_sum.h"

typedef struct {
    const rx_design *design;
    const rx_blend *blends;
    size_t count;
    rx_dense_column *columns;
    double *cells;
} blending;

static double between(double from, double to, double share) {
    return from + share * (to - from);
}

static void blend_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const blending *b = context;
    size_t rows = b->design->rows;
    double *cells = b->cells + index * (rows + b->count);
    size_t term = rx_dense_centred(b->design, index, 0, rows, cells);
    for (size_t i = 0; i < b->count; i++)
        cells[rows + i] =
            between(cells[b->blends[i].from], cells[b->blends[i].to], b->blends[i].share);
    b->columns[index] = (rx_dense_column){.cells = cells, .term = term};
}

/* Appends the blend of two rows that the matrix has, as its row `row`. */
static void merge_rows(rx_compressed *matrix, size_t row, rx_blend blend) {
    const size_t *starts = matrix->starts;
    size_t a = starts[blend.from], b = starts[blend.to], place = starts[row];
    while (a < starts[blend.from + 1] || b < starts[blend.to + 1]) {
        uint32_t in_a = a < starts[blend.from + 1] ? matrix->indices[a] : UINT32_MAX;
        uint32_t in_b = b < starts[blend.to + 1] ? matrix->indices[b] : UINT32_MAX;
        double from = in_a <= in_b ? matrix->values[a++] : 0;
        double to = in_b <= in_a ? matrix->values[b++] : 0;
        matrix->indices[place] = in_a < in_b ? in_a : in_b;
        matrix->values[place++] = between(from, to, blend.share);
    }
    matrix->starts[row + 1] = place;
}

static size_t most_sparse_entries(const blending *b) {
    size_t most = b->design->sparse_entries;
    for (size_t p = 0; p < b->design->sparse_count; p++) {
        const rx_sparse_part *part = &b->design->sparse[p];
        for (size_t i = 0; i < 2 * b->count; i++) {
            size_t row = rx_row_at(part->rows, i % 2 ? b->blends[i / 2].to : b->blends[i / 2].from);
            most += part->matrix.starts[row + 1] - part->matrix.starts[row];
        }
    }
    return most;
}

static rx_sparse_part *blend_sparse(rx_arena *arena, const blending *b, size_t most) {
    const rx_design *design = b->design;
    rx_compressed matrix = {.count = design->rows + b->count};
    matrix.starts = RX_NEW(arena, size_t, matrix.count + 1);
    matrix.indices = RX_NEW(arena, uint32_t, most);
    matrix.values = RX_NEW(arena, double, most);
    rx_entry *entries = RX_NEW(arena, rx_entry, design->width);
    for (size_t row = 0, place = 0; row < design->rows; matrix.starts[++row] = place)
        for (size_t k = 0, count = rx_sparse_row(design, row, entries); k < count; k++) {
            matrix.indices[place] = (uint32_t)entries[k].term;
            matrix.values[place++] = entries[k].value;
        }
    for (size_t i = 0; i < b->count; i++)
        merge_rows(&matrix, design->rows + i, b->blends[i]);
    rx_sparse_part part = {
        .matrix = {.starts = matrix.starts, .indices = matrix.indices, .values = matrix.values},
        .rows = {.count = matrix.count}};
    return rx_copy(arena, &part, 1, sizeof part);
}

rx_status rx_design_extend(rx_arena *arena, const rx_design *design, const rx_blend *blends,
                           size_t count, const rx_design **extended, rx_error *error) {
    blending b = {.design = design, .blends = blends, .count = count};
    size_t rows = design->rows + count, dense = design->dense_width, most = most_sparse_entries(&b);
    double bytes = (double)rows * (double)dense * sizeof(double) +
                   (double)most * (sizeof(double) + sizeof(uint32_t));
    RX_TRY(rx_require_memory(bytes, "the design with SMOTE's rows", error));
    b.columns = RX_NEW(arena, rx_dense_column, dense);
    b.cells = RX_NEW(arena, double, rows *dense);
    rx_share_out((double)(rows * dense), dense, blend_column, &b);

    rx_design parts = {.rows = rows, .width = design->width, .scales = design->scales};
    parts.dense[RX_WRITTEN_OUT] =
        (rx_dense_part){.columns = b.columns, .count = dense, .rows = {.count = rows}};
    if (most) {
        parts.sparse = blend_sparse(arena, &b, most);
        parts.sparse_count = 1;
    }
    *extended = rx_design_finish(arena, parts);
    return RX_OK;
}
