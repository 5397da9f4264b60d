/* Builds a design from a transform and rows of a dataset, and selects rows of a design. */
#include "base/system/memory.h"
#include "features/design/row_range.h"
#include "features/design/storage.h"
#include "features/transform/evaluate.h"
#include "numeric/parallel_sum.h"

rx_design *rx_design_finish(rx_arena *arena, rx_design parts) {
    rx_design *design = rx_copy(arena, &parts, 1, sizeof parts);
    design->dense_width = design->sparse_entries = 0;
    for (rx_dense_part *part = design->dense; part < design->dense + RX_DENSE_PARTS; part++) {
        design->dense_width += part->count;
        part->rows_rise = part->count && rx_rows_rise(part->rows);
    }
    for (size_t p = 0; p < design->sparse_count; p++)
        design->sparse_entries += rx_sparse_entries(&design->sparse[p]);
    design->arena = arena;
    design->buffers = RX_NEW(arena, rx_pass_buffers, 1);
    return design;
}

typedef struct {
    const rx_binding *binding;
    rx_rows rows;
    const rx_dense_part *part;
    double *cells;
} column_writer;

static void write_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const column_writer *w = context;
    double *cells = w->cells + index * w->rows.count;
    rx_dense_values(w->binding, rx_product_of(w->binding->transform, w->part->terms[index]),
                    w->rows, 0, cells);
    w->part->columns[index].cells = cells;
}

/* A complete column that is itself a term is read in place. Other numeric terms are computed. */
static rx_status add_dense_parts(rx_arena *arena, const rx_binding *binding, rx_rows rows,
                                 rx_dense_part *parts, rx_error *error) {
    const rx_transform *transform = binding->transform;
    parts[RX_NUMBERS_IN_PLACE] = (rx_dense_part){.rows = rows};
    parts[RX_BYTES_IN_PLACE] = (rx_dense_part){.rows = rows, .bytes = true};
    parts[RX_COMPUTED] = (rx_dense_part){.rows = {.count = rows.count}};
    for (size_t p = 0; p < transform->product_count; p++) {
        const rx_product *product = &transform->products[p];
        if (product->kind != RX_COLUMN_NUMBER)
            continue;
        const rx_column *column = rx_stored_column(binding, product);
        rx_dense_column dense = {.centre = transform->centres[product->first_term]};
        rx_dense_part *part = &parts[RX_COMPUTED];
        if (column) {
            part = &parts[column->bytes ? RX_BYTES_IN_PLACE : RX_NUMBERS_IN_PLACE];
            dense = rx_cells_of(column, dense.centre);
        }
        part->terms = rx_grow(arena, part->terms, part->count + 1, sizeof *part->terms);
        part->terms[part->count] = product->first_term;
        *RX_PUSH(arena, part->columns, part->count) = dense;
    }

    column_writer w = {.binding = binding, .rows = rows, .part = &parts[RX_COMPUTED]};
    double cells = (double)w.part->count * (double)rows.count;
    RX_TRY(rx_require_memory(cells * sizeof(double), "the design", error));
    w.cells = RX_NEW(arena, double, w.part->count *rows.count);
    rx_parallel_for_if_large(cells, w.part->count, write_column, &w);
    return RX_OK;
}

rx_status rx_design_make(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                         rx_rows rows, rx_design **design, rx_error *error) {
    rx_binding binding;
    RX_TRY(rx_bind(arena, transform, dataset, rows, &binding, error));
    rx_design parts = {.rows = rows.count, .width = transform->width, .scales = transform->scales};
    RX_TRY(add_dense_parts(arena, &binding, rows, parts.dense, error));
    parts.sparse = rx_sparse_parts(arena, &binding, transform->products, transform->product_count,
                                   rows, &parts.sparse_count);
    *design = rx_design_finish(arena, parts);
    return RX_OK;
}

static rx_rows select_rows(rx_arena *arena, rx_rows rows, const uint32_t *positions, size_t count) {
    uint32_t *index = RX_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        index[i] = (uint32_t)rx_row_at(rows, positions[i]);
    return (rx_rows){.index = index, .count = count};
}

rx_design *rx_design_select(rx_arena *arena, const rx_design *design, const uint32_t *positions,
                            size_t count) {
    rx_design view = *design;
    view.rows = count;
    for (size_t p = 0; p < RX_DENSE_PARTS; p++)
        if (view.dense[p].count)
            view.dense[p].rows = select_rows(arena, view.dense[p].rows, positions, count);
    view.sparse = RX_NEW(arena, rx_sparse_part, view.sparse_count);
    for (size_t p = 0; p < view.sparse_count; p++) {
        view.sparse[p] = design->sparse[p];
        view.sparse[p].rows = select_rows(arena, view.sparse[p].rows, positions, count);
    }
    return rx_design_finish(arena, view);
}

typedef struct {
    const rx_dense_part *from;
    rx_dense_column *columns;
    char *cells;
    size_t column_size;
} column_copier;

static void copy_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const column_copier *c = context;
    char *cells = c->cells + index * c->column_size;
    rx_tile tile = {.cells = cells, .bytes = c->from->bytes, .columns = 1};
    rx_kernel_in_use()->pack(&c->from->columns[index], 0, c->from->rows, &tile);
    c->columns[index] = (rx_dense_column){.cells = cells};
    if (c->from->bytes)
        c->columns[index].centre = c->from->columns[index].centre;
}

/* A view of a third of the rows or fewer would fetch a whole cache line for most cells, so such a
 * subset is copied. */
rx_design *rx_design_subset(rx_arena *arena, const rx_design *design, const uint32_t *positions,
                            size_t count) {
    rx_design *subset = rx_design_select(arena, design, positions, count);
    if (3 * count > design->rows)
        return subset;
    for (rx_dense_part *part = subset->dense; part < subset->dense + RX_DENSE_PARTS; part++) {
        column_copier c = {.from = part, .column_size = count * (part->bytes ? 1 : sizeof(double))};
        c.columns = RX_NEW(arena, rx_dense_column, part->count);
        c.cells = RX_NEW(arena, char, part->count *c.column_size);
        rx_parallel_for_if_large((double)(part->count * count), part->count, copy_column, &c);
        part->columns = c.columns;
        part->rows = (rx_rows){.count = count};
        part->rows_rise = part->count > 0;
    }
    return subset;
}

size_t rx_design_rows(const rx_design *design) {
    return design->rows;
}

size_t rx_design_width(const rx_design *design) {
    return design->width;
}

double rx_design_entries(const rx_design *design) {
    return (double)design->rows * (double)(design->dense_width + 1) +
           (double)design->sparse_entries;
}
