/* Exact nearest neighbours for SMOTE. As |x - y|^2 = |x|^2 + |y|^2 - 2 x.y, the candidates y of a
 * query x can be ranked by the key |y|^2 - 2 x.y. Blocks of rows are compared at once: dgemm gives
 * the dense part of the products, and an inverted index the sparse part. */
#include "features/design/storage.h"
#include "features/resample/smote.h"
#include "numeric/parallel_sum.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

enum { QUERIES = 64, CANDIDATES = 512 };

/* Rows of a design, scaled. */
typedef struct {
    size_t first, count;
    double *dense; /* column after column, with room for one more column */
    rx_compressed sparse;
} block;

typedef struct {
    rx_arena *scratch;
    size_t dense_width;
    const uint32_t *rows;
    block *queries, candidates;
    double **keys; /* for each worker */
    rx_neighbours *found;
} search;

static block make_block(rx_arena *arena, const rx_design *design, const uint32_t *rows,
                        size_t first, size_t count, bool by_term) {
    rx_design *view = rx_design_select(arena, design, rows + first, count);
    block b = {.first = first, .count = count};
    b.dense = RX_NEW(arena, double, (view->dense_width + 1) * count);
    for (size_t j = 0; j < view->dense_width; j++) {
        double scale = view->scales[rx_dense_centred(view, j, 0, count, b.dense + j * count)];
        for (size_t i = 0; i < count; i++)
            b.dense[j * count + i] /= scale;
    }
    rx_design sparse = {.rows = count,
                        .width = view->width,
                        .scales = view->scales,
                        .sparse = view->sparse,
                        .sparse_count = view->sparse_count};
    view = rx_design_finish(arena, sparse);
    b.sparse = by_term ? rx_design_by_term(arena, view) : rx_design_by_row(arena, view);
    return b;
}

/* The spare column is -1/2 in queries and |y|^2 in candidates, so that -2 x.y is the whole key. */
static block query_block(const search *s, const rx_design *design, size_t first, size_t count) {
    block b = make_block(s->scratch, design, s->rows, first, count, false);
    for (size_t i = 0; i < count; i++)
        b.dense[s->dense_width * count + i] = -0.5;
    return b;
}

static block candidate_block(rx_arena *arena, const rx_design *design, const uint32_t *every_row,
                             size_t first, size_t count) {
    block b = make_block(arena, design, every_row, first, count, true);
    double *squares = b.dense + design->dense_width * count;
    for (size_t j = 0; j < design->dense_width; j++)
        for (size_t i = 0; i < count; i++)
            squares[i] += b.dense[j * count + i] * b.dense[j * count + i];
    for (size_t entry = b.sparse.starts[1]; entry < b.sparse.starts[design->width]; entry++)
        squares[b.sparse.indices[entry]] += b.sparse.values[entry] * b.sparse.values[entry];
    return b;
}

/* Passes over the intercept, each row's first entry. */
static void add_sparse_products(const rx_compressed *by_row, size_t row,
                                const rx_compressed *by_term, double *keys) {
    for (size_t entry = by_row->starts[row] + 1; entry < by_row->starts[row + 1]; entry++) {
        const size_t *start = &by_term->starts[by_row->indices[entry]];
        double factor = -2 * by_row->values[entry];
        for (size_t other = start[0]; other < start[1]; other++)
            keys[by_term->indices[other]] += factor * by_term->values[other];
    }
}

static void keep_nearest(const double *keys, const block *candidates, size_t own_row,
                         rx_neighbours *found) {
    double bound = found->count == RX_NEIGHBOURS ? found->keys[RX_NEIGHBOURS - 1] : INFINITY;
    for (size_t i = 0, count = candidates->count; i < count; i++) {
        if (__builtin_expect(keys[i] >= bound, 1) || candidates->first + i == own_row)
            continue;
        found->count = rx_min(found->count + 1, RX_NEIGHBOURS);
        size_t place = found->count - 1;
        for (; place > 0 && found->keys[place - 1] > keys[i]; place--) {
            found->keys[place] = found->keys[place - 1];
            found->rows[place] = found->rows[place - 1];
        }
        found->keys[place] = keys[i];
        found->rows[place] = (uint32_t)(candidates->first + i);
        if (found->count == RX_NEIGHBOURS)
            bound = found->keys[RX_NEIGHBOURS - 1];
    }
}

static void compare_blocks(void *context, size_t index, size_t worker) {
    const search *s = context;
    const block *queries = &s->queries[index], *candidates = &s->candidates;
    if (!s->keys[worker])
        s->keys[worker] = RX_NEW(s->scratch, double, (size_t)QUERIES *CANDIDATES);
    double *keys = s->keys[worker];
    int height = (int)queries->count, width = (int)candidates->count;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, height, width, (int)s->dense_width + 1, -2,
                queries->dense, height, candidates->dense, width, 0, keys, width);
    for (size_t i = 0; i < queries->count; i++, keys += width) {
        add_sparse_products(&queries->sparse, i, &candidates->sparse, keys);
        keep_nearest(keys, candidates, s->rows[queries->first + i], &s->found[queries->first + i]);
    }
}

rx_neighbours *rx_find_neighbours(rx_arena *arena, const rx_design *design, const uint32_t *rows,
                                  size_t count) {
    search s = {.scratch = rx_arena_new(arena),
                .dense_width = design->dense_width,
                .rows = rows,
                .found = RX_NEW(arena, rx_neighbours, count)};
    size_t blocks = rx_blocks(count, QUERIES);
    s.keys = RX_NEW(s.scratch, double *, rx_workers());
    s.queries = RX_NEW(s.scratch, block, blocks);
    for (size_t b = 0; b < blocks; b++)
        s.queries[b] = query_block(&s, design, b * QUERIES, rx_min(QUERIES, count - b * QUERIES));
    uint32_t *every_row = RX_NEW(s.scratch, uint32_t, design->rows);
    for (size_t i = 0; i < design->rows; i++)
        every_row[i] = (uint32_t)i;

    for (size_t first = 0; first < design->rows; first += CANDIDATES) {
        rx_arena *round = rx_arena_new(s.scratch);
        s.candidates = candidate_block(round, design, every_row, first,
                                       rx_min(CANDIDATES, design->rows - first));
        rx_parallel_for_if_large((double)(count * s.candidates.count), blocks, compare_blocks, &s);
        rx_arena_free(round);
    }
    rx_arena_free(s.scratch);
    return s.found;
}
