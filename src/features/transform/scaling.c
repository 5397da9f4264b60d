/* Learns the centre and the scale of each term: its weighted mean and SD in the training rows.
 * Extreme values would drag the mean so far that the other rows lose their digits to it, so a term
 * that has them is centred on a median. */
#include "features/design/row_range.h"
#include "features/transform/evaluate.h"
#include "numeric/kernels/kernel.h"
#include "numeric/parallel_sum.h"
#include "numeric/vector.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A group of products is read block by block, while the weights are in the cache. */
enum { BLOCK = 1024, GROUP = 16 };
/* Typical values are read from a few rows, and from more if those are nearly all equal. */
enum { FEW_PROBES = 15, MOST_PROBES = 64 * FEW_PROBES, ENOUGH_DIFFERENCES = 5 };

typedef struct {
    rx_arena *scratch;
    rx_binding binding;
    rx_rows rows;
    bool rows_rise;
    const double *weights;
    double *block_weights, total_weight;
    double *medians; /* of the terms with extreme values */
    bool scale;
    rx_transform *transform;
} scaling;

/* Only products with a numeric or sparse factor are scaled, and libsvm's features and indicators of
 * missing values never are. */
static bool is_scaled(const scaling *s, const rx_product *product) {
    if (rx_is_missing_indicator(product))
        return false;
    for (size_t f = 0; s->scale && f < product->factor_count; f++) {
        const rx_column *column = s->binding.columns[product->factors[f].input];
        if ((column->kind == RX_COLUMN_NUMBER || column->kind == RX_COLUMN_SPARSE) &&
            !column->never_scaled)
            return true;
    }
    return false;
}

/* The scale for a sum of squared deviations: infinite for a constant, and NaN after overflow. */
static double scale_from(const scaling *s, double squares, bool scaled) {
    if (!isfinite(squares))
        return NAN;
    if (squares <= 0)
        return INFINITY;
    return scaled ? sqrt(squares / s->total_weight) : 1;
}

/* Values are taken relative to the first, so a constant sums to exactly 0. */
typedef struct {
    double first_value, mean, squares;
} dense_sums;

typedef struct {
    rx_rows rows, range;
    const double *weights;
    double scattered_weights[RX_MOST_RANGE_RATIO * BLOCK];
    double weight_so_far; /* this block's included */
} row_block;

/* Updates the mean and the sum of squared deviations with a block of rows. Values are taken
 * relative to the mean so far, which avoids cancellation. */
static void add_block(const scaling *s, const rx_product *product, const row_block *block,
                      dense_sums *t) {
    const rx_column *column = rx_stored_column(&s->binding, product);
    double sums[2] = {0}, values[BLOCK];
    if (column && !column->bytes && block->range.count) {
        rx_dense_column cells = rx_cells_of(column, t->first_value + t->mean);
        rx_kernel_in_use()->add_deviations(&cells, block->range, block->scattered_weights, sums);
    } else {
        rx_dense_values(&s->binding, product, block->rows, t->first_value, values);
        rx_kernel_in_use()->add_deviations(&(rx_dense_column){.cells = values, .centre = t->mean},
                                           (rx_rows){.count = block->rows.count}, block->weights,
                                           sums);
    }
    t->mean += sums[0] / block->weight_so_far;
    t->squares += sums[1] - sums[0] * (sums[0] / block->weight_so_far);
}

/* Bytes, flags and B-splines have no room for extreme values, though a spline's faint tails look
 * so. */
static bool is_bounded(const scaling *s, const rx_product *product) {
    const rx_column *column = rx_stored_column(&s->binding, product);
    return (column && column->bytes) || rx_is_missing_indicator(product) ||
           (product->factor_count == 1 && product->factors->basis == RX_BASIS_BSPLINE);
}

static void measure_stretch(const scaling *s, const rx_product *product, double sd) {
    double values[MOST_PROBES], differences[MOST_PROBES];
    size_t count = 0, unequal = 0, rows = s->rows.count, term = product->first_term;
    for (size_t wanted = FEW_PROBES;
         wanted <= MOST_PROBES && count < rows && unequal < ENOUGH_DIFFERENCES; wanted *= 8) {
        count = rx_min(wanted, rows);
        unequal = 0;
        for (size_t i = 0; i < count; i++) {
            rx_dense_values(&s->binding, product, rx_rows_slice(s->rows, i * rows / count, 1), 0,
                            &values[i]);
            if (i > 0 && values[i] != values[i - 1])
                differences[unequal++] = fabs(values[i] - values[i - 1]);
        }
    }
    s->transform->stretches[term] = unequal ? sd / gsl_stats_median(differences, 1, unequal) : 0;
    if (s->transform->stretches[term] > RX_EXTREME_STRETCH)
        s->medians[term] = gsl_stats_median(values, 1, count);
}

static void scale_dense(const scaling *s, const rx_product **products, size_t count) {
    dense_sums sums[GROUP] = {0};
    for (size_t p = 0; p < count; p++)
        rx_dense_values(&s->binding, products[p], rx_rows_slice(s->rows, 0, 1), 0,
                        &sums[p].first_value);
    row_block block = {0};
    for (size_t first = 0; first < s->rows.count; first += BLOCK) {
        block.rows = rx_rows_slice(s->rows, first, rx_min(BLOCK, s->rows.count - first));
        block.range =
            s->rows_rise ? rx_covering_range(s->rows, first, block.rows.count) : (rx_rows){0};
        block.weights = s->weights + first;
        block.weight_so_far += s->block_weights[first / BLOCK];
        if (block.range.count)
            rx_range_scatter(block.range, block.rows, block.weights, block.scattered_weights);
        for (size_t p = 0; p < count; p++)
            add_block(s, products[p], &block, &sums[p]);
    }
    for (size_t p = 0; p < count; p++) {
        size_t term = products[p]->first_term;
        s->transform->centres[term] = sums[p].first_value + sums[p].mean;
        s->transform->scales[term] = scale_from(s, sums[p].squares, is_scaled(s, products[p]));
        if (isfinite(s->transform->scales[term]) && !is_bounded(s, products[p]))
            measure_stretch(s, products[p], sqrt(sums[p].squares / s->total_weight));
    }
}

typedef struct {
    double shift, sum, squares, weight;
    size_t rows;
} sparse_sums;

/* Sparse terms are divided by their SD but not centred, which would fill them in. */
static void scale_sparse(const scaling *s, const rx_product *product) {
    rx_arena *scratch = rx_arena_new(s->scratch);
    size_t part_count;
    const rx_sparse_part *part =
        rx_sparse_parts(scratch, &s->binding, product, 1, s->rows, &part_count);
    sparse_sums *terms = RX_NEW(scratch, sparse_sums, product->width);
    for (size_t i = 0; i < s->rows.count; i++) {
        const size_t *start = &part->matrix.starts[rx_row_at(part->rows, i)];
        for (size_t entry = start[0]; entry < start[1]; entry++) {
            sparse_sums *t =
                &terms[part->first_term + part->matrix.indices[entry] - product->first_term];
            double value = rx_sparse_value(&part->matrix, entry);
            if (i == 0)
                t->shift = value;
            t->sum += s->weights[i] * (value - t->shift);
            t->squares += s->weights[i] * (value - t->shift) * (value - t->shift);
            t->weight += s->weights[i];
            t->rows++;
        }
    }
    for (size_t j = 0; j < product->width; j++) {
        const sparse_sums *t = &terms[j];
        double zeros = t->rows < s->rows.count ? s->total_weight - t->weight : 0;
        double sum = t->sum - zeros * t->shift, squares = t->squares + zeros * t->shift * t->shift;
        s->transform->scales[product->first_term + j] =
            scale_from(s, squares - sum * sum / s->total_weight, true);
    }
    rx_arena_free(scratch);
}

static bool has_one_level(const rx_transform *transform, const rx_product *product) {
    for (size_t f = 0; f < product->factor_count; f++) {
        const rx_feature_input *input = &transform->inputs[product->factors[f].input];
        if (input->kind != RX_COLUMN_LEVELS || input->count != 1)
            return false;
    }
    return true;
}

static void scale_group(void *context, size_t group, size_t worker) {
    (void)worker;
    const scaling *s = context;
    const rx_product *dense[GROUP];
    size_t dense_count = 0, end = rx_min((group + 1) * GROUP, s->transform->product_count);
    for (size_t p = group * GROUP; p < end; p++) {
        const rx_product *product = &s->transform->products[p];
        if (product->kind == RX_COLUMN_NUMBER)
            dense[dense_count++] = product;
        else if (product->width > 0 && is_scaled(s, product))
            scale_sparse(s, product);
        else if (product->width == 1 && has_one_level(s->transform, product))
            s->transform->scales[product->first_term] = INFINITY;
    }
    if (dense_count)
        scale_dense(s, dense, dense_count);
}

rx_status rx_learn_scales(rx_arena *scratch, const rx_feature_plan *plan, rx_rows rows,
                          const double *weights, rx_transform *transform, rx_error *error) {
    scaling s = {.scratch = scratch,
                 .rows = rows,
                 .rows_rise = rx_rows_rise(rows),
                 .weights = weights,
                 .block_weights = RX_NEW(scratch, double, rx_blocks(rows.count, BLOCK)),
                 .medians = RX_NEW(scratch, double, transform->width),
                 .scale = plan->scale,
                 .transform = transform};
    for (size_t first = 0; first < rows.count; first += BLOCK)
        s.total_weight += s.block_weights[first / BLOCK] =
            rx_sum(rx_min(BLOCK, rows.count - first), weights + first, 1);
    RX_TRY(rx_bind(scratch, transform, plan->dataset, rows, &s.binding, error));
    rx_parallel_for_if_large((double)(rows.count * transform->product_count),
                             rx_blocks(transform->product_count, GROUP), scale_group, &s);

    for (size_t p = 0; p < transform->product_count; p++) {
        const rx_product *product = &transform->products[p];
        if (product->kind == RX_COLUMN_NUMBER && rx_stored_column(&s.binding, product))
            transform->inputs[product->factors->input].mean =
                transform->centres[product->first_term];
        if (product->kind == RX_COLUMN_NUMBER &&
            transform->stretches[product->first_term] > RX_EXTREME_STRETCH)
            transform->centres[product->first_term] = s.medians[product->first_term];
    }
    for (size_t term = 1; term < transform->width; term++)
        if (isnan(transform->scales[term]))
            return RX_INVALID_AT(
                error, ((rx_place){.file = plan->dataset->sources[0].path}),
                "the values of the term \"%s\" are too large to compute with; give "
                "the column in larger units, or use a lower power",
                rx_transform_term_name(scratch, transform, term));
    return RX_OK;
}
