/* Tests a fit for separation. The likelihood has a maximum exactly when every inequality of
 * inequalities.h is tight (Albert and Anderson 1984). A fit that has reached a maximum nearly
 * proves that they are: its gradient, which is 0, is -sum u a, where the multiplier u > 0 is the
 * weighted probability of the inequality's other class. */
#include "model/glm/degeneracy/separation.h"

#include "base/system/memory.h"
#include "model/glm/degeneracy/inequalities.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/solver_rules.h"

#include <math.h>
#include <string.h>

/* Beyond this many coefficients only the fit's own direction is tried. */
enum { MAX_ORDER = 5000 };

/* A class less likely than this adds too little to the gradient to prove anything. */
static const double NEGLIGIBLE = 1e-6;

static rx_inequalities inequalities_of(const rx_inequalities *like, const rx_sample *sample) {
    rx_inequalities set = *like;
    set.sample = sample;
    set.count = sample->truth.rows * set.other_classes;
    return set;
}

static double *slacks_of(rx_arena *arena, const rx_inequalities *set, const double *beta) {
    double *slacks = RX_NEW(arena, double, set->count);
    rx_inequality_slacks(arena, set, beta, slacks);
    return slacks;
}

/* Replaces each slack by its multiplier u, or by 0 where the other class's probability is
 * negligible. */
static void to_multipliers(const rx_inequalities *set, double *slacks) {
    for (size_t i = 0; i < set->sample->truth.rows; i++, slacks += set->other_classes) {
        double total = 1;
        for (size_t k = 0; k < set->other_classes; k++)
            total += slacks[k] = exp(-fmax(slacks[k], -500));
        for (size_t k = 0; k < set->other_classes; k++)
            slacks[k] = slacks[k] > NEGLIGIBLE * total
                            ? rx_row_weight(&set->sample->truth, i) * slacks[k] / total
                            : 0;
    }
}

/* With (sum u a a') d = sum u a, the corrected multipliers u (1 - a'd) make the sum vanish exactly.
 * If they are all still positive, their inequalities are tight. */
static bool stay_positive(rx_arena *arena, const rx_inequalities *set, const rx_cholesky *factor,
                          const double *multipliers, double *sum) {
    rx_cholesky_solve(factor, sum);
    const double *corrections = slacks_of(arena, set, sum);
    for (size_t c = 0; c < set->count; c++)
        if (multipliers[c] > 0 && !(corrections[c] < 0.5))
            return false;
    return true;
}

/* A quick proof that the classes overlap, which corrects the multipliers of a subsample only. If
 * its inequalities are tight and span all directions, d = 0 is the only solution. */
static bool overlaps_in_subsample(rx_arena *arena, const rx_inequalities *set,
                                  const rx_linear_fit *fit, const double *beta) {
    size_t count = 20 * fit->width + 2000;
    if (set->sample->truth.rows < rx_auto_rules.separation_sample_ratio * count || !fit->converged)
        return false;
    rx_sample few = rx_subsample_evenly(arena, set->sample, count);
    rx_inequalities part = inequalities_of(set, &few);
    double *multipliers = slacks_of(arena, &part, beta);
    to_multipliers(&part, multipliers);
    rx_cholesky factor = rx_inequality_factor(arena, &part, multipliers);
    if (memcmp(factor.dropped, set->dropped, set->order) != 0)
        return false;
    double *gradient = RX_NEW(arena, double, fit->outputs * fit->width);
    double *sum = RX_NEW(arena, double, set->order);
    rx_summed_loss(arena, set->loss, set->sample, fit->beta, gradient);
    for (size_t j = 0; j < set->order; j++)
        sum[j] = -gradient[rx_output_of_block(set, j / fit->width) * fit->width + j % fit->width];
    return stay_positive(arena, &part, &factor, multipliers, sum);
}

/* A coefficient diverges if some solution of the inequalities changes it. The intercept is taken as
 * tables show it, in the data's units. */
static bool *moving_terms(rx_arena *arena, const rx_linear_problem *problem,
                          const rx_inequalities *set, const rx_cholesky *tight_factor) {
    size_t width = set->order / set->other_classes;
    const double *contrast = rx_intercept_contrast(arena, problem->transform);
    double *sums = RX_NEW(arena, double, width), *squares = RX_NEW(arena, double, width);
    rx_design_moments(set->sample->design, NULL, sums, squares);
    double *direction = RX_NEW(arena, double, set->order);
    bool *moving = RX_NEW(arena, bool, set->order);
    for (size_t spanning = 0; spanning < set->order; spanning++) {
        if (!tight_factor->dropped[spanning] || set->dropped[spanning])
            continue;
        rx_cholesky_remainder(tight_factor, spanning, direction);
        double noise = 0;
        for (size_t j = 0; j <= spanning; j++)
            noise = fmax(noise, 1e-6 * fabs(direction[j]) * sqrt(squares[j % width]));
        for (size_t start = 0; start <= spanning; start += width) {
            double intercept = direction[start], size = fabs(intercept);
            for (size_t j = 1; j < width; j++)
                if (fabs(direction[start + j]) * sqrt(squares[j]) > noise) {
                    moving[start + j] = true;
                    intercept += contrast[j] * direction[start + j];
                    size += fabs(contrast[j] * direction[start + j]);
                }
            moving[start] |= fabs(intercept) > fmax(1e-6 * size, noise / sqrt(squares[0]));
        }
    }
    return moving;
}

/* Flags of the diverging coefficients; NULL without separation. */
static const bool *diverging_terms(rx_arena *arena, const rx_linear_problem *problem,
                                   const rx_inequalities *set, const double *beta) {
    double *multipliers = slacks_of(arena, set, beta);
    size_t satisfied = 0;
    while (satisfied < set->count && multipliers[satisfied] > 1e-3)
        satisfied++;
    if (satisfied == set->count)
        return memset(RX_NEW(arena, bool, set->order), true, set->order);
    if (set->order > MAX_ORDER)
        return NULL;

    to_multipliers(set, multipliers);
    double *sum = RX_NEW(arena, double, set->order);
    rx_inequality_sum(arena, set, multipliers, sum);
    rx_cholesky factor = rx_inequality_factor(arena, set, multipliers);
    bool *tight = RX_NEW(arena, bool, set->count);
    if (stay_positive(arena, set, &factor, multipliers, sum)) {
        if (memcmp(factor.dropped, set->dropped, set->order) == 0)
            return NULL;
        for (size_t c = 0; c < set->count; c++)
            tight[c] = multipliers[c] > 0;
    }
    rx_release(factor.r);
    if (!rx_find_tight_inequalities(arena, set, tight, &factor))
        return NULL;
    return moving_terms(arena, problem, set, &factor);
}

rx_status rx_find_separation(rx_arena *scratch, const rx_linear_problem *problem,
                             const rx_loss *loss, rx_linear_fit *fit, rx_error *error) {
    rx_arena *arena = rx_arena_new(scratch);
    size_t width = fit->width,
           other_classes = rx_family_of(loss)->multinomial ? loss->outputs - 1 : 1;
    size_t order = other_classes * width;
    bool *dropped = RX_NEW(arena, bool, order);
    rx_inequalities set = inequalities_of(
        &(rx_inequalities){
            .loss = loss, .other_classes = other_classes, .order = order, .dropped = dropped},
        &problem->sample);
    size_t *places = RX_NEW(arena, size_t, order);
    double *beta = RX_NEW(arena, double, order);
    for (size_t j = 0; j < order; j++) {
        places[j] = rx_output_of_block(&set, j / width) * width + j % width;
        beta[j] = fit->beta[places[j]];
        dropped[j] = fit->states[places[j]] == RX_TERM_DROPPED;
    }
    bool small = order <= MAX_ORDER;
    if (small)
        RX_TRY(rx_require_memory(3.0 * (double)(order * order) * sizeof(double),
                                 "the test for separation (set l2)", error));
    const bool *diverging = small && overlaps_in_subsample(arena, &set, fit, beta)
                                ? NULL
                                : diverging_terms(arena, problem, &set, beta);
    fit->separated = diverging != NULL;
    fit->converged = fit->converged && !fit->separated;
    for (size_t j = 0; diverging && j < order; j++)
        if (diverging[j] && !dropped[j])
            fit->states[places[j]] = RX_TERM_DIVERGING;
    rx_arena_free(arena);
    return RX_OK;
}
