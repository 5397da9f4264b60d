/* Finds collinear terms. A Gram matrix is cheap but keeps only half the digits. That is enough to
 * prove a term independent, and to propose how a suspect term combines earlier ones, which a pass
 * over the rows then checks. QR decides whatever is still in doubt. */
#include "model/glm/degeneracy/collinearity.h"

#include "base/parallel.h"
#include "base/system/memory.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/least_squares.h"
#include "model/glm/solver_rules.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

enum { SUSPECTS_AT_ONCE = 16, REFINEMENTS = 3, PANEL = 64 };

/* A term is independent if a Gram matrix leaves this share of its sum of squares unexplained. */
static const double CLEARLY_INDEPENDENT = 1e-7;

/* The most that a number loses when it is written with 15 digits, as by R and spreadsheets. */
static const double WRITTEN_PRECISION = 5e-15;

typedef struct {
    double *lengths;         /* Euclidean, of the terms as the design holds them */
    double *rounding_errors; /* the length of each term's error, made before it was centred */
    bool coarse;             /* rounding could pass for independence in a Gram matrix */
} term_lengths;

static term_lengths measure_terms(rx_arena *arena, const rx_transform *transform,
                                  const rx_sample *sample) {
    size_t width = rx_design_width(sample->design);
    double *sums = RX_NEW(arena, double, width), *lengths = RX_NEW(arena, double, width);
    term_lengths terms = {lengths, RX_NEW(arena, double, width), false};
    rx_design_moments(sample->design, sample->truth.weights, sums, lengths);
    lengths[0] = sqrt(lengths[0]);
    for (size_t j = 1; j < width; j++) {
        rx_term term = rx_transform_term(transform, j);
        lengths[j] = sqrt(lengths[j]);
        if (lengths[j] > 0)
            terms.rounding_errors[j] =
                WRITTEN_PRECISION * hypot(lengths[j], lengths[0] * term.centre / term.scale);
        terms.coarse |= terms.rounding_errors[j] > CLEARLY_INDEPENDENT * lengths[j];
    }
    return terms;
}

static rx_cholesky factor_gram(rx_arena *arena, const rx_sample *sample, const bool *dropped) {
    size_t width = rx_design_width(sample->design);
    double *gram = RX_NEW(arena, double, width *width);
    rx_design_gram(sample->design, sample->truth.weights, gram);
    return rx_cholesky_of_gram(arena, gram, width, dropped, CLEARLY_INDEPENDENT);
}

/* Terms that are independent in a sample of the rows are independent in all of them. */
static bool independent_in_subsample(rx_arena *arena, const rx_linear_problem *problem,
                                     const bool *dropped) {
    const rx_sample *sample = &problem->sample;
    size_t width = rx_design_width(sample->design), count = 4 * width + 500;
    size_t rows = sample->truth.rows;
    if (rows < rx_auto_rules.collinearity_sample_ratio * count ||
        rx_design_entries(sample->design) * 20 < (double)rows * (double)width)
        return false;
    rx_sample few = rx_subsample_evenly(arena, sample, count);
    return !measure_terms(arena, problem->transform, &few).coarse &&
           memcmp(factor_gram(arena, &few, dropped).dropped, dropped, width) == 0;
}

typedef struct {
    const rx_truth *truth;
    size_t outputs;
} remainder_job;

static void weigh_remainders(void *context, size_t first, size_t count, double *values,
                             double *squares) {
    const remainder_job *job = context;
    for (size_t output = 0; output < job->outputs; output++, values += count)
        for (size_t i = 0; i < count; i++) {
            double weighted = rx_row_weight(job->truth, first + i) * values[i];
            squares[output] += weighted * values[i];
            values[i] = weighted;
        }
}

/* Whether the rows confirm that each suspect is a combination of earlier terms. Iterative
 * refinement recovers the digits that the Gram matrix lost. */
static bool confirm(rx_arena *arena, const rx_sample *sample, const rx_cholesky *factor,
                    const size_t *suspects, size_t count, const double *lengths) {
    size_t width = factor->order;
    double *combinations = RX_NEW(arena, double, count *width);
    double *gradients = RX_NEW(arena, double, count *width);
    for (size_t k = 0; k < count; k++)
        rx_cholesky_remainder(factor, suspects[k], combinations + k * width);
    bool confirmed = false;
    for (int round = 0; round < REFINEMENTS && !confirmed; round++) {
        double squares[SUSPECTS_AT_ONCE] = {0};
        remainder_job job = {&sample->truth, count};
        rx_design_pass(sample->design, combinations, count, weigh_remainders, &job, squares,
                       gradients);
        confirmed = true;
        for (size_t k = 0; k < count; k++) {
            if (sqrt(squares[k]) <= RX_ROUNDING_LEVEL * lengths[suspects[k]])
                continue;
            confirmed = false;
            double *step = gradients + k * width;
            rx_cholesky_whiten(factor, step);
            memset(step + suspects[k], 0, (width - suspects[k]) * sizeof *step);
            rx_cholesky_unwhiten(factor, step);
            cblas_daxpy((int)width, -1, step, 1, combinations + k * width, 1);
        }
    }
    rx_release(combinations);
    rx_release(gradients);
    return confirmed;
}

static bool decide_by_gram(rx_arena *arena, const rx_sample *sample, const double *lengths,
                           bool *dropped) {
    rx_cholesky factor = factor_gram(arena, sample, dropped);
    size_t *suspects = RX_NEW(arena, size_t, factor.order), count = 0;
    for (size_t j = 0; j < factor.order; j++)
        if (factor.dropped[j] && !dropped[j])
            suspects[count++] = j;
    bool decided = true;
    for (size_t first = 0; decided && first < count; first += SUSPECTS_AT_ONCE)
        decided = confirm(arena, sample, &factor, suspects + first,
                          rx_min(SUSPECTS_AT_ONCE, count - first), lengths);
    if (decided)
        memcpy(dropped, factor.dropped, factor.order);
    rx_release(factor.r);
    return decided;
}

static void decide_by_qr(rx_arena *arena, const rx_sample *sample, const double *rounding_errors,
                         bool *dropped) {
    rx_least_squares squares = {sample->design, sample->truth.weights, .absent = dropped,
                                .rounding_errors = rounding_errors};
    rx_cholesky factor = rx_qr_full_rank(arena, &squares, RX_ROUNDING_LEVEL);
    memcpy(dropped, factor.dropped, factor.order);
}

/* Orthonormal vectors, one after the other, that span the terms kept so far. */
typedef struct {
    double *vectors, *shares;
    size_t rank, rows;
} basis;

/* Takes from `count` vectors their parts along basis vectors first .. end - 1. */
static void orthogonalise(const basis *kept, size_t first, size_t end, double *vectors,
                          size_t count) {
    int rows = (int)kept->rows, span = (int)(end - first);
    const double *along = kept->vectors + first * kept->rows;
    if (span == 0 || count == 0)
        return;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, span, rows, 1, vectors, rows,
                along, rows, 0, kept->shares, span);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, rows, span, -1, kept->shares,
                span, along, rows, 1, vectors, rows);
}

/* One round of block Gram-Schmidt on the `count` unit vectors that follow the basis. Removes those
 * that vanish, from `terms` too, and returns how many are left. */
static size_t gram_schmidt(const basis *kept, size_t *terms, size_t count) {
    size_t rows = kept->rows, left = 0;
    double *panel = kept->vectors + kept->rank * rows;
    orthogonalise(kept, 0, kept->rank, panel, count);
    for (size_t k = 0; k < count && kept->rank + left < rows; k++) {
        double *vector = panel + k * rows;
        for (int again = 0; again < 2; again++)
            orthogonalise(kept, kept->rank, kept->rank + left, vector, 1);
        double length = cblas_dnrm2((int)rows, vector, 1);
        if (length <= RX_ROUNDING_LEVEL)
            continue;
        for (size_t i = 0; i < rows; i++)
            panel[left * rows + i] = vector[i] / length;
        terms[left++] = terms[k];
    }
    return left;
}

/* With more terms than rows the work is bounded by the rows, and ends once they are spanned. */
static void decide_wide(rx_arena *arena, const rx_sample *sample, const double *lengths,
                        bool *dropped) {
    rx_compressed columns = rx_design_by_term(arena, sample->design);
    size_t rows = sample->truth.rows, next = 0;
    basis kept = {.vectors = RX_NEW(arena, double, (rows + PANEL) * rows),
                  .shares = RX_NEW(arena, double, PANEL *rows),
                  .rows = rows};
    while (next < columns.count) {
        size_t terms[PANEL], count = 0;
        for (; next < columns.count && count < PANEL; next++) {
            if (!dropped[next] && kept.rank < rows) {
                double *vector = kept.vectors + (kept.rank + count) * rows;
                memset(vector, 0, rows * sizeof *vector);
                for (size_t e = columns.starts[next]; e < columns.starts[next + 1]; e++)
                    vector[columns.indices[e]] =
                        sqrt(rx_row_weight(&sample->truth, columns.indices[e])) *
                        columns.values[e] / lengths[next];
                terms[count++] = next;
            }
            dropped[next] = true;
        }
        count = gram_schmidt(&kept, terms, gram_schmidt(&kept, terms, count));
        for (size_t k = 0; k < count; k++)
            dropped[terms[k]] = false;
        kept.rank += count;
    }
}

static void decide(rx_arena *arena, const rx_linear_problem *problem, bool *dropped) {
    const rx_sample *sample = &problem->sample;
    size_t width = rx_design_width(sample->design);
    term_lengths terms = measure_terms(arena, problem->transform, sample);
    for (size_t j = 0; j < width; j++)
        dropped[j] = dropped[j] || !(terms.lengths[j] > 0);
    if (width > sample->truth.rows)
        decide_wide(arena, sample, terms.lengths, dropped);
    else if (terms.coarse || !decide_by_gram(arena, sample, terms.lengths, dropped))
        decide_by_qr(arena, sample, terms.rounding_errors, dropped);
}

rx_status rx_find_collinear(rx_arena *scratch, const rx_linear_problem *problem, bool *dropped,
                            rx_error *error) {
    const rx_sample *sample = &problem->sample;
    double width = (double)rx_design_width(sample->design), rows = (double)sample->truth.rows;
    double numbers =
        width > rows ? rows * rows + 1.5 * rx_design_entries(sample->design) : 5 * width * width;
    RX_TRY(rx_require_memory(numbers * sizeof(double),
                             "a fit of so many terms without a penalty (set l2)", error));
    rx_arena *arena = rx_arena_new(scratch);
    if (!independent_in_subsample(arena, problem, dropped))
        decide(arena, problem, dropped);
    rx_arena_free(arena);
    return RX_OK;
}
