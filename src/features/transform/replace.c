/* Updates margins by the change in the terms that hold one column. */
#include "features/transform/replace.h"

#include "base/parallel.h"
#include "features/transform/evaluate.h"

#include <string.h>

enum { BLOCK = 512 };

struct rx_replacer {
    rx_arena *arena;
    rx_binding binding;
    rx_rows rows;
    size_t outputs;
    double *by_term; /* the coefficients divided by the scales, with a term's outputs adjacent */
    double *margins, *replaced;

    /* The latest column, the products that hold it, and their sum with its own cells. */
    const rx_column *column;
    rx_product *products;
    size_t product_count;
    double *own_sums;
};

rx_status rx_replacer_make(rx_arena *arena, const rx_transform *transform,
                           const rx_dataset *dataset, rx_rows rows, const double *beta,
                           size_t outputs, rx_replacer **replacer, rx_error *error) {
    size_t width = transform->width, size = outputs * rows.count;
    rx_replacer *made = *replacer = RX_NEW(arena, rx_replacer, 1);
    *made = (rx_replacer){arena,
                          .rows = rows,
                          .outputs = outputs,
                          .by_term = RX_NEW(arena, double, (width * outputs)),
                          .margins = RX_NEW(arena, double, size),
                          .replaced = RX_NEW(arena, double, size),
                          .products = RX_NEW(arena, rx_product, transform->product_count),
                          .own_sums = RX_NEW(arena, double, size)};
    for (size_t term = 0; term < width; term++)
        for (size_t k = 0; k < outputs; k++)
            made->by_term[term * outputs + k] = beta[k * width + term] / transform->scales[term];
    RX_TRY(rx_bind(arena, transform, dataset, rows, &made->binding, error));
    return rx_transform_apply(transform, dataset, rows, beta, outputs, made->margins, NULL, arena,
                              error);
}

static void add_dense_term(const rx_replacer *replacer, const rx_product *product, double *sums) {
    size_t rows = replacer->rows.count, term = product->first_term;
    double values[BLOCK];
    for (size_t first = 0; first < rows; first += BLOCK) {
        size_t count = rx_min(BLOCK, rows - first);
        rx_dense_values(&replacer->binding, product, rx_rows_slice(replacer->rows, first, count),
                        replacer->binding.transform->centres[term], values);
        for (size_t k = 0; k < replacer->outputs; k++) {
            double coefficient = replacer->by_term[term * replacer->outputs + k];
            double *to = sums + k * rows + first;
            for (size_t i = 0; i < count; i++)
                to[i] += coefficient * values[i];
        }
    }
}

static void sum_products(const rx_replacer *replacer, double *sums) {
    size_t rows = replacer->rows.count, part_count;
    memset(sums, 0, replacer->outputs * rows * sizeof *sums);
    for (size_t p = 0; p < replacer->product_count; p++)
        if (replacer->products[p].kind == RX_COLUMN_NUMBER)
            add_dense_term(replacer, &replacer->products[p], sums);
    rx_arena *scratch = rx_arena_new(replacer->arena);
    const rx_sparse_part *parts =
        rx_sparse_parts(scratch, &replacer->binding, replacer->products, replacer->product_count,
                        replacer->rows, &part_count);
    for (size_t p = 0; p < part_count; p++)
        rx_sparse_multiply(&parts[p], 0, rows, rows, replacer->by_term, replacer->outputs, sums);
    rx_arena_free(scratch);
}

static void choose_column(rx_replacer *replacer, const rx_column *column) {
    const rx_transform *transform = replacer->binding.transform;
    replacer->column = column;
    replacer->product_count = 0;
    for (size_t p = 0; p < transform->product_count; p++) {
        const rx_product *product = &transform->products[p];
        bool holds = false;
        for (size_t f = 0; f < product->factor_count; f++)
            holds |= replacer->binding.columns[product->factors[f].input] == column;
        if (holds)
            replacer->products[replacer->product_count++] = *product;
    }
    sum_products(replacer, replacer->own_sums);
}

static void rebind(rx_replacer *replacer, const rx_column *from, const rx_column *to) {
    for (size_t p = 0; p < replacer->product_count; p++)
        for (size_t f = 0; f < replacer->products[p].factor_count; f++) {
            size_t input = replacer->products[p].factors[f].input;
            if (replacer->binding.columns[input] == from)
                replacer->binding.columns[input] = to;
        }
}

const double *rx_replaced_margins(rx_replacer *replacer, const rx_column *column,
                                  const rx_column *cells) {
    if (column != replacer->column)
        choose_column(replacer, column);
    double *out = replacer->replaced;
    rebind(replacer, column, cells);
    sum_products(replacer, out);
    rebind(replacer, cells, column);
    for (size_t i = 0, size = replacer->outputs * replacer->rows.count; i < size; i++)
        out[i] = replacer->margins[i] + (out[i] - replacer->own_sums[i]);
    return out;
}
