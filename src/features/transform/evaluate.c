/* Computes the values of a transform's terms: numeric products as dense columns, and levels, words
 * and sparse input as compressed rows. */
#include "features/transform/evaluate.h"

#include "base/parallel.h"

#include <math.h>

enum { BLOCK = 256 };

const rx_column *rx_stored_column(const rx_binding *binding, const rx_product *product) {
    const rx_column *column = binding->columns[product->factors->input];
    return rx_is_plain_column(product) && column->missing_count == 0 ? column : NULL;
}

void rx_dense_values(const rx_binding *binding, const rx_product *product, rx_rows rows,
                     double centre, double *out) {
    const rx_column *column = rx_stored_column(binding, product);
    if (column && column->kind == RX_COLUMN_NUMBER) {
        rx_read_centred(rx_cells_of(column, centre), column->bytes, rows, out);
        return;
    }
    for (size_t i = 0; i < rows.count; i++)
        out[i] = 1;
    for (size_t f = 0; f < product->factor_count; f++) {
        const rx_term_factor *factor = &product->factors[f];
        const rx_feature_input *input = &binding->transform->inputs[factor->input];
        if (input->kind == RX_COLUMN_NUMBER)
            rx_bases[factor->basis].multiply(input, factor->index, binding->columns[factor->input],
                                             rows, out);
    }
    for (size_t i = 0; i < rows.count; i++)
        out[i] -= centre;
}

/* The term that each row has among the product's, or 0 for a reference or unseen level. */
static void level_terms(const rx_binding *binding, const rx_product *product, rx_rows rows,
                        uint32_t *terms) {
    for (size_t i = 0; i < rows.count; i++)
        terms[i] = product->width ? (uint32_t)product->first_term : 0;
    size_t combinations = product->width;
    for (size_t f = 0; f < product->factor_count && combinations; f++) {
        size_t index = product->factors[f].input;
        const rx_feature_input *input = &binding->transform->inputs[index];
        if (input->kind != RX_COLUMN_LEVELS)
            continue;
        combinations /= rx_level_terms(input);
        for (size_t i = 0; i < rows.count; i++) {
            int32_t code = binding->columns[index]->codes[rx_row_at(rows, i)];
            size_t level =
                code == RX_MISSING_LEVEL ? input->imputed_level : binding->positions[index][code];
            uint32_t has_term = (terms[i] != 0) & (level != RX_NONE) & (level != input->reference);
            terms[i] += (uint32_t)((level - (level > input->reference)) * combinations);
            terms[i] *= has_term;
        }
    }
}

/* All categorical products share one sparse matrix. Its entries are all 1, and so are not stored,
 * unless a product also has a numeric factor. */
static rx_sparse_part levels_part(rx_arena *arena, const rx_binding *binding,
                                  const rx_product **products, size_t count, rx_rows rows) {
    bool valued = false;
    for (size_t p = 0; p < count; p++)
        for (size_t f = 0; f < products[p]->factor_count; f++)
            valued |= binding->columns[products[p]->factors[f].input]->kind == RX_COLUMN_NUMBER;
    size_t *starts = RX_NEW(arena, size_t, rows.count + 1), entries = 0;
    uint32_t *indices = RX_NEW(arena, uint32_t, rows.count * count);
    double *values = valued ? RX_NEW(arena, double, rows.count *count) : NULL;
    uint32_t *terms = RX_NEW(arena, uint32_t, count * BLOCK);
    double *numbers = RX_NEW(arena, double, count *BLOCK);

    for (size_t first = 0; first < rows.count; first += BLOCK) {
        rx_rows block = rx_rows_slice(rows, first, rx_min(BLOCK, rows.count - first));
        for (size_t p = 0; p < count; p++) {
            level_terms(binding, products[p], block, terms + p * BLOCK);
            if (values)
                rx_dense_values(binding, products[p], block, 0, numbers + p * BLOCK);
        }
        for (size_t i = 0; i < block.count; i++) {
            for (size_t p = 0; p < count; p++) {
                indices[entries] = terms[p * BLOCK + i];
                if (values)
                    values[entries] = numbers[p * BLOCK + i];
                entries += terms[p * BLOCK + i] != 0;
            }
            starts[first + i + 1] = entries;
        }
    }
    rx_release(terms);
    rx_release(numbers);
    return (rx_sparse_part){.matrix = {.starts = starts, .indices = indices, .values = values},
                            .rows = {.count = rows.count}};
}

/* Computes tf-idf: each known word's count times its idf, with each row scaled to length 1. */
static rx_sparse_part words_part(rx_arena *arena, const rx_binding *binding,
                                 const rx_product *product, rx_rows rows) {
    size_t index = product->factors->input, most = 0, entries = 0;
    const rx_bags *bags = binding->bags[index];
    const int32_t *codes = binding->columns[index]->codes;
    const double *idf = binding->transform->inputs[index].idf;
    for (size_t i = 0; i < rows.count; i++) {
        int32_t code = codes[rx_row_at(rows, i)];
        most += code == RX_MISSING_LEVEL ? 0 : bags->starts[code + 1] - bags->starts[code];
    }
    size_t *starts = RX_NEW(arena, size_t, rows.count + 1);
    uint32_t *indices = RX_NEW(arena, uint32_t, most);
    double *values = RX_NEW(arena, double, most);

    for (size_t i = 0; i < rows.count; starts[++i] = entries) {
        int32_t code = codes[rx_row_at(rows, i)];
        if (code == RX_MISSING_LEVEL)
            continue;
        double squares = 0;
        for (size_t k = bags->starts[code]; k < bags->starts[code + 1]; k++) {
            size_t word = binding->positions[index][bags->items[k].word];
            if (word == RX_NONE)
                continue;
            double value = bags->items[k].count * idf[word];
            indices[entries] = (uint32_t)word;
            values[entries++] = value;
            squares += value * value;
        }
        double length = sqrt(squares);
        for (size_t entry = starts[i]; entry < entries; entry++)
            values[entry] /= length;
    }
    return (rx_sparse_part){.matrix = {.starts = starts, .indices = indices, .values = values},
                            .rows = {.count = rows.count},
                            .first_term = product->first_term};
}

rx_sparse_part *rx_sparse_parts(rx_arena *arena, const rx_binding *binding,
                                const rx_product *products, size_t product_count, rx_rows rows,
                                size_t *part_count) {
    rx_sparse_part *parts = NULL;
    const rx_product **of_levels = NULL;
    size_t count = 0, level_count = 0;
    for (const rx_product *product = products; product < products + product_count; product++) {
        if (product->kind == RX_COLUMN_LEVELS)
            *RX_PUSH(arena, of_levels, level_count) = product;
        else if (product->kind == RX_COLUMN_TEXT)
            *RX_PUSH(arena, parts, count) = words_part(arena, binding, product, rows);
        else if (product->kind == RX_COLUMN_SPARSE)
            *RX_PUSH(arena, parts, count) = (rx_sparse_part){
                binding->columns[product->factors->input]->sparse, rows, product->first_term};
    }
    if (level_count)
        *RX_PUSH(arena, parts, count) = levels_part(arena, binding, of_levels, level_count, rows);
    *part_count = count;
    return parts;
}
