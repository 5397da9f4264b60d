/* Finds the tight inequalities by duality. At the minimum of
 *
 *     1/2 sum over the known tight ones (a'd)^2  +  1/2 sum over the others max(0, 1 - a'd)^2
 *
 * the gradient vanishes: sum u a = 0, where u > 0 for the others whose slack is below 1.
 * Multiplying by any solution d shows that those are tight too. If no slack is below 1, d itself
 * proves that the others are not tight. Newton's method reaches the minimum of this piecewise
 * quadratic function in finitely many steps (Mangasarian 2002). */
#include "model/glm/degeneracy/inequalities.h"

#include "numeric/line_search.h"
#include "numeric/vector.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 200 };

static const double SINGULAR = 1e-11;  /* an unexplained share that is rounding error */
static const double NEARLY_ONE = 1e-4; /* a slack this close to 1 counts as 1 */
static const double SETTLED = 1e-7;    /* a change of slack that ends the search */

/* The block of a direction that belongs to a row's own class. The number `other_classes` stands for
 * the reference class, which has none. */
static size_t own_block(const rx_inequalities *set, size_t row) {
    size_t label = set->sample->truth.labels[row], special = set->loss->class_index;
    if (!rx_family_of(set->loss)->multinomial)
        return label != special;
    return label == special ? set->other_classes : label - (label > special);
}

/* A row's k-th inequality compares its class with block k, or with the reference class if block k
 * is its own. */
static size_t other_block(const rx_inequalities *set, size_t own, size_t k) {
    return k == own ? set->other_classes : k;
}

size_t rx_output_of_block(const rx_inequalities *set, size_t block) {
    return rx_family_of(set->loss)->multinomial ? block + (block >= set->loss->class_index) : 0;
}

void rx_inequality_slacks(rx_arena *scratch, const rx_inequalities *set, const double *direction,
                          double *slacks) {
    size_t rows = set->sample->truth.rows, other_classes = set->other_classes;
    double *margins = RX_NEW(scratch, double, (other_classes + 1) * rows);
    rx_design_multiply(set->sample->design, direction, other_classes, margins);
    for (size_t i = 0; i < rows; i++) {
        size_t own = own_block(set, i);
        for (size_t k = 0; k < other_classes; k++)
            slacks[i * other_classes + k] =
                margins[own * rows + i] - margins[other_block(set, own, k) * rows + i];
    }
    rx_release(margins);
}

void rx_inequality_sum(rx_arena *scratch, const rx_inequalities *set, const double *values,
                       double *sum) {
    size_t rows = set->sample->truth.rows, other_classes = set->other_classes;
    double *slopes = RX_NEW(scratch, double, (other_classes + 1) * rows);
    for (size_t i = 0; i < rows; i++) {
        size_t own = own_block(set, i);
        for (size_t k = 0; k < other_classes; k++) {
            slopes[own * rows + i] += values[i * other_classes + k];
            slopes[other_block(set, own, k) * rows + i] -= values[i * other_classes + k];
        }
    }
    rx_design_transpose_multiply(set->sample->design, slopes, other_classes, sum);
    rx_release(slopes);
}

/* What a row's x x' is multiplied by in the part of the matrix that couples blocks k and l. */
static double block_weight(const rx_inequalities *set, const double *weights, size_t row, size_t k,
                           size_t l) {
    size_t own = own_block(set, row);
    weights += row * set->other_classes;
    if (k != l)
        return own == k ? -weights[l] : own == l ? -weights[k] : 0;
    return own == k ? rx_sum(set->other_classes, weights, 1) : weights[k];
}

static rx_cholesky factor_by_rows(rx_arena *arena, const rx_inequalities *set,
                                  const double *weights) {
    size_t other_classes = set->other_classes;
    double *mixes = RX_NEW(arena, double, set->count *other_classes);
    for (size_t c = 0; c < set->count; c++) {
        size_t own = own_block(set, c / other_classes),
               other = other_block(set, own, c % other_classes);
        for (size_t block = 0; block < other_classes; block++)
            mixes[c * other_classes + block] =
                sqrt(weights[c]) * ((block == own) - (block == other));
    }
    rx_least_squares squares = {set->sample->design, .absent = set->dropped, .mixes = mixes,
                                .runs = other_classes};
    rx_cholesky factor = rx_qr_full_rank(arena, &squares, RX_ROUNDING_LEVEL);
    rx_release(mixes);
    return factor;
}

rx_cholesky rx_inequality_factor(rx_arena *arena, const rx_inequalities *set,
                                 const double *weights) {
    size_t rows = set->sample->truth.rows, order = set->order, width = order / set->other_classes;
    double *matrix = RX_NEW(arena, double, order *order);
    double *block = RX_NEW(arena, double, width *width);
    double *row_weights = RX_NEW(arena, double, rows);
    for (size_t k = 0; k < set->other_classes; k++)
        for (size_t l = k; l < set->other_classes; l++) {
            for (size_t i = 0; i < rows; i++)
                row_weights[i] = block_weight(set, weights, i, k, l);
            rx_design_gram(set->sample->design, row_weights, block);
            for (size_t j = 0; j < width; j++)
                memcpy(matrix + (k * width + j) * order + l * width, block + j * width,
                       width * sizeof *block);
        }
    rx_release(block);
    rx_release(row_weights);
    return rx_cholesky_of_gram(arena, matrix, order, set->dropped, SINGULAR);
}

static double shortfall(bool tight, double slack) {
    return tight ? -slack : slack < 1 ? 1 - slack : 0;
}

typedef struct {
    size_t count;
    const bool *tight;
    const double *slacks, *changes;
} line;

static double slope_along(const void *context, double step, double *curvature) {
    const line *along = context;
    double slope = 0;
    for (size_t c = 0; c < along->count; c++) {
        double change = along->changes[c];
        double missing = shortfall(along->tight[c], along->slacks[c] + step * change);
        slope -= missing * change;
        *curvature += missing != 0 ? change * change : 0;
    }
    return slope;
}

/* Moves `slacks` to the minimum described at the top of this file. */
static void minimize_shortfall(rx_arena *parent, const rx_inequalities *set, const bool *tight,
                               double *slacks) {
    for (int iteration = 0; iteration < MAX_STEPS; iteration++) {
        rx_arena *arena = rx_arena_new(parent);
        double *values = RX_NEW(arena, double, set->count);
        double *direction = RX_NEW(arena, double, set->order);
        for (size_t c = 0; c < set->count; c++)
            values[c] = tight[c] || slacks[c] < 1 + SETTLED;
        rx_cholesky factor = rx_inequality_factor(arena, set, values);
        for (size_t c = 0; c < set->count; c++)
            values[c] = shortfall(tight[c], slacks[c]);
        rx_inequality_sum(arena, set, values, direction);
        rx_cholesky_solve(&factor, direction);
        rx_inequality_slacks(arena, set, direction, values);
        double step = rx_line_minimum(slope_along, &(line){set->count, tight, slacks, values});
        double change = 0, worst = 0;
        for (size_t c = 0; c < set->count; c++) {
            double before = shortfall(tight[c], slacks[c]);
            slacks[c] += step * values[c];
            double after = shortfall(tight[c], slacks[c]);
            change = fmax(change, fabs(after - before));
            worst = fmax(worst, fabs(after));
        }
        rx_arena_free(arena);
        if (change < SETTLED || worst < SETTLED)
            return;
    }
}

bool rx_find_tight_inequalities(rx_arena *arena, const rx_inequalities *set, bool *tight,
                                rx_cholesky *tight_factor) {
    double *slacks = RX_NEW(arena, double, set->count);
    double *weights = RX_NEW(arena, double, set->count);
    /* A Gram matrix would take high powers of a column for dependent, and so for diverging, which
     * is why the first round may use QR. What the search adds later is only as accurate as a Gram
     * matrix, and is judged by one. */
    for (bool by_rows = rx_prefers_qr(arena, set->sample->design, set->dropped, set->other_classes);
         ; by_rows = false) {
        size_t open = 0, found = 0;
        for (size_t c = 0; c < set->count; c++) {
            weights[c] = tight[c];
            open += !tight[c];
        }
        if (open == 0)
            return false;
        *tight_factor = (by_rows ? factor_by_rows : rx_inequality_factor)(arena, set, weights);
        if (memcmp(tight_factor->dropped, set->dropped, set->order) == 0)
            return false;
        minimize_shortfall(arena, set, tight, slacks);
        for (size_t c = 0; c < set->count; c++)
            if (!tight[c] && slacks[c] < 1 - NEARLY_ONE) {
                tight[c] = true;
                found++;
            }
        if (found == 0)
            return true;
        rx_release(tight_factor->r);
    }
}
