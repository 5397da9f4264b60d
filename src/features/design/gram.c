/* The weighted Gram matrix X' W X of a design, and the weighted moments of its terms. */
#include "features/design/storage.h"
#include "numeric/parallel_sum.h"

#include <math.h>
#include <string.h>

/* Padding the stride keeps the columns of a block in different sets of the cache. */
enum { BLOCK = RX_GRAM_ROWS, STRIDE = BLOCK + 8 };

typedef struct {
    const rx_design *design;
    const double *weights;
    rx_arena *scratch;
    /* The intercept and the dense columns. */
    size_t dense_count, *dense_terms;
    size_t order;           /* their count, rounded up to RX_GRAM_STEP */
    double *inverse_scales; /* of those terms */
    double **blocks;        /* one for each worker */
    size_t jobs;
    double *gram, *sums, *squares;
} gram_job;

static double weight_at(const gram_job *c, size_t row) {
    return c->weights ? c->weights[row] : 1;
}

/* The intercept and the centred dense columns of some rows, column after column, each row times its
 * factor. The rows beyond `count` are 0. Scales are applied to the sums. */
static double *dense_block(const gram_job *c, size_t worker, size_t first, size_t count,
                           const double factors[BLOCK]) {
    if (!c->blocks[worker])
        c->blocks[worker] = RX_NEW(c->scratch, double, c->order *STRIDE);
    double *block = c->blocks[worker];
    if (count < BLOCK)
        memset(block, 0, c->order * STRIDE * sizeof *block);
    memcpy(block, factors, count * sizeof *block);
    rx_dense_block(c->design, first, count, factors, STRIDE, block + STRIDE);
    return block;
}

/* Adds the products of dense terms. X' W X is (sqrt(W) X)' (sqrt(W) X) over the rows of positive
 * weight, minus the same with -W over the rows of negative weight. */
static void cross_dense(void *context, size_t first, size_t end, size_t worker, double *sums) {
    const gram_job *c = context;
    for (; first < end; first += BLOCK) {
        size_t count = rx_min(BLOCK, end - first);
        const double *weights = c->weights ? c->weights + first : NULL;
        bool has_negative = weights && rx_kernel_in_use()->extremes(count, weights).least < 0;
        for (int sign = 1; sign >= (has_negative ? -1 : 1); sign -= 2) {
            double roots[BLOCK];
            for (size_t i = 0; i < count; i++) {
                double weight = weights ? sign * weights[i] : 1;
                roots[i] = sqrt(weight <= 0 ? 0 : weight);
            }
            rx_tile tile = {.cells = dense_block(c, worker, first, count, roots),
                            .rows = rx_blocks(count, RX_TILE_ROW_STEP) * RX_TILE_ROW_STEP,
                            .columns = c->dense_count,
                            .stride = STRIDE};
            rx_kernel_in_use()->add_gram(&tile, sign, c->order, sums);
        }
    }
}

/* Adds the products that involve a sparse term. Each job owns the matrix rows of every `jobs`-th
 * term and adds to them in the order of the data, so the number of jobs changes no result. */
static void cross_sparse(void *context, size_t job, size_t worker) {
    const gram_job *c = context;
    const rx_design *design = c->design;
    rx_entry *entries = RX_NEW(c->scratch, rx_entry, design->width);
    double *dense = RX_NEW(c->scratch, double, c->dense_count), weights[BLOCK] = {0};
    for (size_t first = 0; first < design->rows; first += BLOCK) {
        size_t rows = rx_min(BLOCK, design->rows - first);
        for (size_t i = 0; i < rows; i++)
            weights[i] = weight_at(c, first + i);
        const double *block = dense_block(c, worker, first, rows, weights);
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < c->dense_count; j++)
                dense[j] = block[j * STRIDE + i] * c->inverse_scales[j];
            size_t count = rx_sparse_row(design, first + i, entries);
            for (size_t a = 0; a < count; a++) {
                double value = entries[a].value /= design->scales[entries[a].term];
                if (entries[a].term % c->jobs != job)
                    continue;
                double *line = c->gram + entries[a].term * design->width;
                for (size_t j = 0; j < c->dense_count; j++)
                    line[c->dense_terms[j]] += value * dense[j];
                for (size_t b = 0; b <= a; b++)
                    line[entries[b].term] += weights[i] * value * entries[b].value;
            }
        }
    }
}

/* Makes the matrix symmetric. At most one of the entries (i, j) and (j, i) has been written. */
static void mirror(double *gram, size_t width) {
    enum { SIDE = 32 };
    for (size_t top = 0; top < width; top += SIDE)
        for (size_t left = 0; left <= top; left += SIDE)
            for (size_t i = top; i < rx_min(top + SIDE, width); i++)
                for (size_t j = left; j < rx_min(left + SIDE, i); j++)
                    gram[j * width + i] = gram[i * width + j] += gram[j * width + i];
}

void rx_design_gram(const rx_design *design, const double *weights, double *gram) {
    /* add_gram does this many products in the time in which a pass reads an entry. */
    enum { PRODUCTS_PER_ENTRY = 16 };
    size_t width = design->width, dense = design->dense_width + 1;
    gram_job c = {.design = design, .weights = weights, .dense_count = dense, .gram = gram};
    c.scratch = rx_arena_new(design->arena);
    c.order = rx_blocks(dense, RX_GRAM_STEP) * RX_GRAM_STEP;
    c.blocks = RX_NEW(c.scratch, double *, rx_workers());
    c.dense_terms = RX_NEW(c.scratch, size_t, dense);
    for (size_t j = 1; j < dense; j++)
        c.dense_terms[j] = rx_dense_term(design, j - 1);
    c.inverse_scales = RX_NEW(c.scratch, double, dense);
    for (size_t j = 0; j < dense; j++)
        c.inverse_scales[j] = 1 / design->scales[c.dense_terms[j]];

    double *buffer = NULL;
    rx_row_sum sum = {
        .rows = design->rows,
        /* A chunk with fewer rows than columns would mostly clear and add its sums. */
        .step = BLOCK * rx_blocks(dense, BLOCK),
        .work = (double)(design->rows * dense) * (1 + (double)dense / PRODUCTS_PER_ENTRY),
        .size = c.order * c.order,
        .job = cross_dense,
        .context = &c};
    const double *lower = rx_sum_over_rows(c.scratch, &buffer, &sum);
    memset(gram, 0, width * width * sizeof *gram);
    for (size_t i = 0; i < dense; i++)
        for (size_t j = 0; j <= i; j++)
            gram[c.dense_terms[i] * width + c.dense_terms[j]] =
                lower[i * c.order + j] * c.inverse_scales[i] * c.inverse_scales[j];

    if (design->sparse_entries) {
        double work =
            (double)design->sparse_entries * rx_design_entries(design) / (double)design->rows;
        c.jobs = rx_worth_threads(work) ? rx_workers() : 1;
        rx_parallel_for_if_large(work, c.jobs, cross_sparse, &c);
    }
    mirror(gram, width);
    rx_arena_free(c.scratch);
}

/* `sums` holds each term's sum and sum of squares, side by side. */
static void add_moments(void *context, size_t first, size_t end, size_t worker, double *sums) {
    (void)worker;
    const gram_job *c = context;
    const rx_design *design = c->design;
    for (; first < end; first += BLOCK) {
        size_t count = rx_min(BLOCK, end - first);
        double weights[BLOCK] = {0}, values[BLOCK] = {0};
        for (size_t i = 0; i < count; i++)
            sums[0] += weights[i] = weight_at(c, first + i);
        sums[1] = sums[0];
        for (size_t j = 0; j < design->dense_width; j++) {
            size_t term = rx_dense_centred(design, j, first, count, values);
            rx_kernel_in_use()->add_deviations(&(rx_dense_column){.cells = values},
                                               (rx_rows){.count = count}, weights, &sums[2 * term]);
        }
        for (size_t p = 0; p < design->sparse_count; p++)
            rx_sparse_add_moments(&design->sparse[p], first, count, weights, sums);
    }
}

void rx_design_moments(const rx_design *design, const double *weights, double *sums,
                       double *squares) {
    gram_job c = {.design = design, .weights = weights};
    rx_row_sum sum = {.rows = design->rows,
                      .step = BLOCK,
                      .work = 2 * rx_design_entries(design),
                      .size = 2 * design->width,
                      .job = add_moments,
                      .context = &c};
    double *buffer = NULL;
    const double *pairs = rx_sum_over_rows(design->arena, &buffer, &sum);
    for (size_t term = 0; term < design->width; term++) {
        double scale = design->scales[term];
        if (sums)
            sums[term] = pairs[2 * term] / scale;
        if (squares)
            squares[term] = pairs[2 * term + 1] / scale / scale;
    }
    rx_release(buffer);
}
