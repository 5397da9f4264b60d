/* Computes linear predictors from a transform and coefficients. Each row adds the intercept, its
 * numeric terms in order, and then its sparse terms. Every product is rounded before it is added,
 * so a row's result is the same with any kernel and in any batch of rows. */
#include "features/transform/evaluate.h"
#include "numeric/kernels/kernel.h"
#include "numeric/parallel_sum.h"

#include <string.h>

enum { ROWS = 512, COLUMNS = 16, STRIDE = ROWS + 8 };

typedef struct {
    rx_arena *scratch;
    rx_binding binding;
    rx_rows rows;
    size_t outputs;
    const rx_product **dense;
    rx_sparse_part *sparse;
    size_t dense_count, sparse_count;
    /* The coefficients divided by the scales, with the outputs of a term adjacent: for all terms,
     * and for the dense terms alone. */
    double *by_term, *by_dense;
    double **buffers; /* for each worker, a tile and its margins */
    double *margins;
} scoring;

static void score_block(void *context, size_t block, size_t worker) {
    const scoring *s = context;
    size_t first = block * ROWS, count = rx_min(ROWS, s->rows.count - first);
    if (!s->buffers[worker])
        s->buffers[worker] = RX_NEW(s->scratch, double, (COLUMNS + s->outputs) * STRIDE);
    double *cells = s->buffers[worker], *values = cells + (size_t)COLUMNS * STRIDE;
    rx_tile tile = {.cells = cells,
                    .rows = rx_blocks(count, RX_TILE_ROW_STEP) * RX_TILE_ROW_STEP,
                    .stride = STRIDE};
    for (size_t k = 0; k < s->outputs; k++)
        for (size_t i = 0; i < tile.rows; i++)
            values[k * tile.rows + i] = s->by_term[k];

    for (size_t done = 0; done < s->dense_count; done += COLUMNS) {
        tile.columns = rx_min(COLUMNS, s->dense_count - done);
        for (size_t j = 0; j < tile.columns; j++) {
            const rx_product *product = s->dense[done + j];
            rx_dense_values(&s->binding, product, rx_rows_slice(s->rows, first, count),
                            s->binding.transform->centres[product->first_term], cells + j * STRIDE);
        }
        rx_kernel_in_use()->multiply_in_order(&tile, s->by_dense + done * s->outputs, s->outputs,
                                              values);
    }
    for (size_t p = 0; p < s->sparse_count; p++)
        rx_sparse_multiply(&s->sparse[p], first, count, tile.rows, s->by_term, s->outputs, values);
    for (size_t k = 0; k < s->outputs; k++)
        memcpy(s->margins + k * s->rows.count + first, values + k * tile.rows,
               count * sizeof *values);
}

static void arrange_coefficients(scoring *s, const double *beta) {
    const rx_transform *transform = s->binding.transform;
    size_t outputs = s->outputs, width = transform->width;
    s->by_term = RX_NEW(s->scratch, double, width *outputs);
    for (size_t term = 0; term < width; term++)
        for (size_t k = 0; k < outputs; k++)
            s->by_term[term * outputs + k] = beta[k * width + term] / transform->scales[term];

    s->dense = RX_NEW(s->scratch, const rx_product *, transform->product_count);
    s->by_dense = RX_NEW(s->scratch, double, transform->product_count *outputs);
    for (size_t p = 0; p < transform->product_count; p++) {
        const rx_product *product = &transform->products[p];
        if (product->kind != RX_COLUMN_NUMBER)
            continue;
        memcpy(s->by_dense + s->dense_count * outputs, s->by_term + product->first_term * outputs,
               outputs * sizeof *beta);
        s->dense[s->dense_count++] = product;
    }
}

rx_status rx_transform_apply(const rx_transform *transform, const rx_dataset *dataset, rx_rows rows,
                             const double *beta, size_t outputs, double *margins,
                             rx_findings *findings, rx_arena *scratch, rx_error *error) {
    scoring s = {
        .scratch = rx_arena_new(scratch), .rows = rows, .outputs = outputs, .margins = margins};
    RX_TRY(rx_bind(s.scratch, transform, dataset, rows, &s.binding, error));
    rx_find_unseen_levels(&s.binding, rows, findings);
    arrange_coefficients(&s, beta);
    s.sparse = rx_sparse_parts(s.scratch, &s.binding, transform->products, transform->product_count,
                               rows, &s.sparse_count);
    s.buffers = RX_NEW(s.scratch, double *, rx_workers());

    size_t entries = rows.count * (s.dense_count + 1);
    for (size_t p = 0; p < s.sparse_count; p++)
        entries += rx_sparse_entries(&s.sparse[p]);
    rx_parallel_for_if_large((double)(entries * outputs), rx_blocks(rows.count, ROWS), score_block,
                             &s);
    rx_arena_free(s.scratch);
    return RX_OK;
}
