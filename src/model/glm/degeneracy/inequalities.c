/* Ties are found by duality. At the minimum of
 *
 *     1/2 sum over tied (a'd)^2  +  1/2 sum over the others max(0, 1 - a'd)^2
 *
 * the gradient vanishes: sum u a = 0, where u > 0 for the other contests that fall short of 1.
 * Multiplying by any d of the cone shows that those are tied too. If none falls short, d itself
 * proves that the rest are not. Newton's method reaches the minimum of this piecewise quadratic
 * function in finitely many steps (Mangasarian 2002). */
#include "model/glm/degeneracy/inequalities.h"

#include "numeric/line_search.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

enum { MAX_STEPS = 200 };

static const double SINGULAR = 1e-11; /* an unexplained share that is rounding error */
static const double SHORT = 1e-4;     /* a shortfall that is none */
static const double SETTLED = 1e-7;   /* a change of lead that ends the search */

/* The run of a row's own class; `rivals` stands for the reference class. */
static size_t own_run(const rx_cone *cone, size_t row) {
    size_t label = cone->sample->truth.labels[row], special = cone->loss->class_index;
    if (!rx_family_of(cone->loss)->multinomial)
        return label != special;
    return label == special ? cone->rivals : label - (label > special);
}

/* A row's k-th contest is against run k, or against the reference class if that is its own. */
static size_t rival_run(const rx_cone *cone, size_t own, size_t k) {
    return k == own ? cone->rivals : k;
}

size_t rx_cone_output(const rx_cone *cone, size_t run) {
    return !rx_family_of(cone->loss)->multinomial ? 0 : run + (run >= cone->loss->class_index);
}

void rx_cone_leads(rx_arena *scratch, const rx_cone *cone, const double *direction, double *leads) {
    size_t rows = cone->sample->truth.rows, rivals = cone->rivals;
    double *margins = RX_NEW(scratch, double, (rivals + 1) * rows);
    rx_design_multiply(cone->sample->design, direction, rivals, margins);
    for (size_t i = 0; i < rows; i++) {
        size_t own = own_run(cone, i);
        for (size_t k = 0; k < rivals; k++)
            leads[i * rivals + k] =
                margins[own * rows + i] - margins[rival_run(cone, own, k) * rows + i];
    }
    rx_release(margins);
}

void rx_cone_sum(rx_arena *scratch, const rx_cone *cone, const double *values, double *sum) {
    size_t rows = cone->sample->truth.rows, rivals = cone->rivals;
    double *slopes = RX_NEW(scratch, double, (rivals + 1) * rows);
    for (size_t i = 0; i < rows; i++) {
        size_t own = own_run(cone, i);
        for (size_t k = 0; k < rivals; k++) {
            slopes[own * rows + i] += values[i * rivals + k];
            slopes[rival_run(cone, own, k) * rows + i] -= values[i * rivals + k];
        }
    }
    rx_design_transpose_multiply(cone->sample->design, slopes, rivals, sum);
    rx_release(slopes);
}

/* What a row's x x' is multiplied by in the block of runs k and l. */
static double block_weight(const rx_cone *cone, const double *weights, size_t row, size_t k,
                           size_t l) {
    size_t own = own_run(cone, row);
    weights += row * cone->rivals;
    if (k != l)
        return own == k ? -weights[l] : own == l ? -weights[k] : 0;
    return own == k ? cblas_dasum((int)cone->rivals, weights, 1) : weights[k];
}

static rx_triangle factor_by_rows(rx_arena *arena, const rx_cone *cone, const double *weights) {
    size_t rivals = cone->rivals;
    double *mixes = RX_NEW(arena, double, cone->contests *rivals);
    for (size_t c = 0; c < cone->contests; c++) {
        size_t own = own_run(cone, c / rivals), rival = rival_run(cone, own, c % rivals);
        for (size_t run = 0; run < rivals; run++)
            mixes[c * rivals + run] = sqrt(weights[c]) * ((run == own) - (run == rival));
    }
    rx_squares squares = {cone->sample->design, .absent = cone->dropped, .mixes = mixes,
                          .runs = rivals};
    rx_triangle factor = rx_triangle_of_full_rank(arena, &squares, RX_ROUNDING_LEVEL);
    rx_release(mixes);
    return factor;
}

rx_triangle rx_cone_factor(rx_arena *arena, const rx_cone *cone, const double *weights) {
    size_t rows = cone->sample->truth.rows, order = cone->order, width = order / cone->rivals;
    double *matrix = RX_NEW(arena, double, order *order);
    double *block = RX_NEW(arena, double, width *width);
    double *row_weights = RX_NEW(arena, double, rows);
    for (size_t k = 0; k < cone->rivals; k++)
        for (size_t l = k; l < cone->rivals; l++) {
            for (size_t i = 0; i < rows; i++)
                row_weights[i] = block_weight(cone, weights, i, k, l);
            rx_design_gram(cone->sample->design, row_weights, block);
            for (size_t j = 0; j < width; j++)
                memcpy(matrix + (k * width + j) * order + l * width, block + j * width,
                       width * sizeof *block);
        }
    rx_release(block);
    rx_release(row_weights);
    return rx_triangle_of_gram(arena, matrix, order, cone->dropped, SINGULAR);
}

static double shortfall(bool tied, double lead) {
    return tied ? -lead : lead < 1 ? 1 - lead : 0;
}

typedef struct {
    size_t count;
    const bool *tied;
    const double *leads, *changes;
} line;

static double slope_along(const void *context, double step, double *curvature) {
    const line *along = context;
    double slope = 0;
    for (size_t c = 0; c < along->count; c++) {
        double change = along->changes[c];
        double missing = shortfall(along->tied[c], along->leads[c] + step * change);
        slope -= missing * change;
        *curvature += missing != 0 ? change * change : 0;
    }
    return slope;
}

/* Moves `leads` to the minimum. */
static void minimize_shortfall(rx_arena *parent, const rx_cone *cone, const bool *tied,
                               double *leads) {
    for (int iteration = 0; iteration < MAX_STEPS; iteration++) {
        rx_arena *arena = rx_arena_new(parent);
        double *values = RX_NEW(arena, double, cone->contests);
        double *direction = RX_NEW(arena, double, cone->order);
        for (size_t c = 0; c < cone->contests; c++)
            values[c] = tied[c] || leads[c] < 1 + SETTLED;
        rx_triangle factor = rx_cone_factor(arena, cone, values);
        for (size_t c = 0; c < cone->contests; c++)
            values[c] = shortfall(tied[c], leads[c]);
        rx_cone_sum(arena, cone, values, direction);
        rx_triangle_solve(&factor, direction);
        rx_cone_leads(arena, cone, direction, values);
        double step = rx_line_minimum(slope_along, &(line){cone->contests, tied, leads, values});
        double change = 0, worst = 0;
        for (size_t c = 0; c < cone->contests; c++) {
            double before = shortfall(tied[c], leads[c]);
            leads[c] += step * values[c];
            double after = shortfall(tied[c], leads[c]);
            change = fmax(change, fabs(after - before));
            worst = fmax(worst, fabs(after));
        }
        rx_arena_free(arena);
        if (change < SETTLED || worst < SETTLED)
            return;
    }
}

bool rx_cone_find_ties(rx_arena *arena, const rx_cone *cone, bool *tied, rx_triangle *tied_factor) {
    double *leads = RX_NEW(arena, double, cone->contests);
    double *weights = RX_NEW(arena, double, cone->contests);
    /* A Gram matrix would take high powers of a column for dependent, and so for diverging. The
     * ties that the search adds have only a Gram matrix's digits, and are judged by one. */
    for (bool by_rows =
             rx_triangle_prefers_rows(arena, cone->sample->design, cone->dropped, cone->rivals);
         ; by_rows = false) {
        size_t open = 0, found = 0;
        for (size_t c = 0; c < cone->contests; c++) {
            weights[c] = tied[c];
            open += !tied[c];
        }
        if (open == 0)
            return false;
        *tied_factor = (by_rows ? factor_by_rows : rx_cone_factor)(arena, cone, weights);
        if (memcmp(tied_factor->dropped, cone->dropped, cone->order) == 0)
            return false;
        minimize_shortfall(arena, cone, tied, leads);
        for (size_t c = 0; c < cone->contests; c++)
            if (!tied[c] && leads[c] < 1 - SHORT) {
                tied[c] = true;
                found++;
            }
        if (found == 0)
            return true;
        rx_release(tied_factor->r);
    }
}
