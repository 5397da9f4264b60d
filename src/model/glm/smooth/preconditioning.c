/* Chooses and computes the approximate Hessian that preconditions a smooth fit: diagonal, one block
 * for each class, or whole. */
#include "model/glm/smooth/preconditioning.h"

#include "base/parallel.h"
#include "base/random.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/least_squares.h"
#include "model/glm/smooth/deflation.h"
#include "model/glm/smooth/subsample.h"
#include "model/glm/solver_rules.h"

#include <string.h>

enum { PROBES = 8, MAX_QR_WIDTH = 200 };

static const rx_sample *sample_of(const rx_curvature *c) {
    return &c->objective->problem->sample;
}

static bool is_dense(const rx_design *design) {
    return 2 * rx_design_entries(design) >=
           (double)rx_design_rows(design) * (double)rx_design_width(design);
}

/* How many rows a Gram matrix is computed from. A subsample would miss the rare terms of a sparse
 * design, and saves little on a narrow one. */
static size_t rows_for_gram(const rx_curvature *c) {
    const rx_design *design = sample_of(c)->design;
    size_t rows = rx_design_rows(design);
    return is_dense(design) && c->objective->width > rx_auto_rules.sampled_gram_width &&
                   2 * c->rows < rows
               ? c->rows
               : rows;
}

/* Sparse terms are seldom correlated enough for deflation to pay. */
static bool wants_deflation(const rx_curvature *c) {
    const rx_objective *o = c->objective;
    double numbers = (double)o->most_points * (double)o->size * RX_DEFLATED_DIRECTIONS;
    return is_dense(sample_of(c)->design) && o->width > rx_auto_rules.deflation_width &&
           numbers * sizeof(double) <= rx_auto_rules.preconditioner_bytes;
}

/* Times are in units of one entry of the design in a pass. They need only be right to a factor of
 * two or so, and depend on sizes alone, so that no result depends on the machine. */
double rx_curvature_cost(const rx_curvature *c, rx_curvature_shape shape) {
    const rx_objective *o = c->objective;
    const rx_design *design = sample_of(c)->design;
    double rows = (double)rx_design_rows(design), entries = rx_design_entries(design);
    double outputs = (double)o->loss->outputs, per_row = entries / rows;
    double pass = entries * (2 + outputs) / 3 + 10 * rows * outputs + 30 * (double)o->size + 1e4;
    if (shape == RX_CURVATURE_DIAGONAL)
        return 1 + (wants_deflation(c) ? 4 : 1) * outputs * entries / pass;

    bool coupled = shape == RX_CURVATURE_FULL && outputs > 1;
    double order = (double)(coupled ? o->size : o->width), factors = coupled ? 1 : outputs;
    if ((double)o->most_points * factors * order * order * sizeof(double) >
        rx_auto_rules.preconditioner_bytes)
        return INFINITY;
    double gram_rows = coupled ? rows : (double)rows_for_gram(c);
    double gram = gram_rows * per_row * (1 + per_row / (is_dense(design) ? 20 : 1));
    double grams = coupled ? outputs * (outputs - 1) / 2 : outputs;
    return 1 + (grams * gram + factors * order * order * (10 + order / 30)) / pass;
}

bool rx_curvature_upgrade(rx_curvature *c, size_t passes_spent) {
    for (rx_curvature_shape shape = RX_CURVATURE_FULL; shape > c->shape; shape--)
        if (rx_curvature_cost(c, shape) <= (double)passes_spent) {
            c->shape = shape;
            return true;
        }
    return false;
}

rx_curvature rx_curvature_plan(rx_arena *arena, const rx_objective *objective, double l2) {
    size_t rows_a_term = objective->loss->outputs > 1 ? 6 : 30;
    rx_curvature c = {
        .objective = objective, .l2 = l2, .rows = rows_a_term * objective->width, .parent = arena};
    rx_curvature_upgrade(&c, l2 > 0 ? rx_auto_rules.first_passes
                                    : rx_auto_rules.first_passes_unpenalised);
    return c;
}

/* A diagonal entry plus its penalty. A 0 would freeze the term, so an entry that is 0 only in a
 * subsample gets the intercept's instead. */
static double penalised_entry(const rx_curvature *c, size_t term, double entry, double intercept) {
    if (c->objective->held[term])
        return 0;
    entry += term > 0 ? c->l2 / c->objective->total_weight : 0;
    return entry > 0 ? entry : intercept;
}

static rx_hessian_block dense_factor(const rx_curvature *c, size_t size, double *hessian) {
    for (size_t i = 0; i < size; i++)
        hessian[i * size + i] =
            penalised_entry(c, i % c->objective->width, hessian[i * size + i], hessian[0]);
    return rx_hessian_block_dense(c->arena, size, hessian);
}

/* Gives the directions that softmax's loss ignores a curvature like that of the others. */
static void regularise_class_sums(const rx_objective *o, double *hessian) {
    size_t classes = o->loss->outputs;
    for (size_t j = 0; j < o->width; j++) {
        double mean = 0;
        for (size_t i = j; i < o->size; i += o->width)
            mean += hessian[i * o->size + i] / (double)classes;
        for (size_t i = j; i < o->size; i += o->width)
            for (size_t k = j; k < o->size; k += o->width)
                hessian[i * o->size + k] += mean / (double)classes;
    }
}

static void start_measurement(rx_curvature *c, size_t blocks) {
    rx_arena_free(c->arena);
    c->arena = rx_arena_new(c->parent);
    c->hessian = NULL;
    c->preconditioner = (rx_preconditioner){.blocks = blocks,
                                            .factors = RX_NEW(c->arena, rx_hessian_block, blocks),
                                            .zero_sum = blocks > 1};
}

static void find_term_scales(rx_curvature *c) {
    const rx_preconditioner *p = &c->preconditioner;
    size_t width = c->objective->width;
    double *least = rx_copy(c->arena, p->factors->scales, width, sizeof(double));
    for (size_t block = 0; block < p->blocks; block++)
        for (size_t start = 0; start < p->factors->size; start += width)
            for (size_t j = 0; j < width; j++)
                least[j] = fmin(least[j], p->factors[block].scales[start + j]);
    c->term_scales = least;
}

static void factor_whole(rx_curvature *c, double *hessian) {
    const rx_objective *o = c->objective;
    if (o->size <= rx_auto_rules.shared_hessian_order)
        c->hessian = rx_copy(c->arena, hessian, o->size * o->size, sizeof(double));
    if (rx_family_of(o->loss)->multinomial)
        regularise_class_sums(o, hessian);
    c->preconditioner.factors[0] = dense_factor(c, o->size, hessian);
    find_term_scales(c);
}

void rx_curvature_borrow(rx_curvature *c, const double *hessian) {
    size_t size = c->objective->size;
    c->shape = RX_CURVATURE_FULL;
    start_measurement(c, 1);
    factor_whole(c, rx_copy(c->arena, hessian, size * size, sizeof(double)));
}

static void to_mean(const rx_objective *o, size_t count, double *sums) {
    cblas_dscal((int)count, 1 / o->total_weight, sums, 1);
}

/* Estimates each row's leverage x' H^-1 x, up to a factor, from its products with a few random
 * vectors. H is the previous preconditioner, or the identity at first. A subsample must not miss
 * rows of high leverage. Returns NULL if Gram matrices use all rows. */
static const double *find_leverages(rx_arena *arena, const rx_curvature *c) {
    const rx_sample *sample = sample_of(c);
    size_t width = c->objective->width, rows = sample->truth.rows;
    if (c->shape == RX_CURVATURE_DIAGONAL || rows_for_gram(c) == rows)
        return NULL;
    gsl_rng *random = rx_random_new(arena, rx_random_key(0, "leverage", 0, 0));
    double *signs = RX_NEW(arena, double, width), *probes = RX_NEW(arena, double, PROBES *width);
    for (size_t probe = 0; probe < PROBES; probe++) {
        double *values = c->arena ? signs : probes + probe * width;
        for (size_t j = 0; j < width; j++)
            values[j] = gsl_rng_uniform_int(random, 2) ? 1 : -1;
        if (values == signs) {
            rx_hessian_block *factor = &c->preconditioner.factors[probe % c->preconditioner.blocks];
            rx_unwhiten(&(rx_preconditioner){.blocks = 1, .factors = factor}, signs,
                        probes + probe * width);
        }
    }
    const double *products = rx_margins_of(arena, sample->design, probes, PROBES);
    double *leverages = RX_NEW(arena, double, rows);
    for (size_t probe = 0; probe < PROBES; probe++)
        for (size_t row = 0; row < rows; row++)
            leverages[row] += products[probe * rows + row] * products[probe * rows + row];
    return leverages;
}

/* X' diag(weights) X over the total weight; with `leverages`, from the rows that matter most. */
static double *mean_gram(const rx_curvature *c, const double *weights, const double *leverages) {
    size_t width = c->objective->width;
    double *gram = RX_NEW(c->arena, double, width *width);
    rx_arena *scratch = rx_arena_new(c->arena);
    rx_sample sample = *sample_of(c);
    if (leverages) {
        double *importance = RX_NEW(scratch, double, sample.truth.rows);
        for (size_t row = 0; row < sample.truth.rows; row++)
            importance[row] = weights[row] * leverages[row];
        sample = rx_subsample_by_importance(scratch, &sample, weights, importance, c->rows);
        weights = sample.truth.weights;
    }
    rx_design_gram(sample.design, weights, gram);
    rx_arena_free(scratch);
    to_mean(c->objective, width * width, gram);
    return gram;
}

static rx_hessian_block diagonal_factor(const rx_curvature *c, const double *weights) {
    size_t width = c->objective->width;
    double *sums = RX_NEW(c->arena, double, width), *squares = RX_NEW(c->arena, double, width);
    rx_design_moments(sample_of(c)->design, weights, sums, squares);
    to_mean(c->objective, width, sums);
    to_mean(c->objective, width, squares);
    for (size_t j = 0; j < width; j++)
        squares[j] = penalised_entry(c, j, squares[j], squares[0]);
    rx_hessian_block factor = rx_hessian_block_centred(width, sums, squares);
    if (wants_deflation(c))
        rx_find_deflation(c->arena, c->objective, c->l2, weights, &factor);
    return factor;
}

static bool has_slopes(const rx_objective *o, const double *beta) {
    for (size_t i = 0; i < o->size; i++)
        if (i % o->width != 0 && beta[i] != 0)
            return true;
    return false;
}

typedef struct {
    rx_curvature *curvature;
    const double *weights; /* class after class */
    const double *leverages;
    const double *first_gram; /* of the first class, if the others are multiples of it; else NULL */
} class_blocks;

static void factor_class(void *context, size_t class_index, size_t worker) {
    (void)worker;
    const class_blocks *job = context;
    const rx_curvature *c = job->curvature;
    size_t width = c->objective->width;
    const double *weights = job->weights + class_index * sample_of(c)->truth.rows;
    double *gram = job->first_gram
                       ? rx_copy(c->arena, job->first_gram, width * width, sizeof(double))
                       : mean_gram(c, weights, job->leverages);
    if (job->first_gram)
        cblas_dscal((int)(width * width), weights[0] / job->weights[0], gram, 1);
    c->preconditioner.factors[class_index] = dense_factor(c, width, gram);
}

/* The Hessian's diagonal blocks, X' diag(weight p (1 - p)) X for each class. While every row has
 * the same probabilities they are all multiples of one Gram matrix: a Kronecker product. */
static void measure_classes(rx_curvature *c, const double *beta, double damping) {
    const rx_objective *o = c->objective;
    const rx_truth *truth = &sample_of(c)->truth;
    size_t classes = o->loss->outputs;
    rx_arena *scratch = rx_arena_new(c->parent);
    const double *leverages = find_leverages(scratch, c);
    bool kronecker = c->shape == RX_CURVATURE_BLOCKS && !has_slopes(o, beta);
    damping = kronecker ? 0 : damping;
    double *weights = rx_damped_curvature(scratch, o->loss, sample_of(c), beta, damping);
    for (size_t k = 0; k < classes; k++)
        for (size_t row = 0; row < truth->rows; row++) {
            double *probability = &weights[k * truth->rows + row];
            double rest = 1 - *probability, least = truth->labels[row] == k ? 0 : damping;
            *probability *= rx_row_weight(truth, row) * (rest > least ? rest : least);
        }
    start_measurement(c, classes);
    if (c->shape == RX_CURVATURE_DIAGONAL) {
        for (size_t k = 0; k < classes; k++)
            c->preconditioner.factors[k] = diagonal_factor(c, weights + k * truth->rows);
    } else {
        class_blocks job = {c, weights, leverages, NULL};
        if (kronecker && weights[0] > 0)
            job.first_gram = mean_gram(c, weights, leverages);
        rx_parallel_long_jobs(classes, factor_class, &job);
        rx_release(job.first_gram);
    }
    rx_arena_free(scratch);
    find_term_scales(c);
}

/* A Gram matrix squares the terms' condition number. Where that leaves its factor few digits, as
 * with high powers of a column, QR of the rows gives the same factor accurately. */
static void refine_factor(rx_arena *scratch, rx_curvature *c, const double *weights) {
    const rx_objective *o = c->objective;
    rx_hessian_block *factor = c->preconditioner.factors;
    size_t width = o->width;
    double least_pivot = 1;
    for (size_t j = 0; j < width; j++)
        least_pivot = fmin(least_pivot, factor->lower[j * width + j]);
    if (least_pivot > 1e-5 || width > MAX_QR_WIDTH)
        return;
    rx_cholesky qr = rx_qr_factor(scratch, &(rx_least_squares){sample_of(c)->design, weights,
                                                               .absent = o->held, .l2 = c->l2});
    if (memcmp(qr.dropped, o->held, width * sizeof(bool)) != 0)
        return;
    for (size_t i = 0; i < width; i++)
        for (size_t j = 0; j <= i && !o->held[i]; j++)
            factor->lower[i * width + j] =
                qr.r[j * width + i] * factor->scales[i] / sqrt(o->total_weight);
    c->hessian = NULL;
}

static void measure_one_output(rx_curvature *c, const double *beta, double damping) {
    rx_arena *scratch = rx_arena_new(c->parent);
    const double *leverages = find_leverages(scratch, c);
    const double *weights = rx_objective_curvature(scratch, c->objective, beta, damping);
    start_measurement(c, 1);
    if (c->shape == RX_CURVATURE_DIAGONAL) {
        c->preconditioner.factors[0] = diagonal_factor(c, weights);
        c->term_scales = c->preconditioner.factors->scales;
    } else {
        factor_whole(c, mean_gram(c, weights, leverages));
        refine_factor(scratch, c, weights);
    }
    rx_arena_free(scratch);
}

void rx_curvature_measure(rx_curvature *c, const double *beta, double damping) {
    const rx_objective *o = c->objective;
    if (!rx_family_of(o->loss)->multinomial) {
        measure_one_output(c, beta, damping);
    } else if (c->shape != RX_CURVATURE_FULL) {
        measure_classes(c, beta, damping);
    } else {
        start_measurement(c, 1);
        double *hessian = RX_NEW(c->arena, double, o->size * o->size);
        rx_arena *scratch = rx_arena_new(c->arena);
        rx_softmax_hessian(scratch, o->loss->outputs, sample_of(c),
                           rx_damped_curvature(scratch, o->loss, sample_of(c), beta, damping),
                           hessian);
        rx_arena_free(scratch);
        to_mean(o, o->size * o->size, hessian);
        factor_whole(c, hessian);
    }
}
