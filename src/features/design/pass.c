/* The pass over a design, which computes X beta, calls the loss, and computes X' slopes. It works
 * on one tile of rows at a time, so that both products find the rows in the cache. Scales, and the
 * centres of byte columns, are applied to the coefficients instead of the cells.
 *
 * Coefficients and gradients are stored in slots of `outputs` values. There is one slot for each
 * term, which the intercept and the sparse parts use, and then one for each dense column. */
#include "features/design/row_range.h"
#include "features/design/storage.h"
#include "numeric/parallel_sum.h"

#include <string.h>

enum {
    TILE_BYTES = 384 << 10, /* within a core's own cache */
    LARGEST_KEPT_TILE = 4 << 20,
    LEAST_TILE_ROWS = 256, /* shorter runs of a column come slowly from memory */
    MOST_TILE_ROWS = 512,
    STRIP = 32, /* columns that are packed and then used at once */
    CACHE_LINE = 64
};

typedef struct rx_worker_buffers {
    void *cells[RX_DENSE_PARTS];
    bool packed; /* `cells` hold the tile at hand */
    double *values;
    rx_rows ranges[RX_DENSE_PARTS]; /* the rows to read in place; empty for a part that is packed */
} worker_buffers;

typedef struct {
    const rx_design *design;
    size_t outputs, tile_rows;
    size_t tile_capacity; /* in rows; the same for any outputs */
    bool
        keeps_tile; /* false if a tile is too wide for any cache; each strip is then packed twice */
    size_t first_slot[RX_DENSE_PARTS], slots;
    const double *coefficients;
    /* False while all coefficients but the intercepts are 0, as at a fit's start. */
    bool multiplies;
    bool wants_gradient;
    rx_block_function function;
    void *context;
} pass;

static size_t round_up(size_t count, size_t step) {
    return rx_blocks(count, step) * step;
}

static size_t cell_size(const rx_dense_part *part) {
    return part->bytes ? 1 : sizeof(double);
}

static void shape_tiles(pass *p) {
    size_t row_size = 1;
    for (size_t d = 0; d < RX_DENSE_PARTS; d++)
        row_size += p->design->dense[d].count * cell_size(&p->design->dense[d]);
    p->keeps_tile = row_size * LEAST_TILE_ROWS <= LARGEST_KEPT_TILE;
    size_t rows = p->keeps_tile ? rx_max(TILE_BYTES / row_size, LEAST_TILE_ROWS) : MOST_TILE_ROWS;
    rows = rx_min(rx_min(rows, MOST_TILE_ROWS), rx_max(p->design->rows, 1));
    p->tile_capacity = round_up(rows, RX_TILE_ROW_STEP);
    /* The values of many outputs must stay in the cache too. */
    rows = rx_min(rows, rx_blocks(TILE_BYTES, p->outputs * sizeof(double)));
    p->tile_rows = round_up(rows, RX_TILE_ROW_STEP);
}

/* An odd count of cache lines from column to column spreads them over the cache's sets. */
static rx_tile tile_of(const pass *p, worker_buffers *own, size_t index) {
    const rx_dense_part *part = &p->design->dense[index];
    size_t size = cell_size(part),
           column_size = (p->tile_capacity * size / CACHE_LINE | 1) * CACHE_LINE;
    size_t columns = p->keeps_tile ? round_up(part->count, RX_TILE_COLUMN_STEP) : STRIP;
    if (part->count && !own->cells[index])
        own->cells[index] = rx_alloc(p->design->arena, columns, column_size);
    return (rx_tile){.cells = own->cells[index],
                     .bytes = part->bytes,
                     .columns = part->count,
                     .stride = column_size / size};
}

/* Removes the padding between outputs for the caller's function, and then restores it as zeros. */
static void call_function(const pass *p, size_t first, size_t count, size_t stride, double *values,
                          double *sums) {
    for (size_t k = 1; k < p->outputs && count < stride; k++)
        memmove(values + k * count, values + k * stride, count * sizeof *values);
    p->function(p->context, first, count, values, sums);
    for (size_t k = p->outputs; k-- > 0 && count < stride;) {
        memmove(values + k * stride, values + k * count, count * sizeof *values);
        memset(values + k * stride + count, 0, (stride - count) * sizeof *values);
    }
}

/* Up to STRIP columns of a tile from `column` on, which are packed unless they already are. */
static rx_tile strip_of(const pass *p, const rx_dense_part *part, rx_tile tile, size_t column,
                        size_t first, size_t count, bool packed) {
    tile.columns = rx_min(STRIP, part->count - column);
    if (p->keeps_tile)
        tile.cells = (char *)tile.cells + column * tile.stride * cell_size(part);
    if (!p->keeps_tile || !packed)
        rx_kernel_in_use()->pack(part->columns + column, part->count - column - tile.columns,
                                 rx_rows_slice(part->rows, first, count), &tile);
    return tile;
}

/* A design of one tile is packed once for all passes. */
static bool stays_packed(const pass *p) {
    return p->keeps_tile && p->design->rows <= p->tile_rows;
}

/* With one output, packing doubles costs more than it saves, so they are read in place. Returns the
 * range of rows to read, which is empty if the part is to be packed. */
static rx_rows range_to_read(const pass *p, const rx_dense_part *part, size_t first, size_t count) {
    if (p->outputs > 1 || part->bytes || !part->rows_rise || stays_packed(p))
        return (rx_rows){0};
    return rx_covering_range(part->rows, first, count);
}

static void multiply_in_place(const rx_dense_part *part, rx_rows range, size_t first, size_t count,
                              const double *coefficients, double *margins) {
    double scattered[RX_MOST_RANGE_RATIO * MOST_TILE_ROWS];
    memset(scattered, 0, range.count * sizeof *scattered);
    rx_kernel_in_use()->multiply_in_place(part->columns, part->count, range, coefficients,
                                          scattered);
    rx_range_gather(range, rx_rows_slice(part->rows, first, count), scattered, margins);
}

static void transpose_in_place(const rx_dense_part *part, rx_rows range, size_t first, size_t count,
                               const double *slopes, double *gradient) {
    double scattered[RX_MOST_RANGE_RATIO * MOST_TILE_ROWS];
    rx_range_scatter(range, rx_rows_slice(part->rows, first, count), slopes, scattered);
    rx_kernel_in_use()->transpose_in_place(part->columns, part->count, range, scattered, gradient);
}

static void find_margins(const pass *p, const rx_tile *tiles, size_t first, size_t count,
                         worker_buffers *own) {
    size_t stride = tiles->rows;
    for (size_t k = 0; k < p->outputs; k++) {
        double intercept = p->coefficients ? p->coefficients[k] : 0,
               *values = own->values + k * stride;
        for (size_t i = 0; i < stride; i++)
            values[i] = intercept;
    }
    if (!p->multiplies)
        return;
    for (size_t d = 0; d < RX_DENSE_PARTS; d++) {
        const rx_dense_part *part = &p->design->dense[d];
        const double *coefficients = p->coefficients + p->first_slot[d] * p->outputs;
        if (own->ranges[d].count) {
            multiply_in_place(part, own->ranges[d], first, count, coefficients, own->values);
            continue;
        }
        for (size_t j = 0; j < part->count; j += STRIP) {
            rx_tile strip = strip_of(p, part, tiles[d], j, first, count, own->packed);
            rx_kernel_in_use()->multiply(&strip, coefficients + j * p->outputs, p->outputs,
                                         own->values);
        }
    }
    own->packed = true;
    for (size_t s = 0; s < p->design->sparse_count; s++)
        rx_sparse_multiply(&p->design->sparse[s], first, count, stride, p->coefficients, p->outputs,
                           own->values);
}

static void add_gradient(const pass *p, const rx_tile *tiles, size_t first, size_t count,
                         worker_buffers *own, double *gradient) {
    const double *slopes = own->values;
    size_t stride = tiles->rows;
    for (size_t k = 0; k < p->outputs; k++) {
        double sums[4] = {0};
        for (size_t i = 0; i < stride; i += 4)
#pragma GCC unroll 4
            for (size_t lane = 0; lane < 4; lane++)
                sums[lane] += slopes[k * stride + i + lane];
        gradient[k] += (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    for (size_t d = 0; d < RX_DENSE_PARTS; d++) {
        const rx_dense_part *part = &p->design->dense[d];
        double *slots = gradient + p->first_slot[d] * p->outputs;
        if (own->ranges[d].count) {
            transpose_in_place(part, own->ranges[d], first, count, slopes, slots);
            continue;
        }
        for (size_t j = 0; j < part->count; j += STRIP) {
            rx_tile strip = strip_of(p, part, tiles[d], j, first, count, own->packed);
            rx_kernel_in_use()->transpose_multiply(&strip, slopes, p->outputs,
                                                   slots + j * p->outputs);
        }
    }
    own->packed = true;
    for (size_t s = 0; s < p->design->sparse_count; s++)
        rx_sparse_transpose_multiply(&p->design->sparse[s], first, count, stride, slopes,
                                     p->outputs, gradient);
}

/* `sums` holds the function's sums and then the gradient's slots. */
static void run_chunk(void *context, size_t first, size_t end, size_t worker, double *sums) {
    const pass *p = context;
    const rx_design *design = p->design;
    worker_buffers *own = &design->buffers->workers[worker];
    own->values = rx_grow(design->arena, own->values, p->tile_rows * p->outputs, sizeof(double));
    rx_tile tiles[RX_DENSE_PARTS];
    for (size_t d = 0; d < RX_DENSE_PARTS; d++)
        tiles[d] = tile_of(p, own, d);

    for (; first < end; first += p->tile_rows) {
        size_t count = rx_min(p->tile_rows, end - first);
        own->packed &= stays_packed(p);
        for (size_t d = 0; d < RX_DENSE_PARTS; d++) {
            tiles[d].rows = round_up(count, RX_TILE_ROW_STEP);
            own->ranges[d] = range_to_read(p, &design->dense[d], first, count);
        }
        find_margins(p, tiles, first, count, own);
        call_function(p, first, count, tiles->rows, own->values, sums);
        if (p->wants_gradient)
            add_gradient(p, tiles, first, count, own, sums + p->outputs);
        own->packed &= stays_packed(p);
    }
}

/* Values by term, on their way between the caller's order and scale and those of the slots. */
typedef struct {
    const pass *pass;
    const double *from;
    double *to;
    bool into_slots;
} rescaling;

static void rescale_terms(void *context, rx_piece piece) {
    const rescaling *job = context;
    const double *scales = job->pass->design->scales;
    size_t outputs = job->pass->outputs, width = job->pass->design->width;
    for (size_t term = piece.first; term < piece.end; term++)
        for (size_t k = 0; k < outputs; k++) {
            size_t slot = term * outputs + k, own = k * width + term;
            job->to[job->into_slots ? slot : own] =
                job->from[job->into_slots ? own : slot] / scales[term];
        }
}

static const double *slot_coefficients(const pass *p, const double *beta) {
    const rx_design *design = p->design;
    size_t outputs = p->outputs;
    double *slots = design->buffers->coefficients =
        rx_grow(design->arena, design->buffers->coefficients, p->slots * outputs, sizeof *slots);
    rx_parallel_pieces(design->width, rescale_terms, &(rescaling){p, beta, slots, true});
    for (size_t d = 0; d < RX_DENSE_PARTS; d++)
        for (size_t j = 0; j < design->dense[d].count; j++) {
            for (size_t k = 0; k < outputs; k++) {
                double coefficient = slots[design->dense[d].terms[j] * outputs + k];
                slots[(p->first_slot[d] + j) * outputs + k] = coefficient;
                if (design->dense[d].bytes)
                    slots[k] -= design->dense[d].columns[j].centre * coefficient;
            }
        }
    return slots;
}

static void gradient_from_slots(const pass *p, double *slots, double *gradient) {
    const rx_design *design = p->design;
    size_t outputs = p->outputs;
    for (size_t d = 0; d < RX_DENSE_PARTS; d++)
        for (size_t j = 0; j < design->dense[d].count; j++) {
            double centre = design->dense[d].bytes ? design->dense[d].columns[j].centre : 0;
            for (size_t k = 0; k < outputs; k++)
                slots[design->dense[d].terms[j] * outputs + k] =
                    slots[(p->first_slot[d] + j) * outputs + k] - centre * slots[k];
        }
    rx_parallel_pieces(design->width, rescale_terms, &(rescaling){p, slots, gradient, false});
}

void rx_design_pass(const rx_design *design, const double *beta, size_t outputs,
                    rx_block_function function, void *context, double *sums, double *gradient) {
    /* A row's function and a sparse entry cost about as much as this many dense entries. */
    enum { ROW_WORK = 16, SPARSE_WORK = 2 };
    rx_pass_buffers *buffers = design->buffers;
    pass p = {.design = design,
              .outputs = outputs,
              .slots = design->width,
              .wants_gradient = gradient != NULL,
              .function = function,
              .context = context};
    shape_tiles(&p);
    for (size_t d = 0; d < RX_DENSE_PARTS; d++) {
        p.first_slot[d] = p.slots;
        p.slots += round_up(design->dense[d].count, RX_TILE_COLUMN_STEP);
    }
    p.coefficients = beta ? slot_coefficients(&p, beta) : NULL;
    for (size_t i = 0; beta && !p.multiplies && i < outputs * design->width; i++)
        p.multiplies = beta[i] != 0 && i % design->width != 0;
    buffers->workers =
        rx_grow(design->arena, buffers->workers, rx_workers(), sizeof(worker_buffers));

    size_t work =
        design->rows * (design->dense_width + ROW_WORK) + design->sparse_entries * SPARSE_WORK;
    /* The chunks must be the same with and without a gradient, or the sums would round
     * differently. */
    rx_row_sum sum = {.rows = design->rows,
                      .step = p.tile_rows,
                      .work = (double)work * (double)outputs,
                      .size = (1 + p.slots) * outputs,
                      .job = run_chunk,
                      .context = &p};
    double *total = rx_sum_over_rows(design->arena, &buffers->sums, &sum);
    if (sums)
        memcpy(sums, total, outputs * sizeof *sums);
    if (gradient)
        gradient_from_slots(&p, total + outputs, gradient);
}

/* Values for all rows, which a pass either fills or reads. */
typedef struct {
    size_t rows, outputs;
    double *margins;
    const double *slopes;
} exchange;

static void exchange_values(void *context, size_t first, size_t count, double *values,
                            double *sums) {
    (void)sums;
    const exchange *e = context;
    for (size_t k = 0; k < e->outputs; k++) {
        if (e->margins)
            memcpy(e->margins + k * e->rows + first, values + k * count, count * sizeof *values);
        if (e->slopes)
            memcpy(values + k * count, e->slopes + k * e->rows + first, count * sizeof *values);
    }
}

void rx_design_multiply(const rx_design *design, const double *beta, size_t outputs,
                        double *margins) {
    exchange e = {.rows = design->rows, .outputs = outputs, .margins = margins};
    rx_design_pass(design, beta, outputs, exchange_values, &e, NULL, NULL);
}

void rx_design_transpose_multiply(const rx_design *design, const double *values, size_t outputs,
                                  double *products) {
    exchange e = {.rows = design->rows, .outputs = outputs, .slopes = values};
    rx_design_pass(design, NULL, outputs, exchange_values, &e, NULL, products);
}
