/* Reads a design's entries: by column, by row, and as compressed sparse matrices. */
#include "base/parallel.h"
#include "features/design/storage.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 64 };

/* Finds the part that holds a dense column, and makes `column` an index into that part. */
static const rx_dense_part *part_of(const rx_design *design, size_t *column) {
    const rx_dense_part *part = design->dense;
    for (; *column >= part->count; part++)
        *column -= part->count;
    return part;
}

size_t rx_dense_term(const rx_design *design, size_t column) {
    const rx_dense_part *part = part_of(design, &column);
    return part->terms[column];
}

size_t rx_dense_centred(const rx_design *design, size_t column, size_t first, size_t count,
                        double *out) {
    const rx_dense_part *part = part_of(design, &column);
    rx_read_centred(part->columns[column], part->bytes, rx_rows_slice(part->rows, first, count),
                    out);
    return part->terms[column];
}

void rx_dense_block(const rx_design *design, size_t first, size_t count, const double *factors,
                    size_t stride, double *out) {
    for (const rx_dense_part *part = design->dense; part < design->dense + RX_DENSE_PARTS; part++) {
        if (part->count == 0)
            continue;
        rx_rows rows = rx_rows_slice(part->rows, first, count);
        rx_tile tile = {
            .cells = out, .columns = part->count, .stride = stride, .row_factors = factors};
        if (!part->bytes)
            rx_kernel_in_use()->pack(part->columns, 0, rows, &tile);
        for (size_t j = 0; part->bytes && j < part->count; j++) {
            rx_read_centred(part->columns[j], true, rows, out + j * stride);
            for (size_t i = 0; i < count; i++)
                out[j * stride + i] *= factors[i];
        }
        out += part->count * stride;
    }
}

static int by_term(const void *left, const void *right) {
    size_t a = ((const rx_entry *)left)->term, b = ((const rx_entry *)right)->term;
    return (a > b) - (a < b);
}

static void sort_entries(rx_entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (entries[i - 1].term > entries[i].term) {
            qsort(entries, count, sizeof *entries, by_term);
            return;
        }
}

size_t rx_sparse_row(const rx_design *design, size_t row, rx_entry *entries) {
    size_t count = 0;
    for (size_t p = 0; p < design->sparse_count; p++) {
        const rx_sparse_part *part = &design->sparse[p];
        const size_t *start = &part->matrix.starts[rx_row_at(part->rows, row)];
        for (size_t entry = start[0]; entry < start[1]; entry++)
            entries[count++] = (rx_entry){part->first_term + part->matrix.indices[entry],
                                          rx_sparse_value(&part->matrix, entry)};
    }
    if (design->sparse_count > 1)
        sort_entries(entries, count);
    return count;
}

void rx_design_copy_rows(const rx_design *design, size_t first, size_t count, double *rows) {
    size_t width = design->width;
    for (size_t done = 0; done < count; done += BLOCK) {
        size_t block = rx_min(BLOCK, count - done);
        double *out = rows + done * width, centred[BLOCK];
        if (design->dense_width + 1 < width)
            memset(out, 0, block * width * sizeof *out);
        for (size_t i = 0; i < block; i++)
            out[i * width] = 1;
        for (size_t j = 0; j < design->dense_width; j++) {
            size_t term = rx_dense_centred(design, j, first + done, block, centred);
            for (size_t i = 0; i < block; i++)
                out[i * width + term] = centred[i] / design->scales[term];
        }
    }
    for (size_t p = 0; p < design->sparse_count; p++) {
        const rx_sparse_part *part = &design->sparse[p];
        for (size_t i = 0; i < count; i++) {
            const size_t *start = &part->matrix.starts[rx_row_at(part->rows, first + i)];
            for (size_t entry = start[0]; entry < start[1]; entry++) {
                size_t term = part->first_term + part->matrix.indices[entry];
                rows[i * width + term] =
                    rx_sparse_value(&part->matrix, entry) / design->scales[term];
            }
        }
    }
}

/* each_entry() calls this for every entry that is not zero, by row and then by term. */
typedef void (*entry_function)(rx_compressed *matrix, size_t row, size_t term, double value);

static inline void each_entry(const rx_design *design, entry_function put, rx_compressed *matrix) {
    rx_arena *scratch = rx_arena_new(design->arena);
    size_t dense_width = design->dense_width;
    rx_entry *sparse = RX_NEW(scratch, rx_entry, design->width);
    rx_entry *order = RX_NEW(scratch, rx_entry, dense_width);
    double *centred = RX_NEW(scratch, double, dense_width *BLOCK);
    /* Sort the dense columns by term. Each entry's value is the number of its column. */
    for (size_t j = 0; j < dense_width; j++)
        order[j] = (rx_entry){rx_dense_term(design, j), (double)j};
    sort_entries(order, dense_width);

    for (size_t row = 0; row < design->rows; row++) {
        for (size_t j = 0; row % BLOCK == 0 && j < dense_width; j++)
            rx_dense_centred(design, (size_t)order[j].value, row, rx_min(BLOCK, design->rows - row),
                             centred + j * BLOCK);
        put(matrix, row, 0, 1);
        size_t count = rx_sparse_row(design, row, sparse);
        for (size_t s = 0, j = 0; s < count || j < dense_width;) {
            rx_entry entry;
            if (j == dense_width || (s < count && sparse[s].term < order[j].term)) {
                entry = sparse[s++];
            } else {
                entry = (rx_entry){order[j].term, centred[j * BLOCK + row % BLOCK]};
                j++;
            }
            double value = entry.value / design->scales[entry.term];
            if (value != 0)
                put(matrix, row, entry.term, value);
        }
    }
    rx_arena_free(scratch);
}

/* While a matrix is filled, starts[line + 1] is the next free position of that row or term. */
static void append(rx_compressed *matrix, size_t line, size_t index, double value) {
    size_t place = matrix->starts[line + 1]++;
    matrix->indices[place] = (uint32_t)index;
    matrix->values[place] = value;
}

static void append_to_row(rx_compressed *matrix, size_t row, size_t term, double value) {
    if (term == 0)
        matrix->starts[row + 1] = matrix->starts[row];
    append(matrix, row, term, value);
}

static void append_to_term(rx_compressed *matrix, size_t row, size_t term, double value) {
    append(matrix, term, row, value);
}

static void count_in_term(rx_compressed *matrix, size_t row, size_t term, double value) {
    (void)row;
    (void)value;
    matrix->starts[term + 2]++;
}

static rx_compressed allocate_compressed(rx_arena *arena, const rx_design *design, size_t lines) {
    size_t most = (size_t)rx_design_entries(design);
    return (rx_compressed){.count = lines,
                           .starts = RX_NEW(arena, size_t, lines + 2),
                           .indices = RX_NEW(arena, uint32_t, most),
                           .values = RX_NEW(arena, double, most)};
}

rx_compressed rx_design_by_row(rx_arena *arena, const rx_design *design) {
    rx_compressed matrix = allocate_compressed(arena, design, design->rows);
    each_entry(design, append_to_row, &matrix);
    return matrix;
}

rx_compressed rx_design_by_term(rx_arena *arena, const rx_design *design) {
    rx_compressed matrix = allocate_compressed(arena, design, design->width);
    each_entry(design, count_in_term, &matrix);
    for (size_t term = 0; term < design->width; term++)
        matrix.starts[term + 2] += matrix.starts[term + 1];
    each_entry(design, append_to_term, &matrix);
    return matrix;
}
