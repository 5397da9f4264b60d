/* The likelihood has no maximum exactly when some contest of cone.h is not tied (Albert and
 * Anderson 1984). A fit that has reached a maximum carries most of the proof that all are: its
 * gradient is -sum u a, with u the weighted probability of each contest's rival. */
#include "model/glm/degeneracy/separation.h"

#include "base/system/memory.h"
#include "model/glm/degeneracy/inequalities.h"
#include "model/glm/fit_helpers.h"

#include <math.h>
#include <string.h>

/* Beyond this many coefficients only the fit's own direction is tried. */
enum { MAX_ORDER = 5000 };

/* A rival less likely than this leaves too faint a trace in the gradient to prove anything. */
static const double FAINT = 1e-6;

static rx_cone cone_of(const rx_cone *like, const rx_sample *sample) {
    rx_cone cone = *like;
    cone.sample = sample;
    cone.contests = sample->truth.rows * cone.rivals;
    return cone;
}

static double *leads_of(rx_arena *arena, const rx_cone *cone, const double *beta) {
    double *leads = RX_NEW(arena, double, cone->contests);
    rx_cone_leads(arena, cone, beta, leads);
    return leads;
}

/* Replaces leads by u, or by 0 where the rival is faint. */
static void weigh_rivals(const rx_cone *cone, double *leads) {
    for (size_t i = 0; i < cone->sample->truth.rows; i++, leads += cone->rivals) {
        double total = 1;
        for (size_t k = 0; k < cone->rivals; k++)
            total += leads[k] = exp(-fmax(leads[k], -500));
        for (size_t k = 0; k < cone->rivals; k++)
            leads[k] = leads[k] > FAINT * total
                           ? rx_row_weight(&cone->sample->truth, i) * leads[k] / total
                           : 0;
    }
}

/* With (sum u a a') d = sum u a, the multipliers u (1 - a'd) make the sum vanish exactly. If they
 * are all still positive, their contests are tied. */
static bool stay_positive(rx_arena *arena, const rx_cone *cone, const rx_triangle *factor,
                          const double *multipliers, double *sum) {
    rx_triangle_solve(factor, sum);
    const double *corrections = leads_of(arena, cone, sum);
    for (size_t c = 0; c < cone->contests; c++)
        if (multipliers[c] > 0 && !(corrections[c] < 0.5))
            return false;
    return true;
}

/* Corrects the multipliers of a few rows only. If those span all directions, the cone is {0}. */
static bool few_rows_overlap(rx_arena *arena, const rx_cone *cone, const rx_linear_fit *fit,
                             const double *beta) {
    size_t count = 20 * fit->width + 2000;
    if (cone->sample->truth.rows < 4 * count || !fit->converged)
        return false;
    rx_sample few = rx_sample_thin(arena, cone->sample, count);
    rx_cone part = cone_of(cone, &few);
    double *multipliers = leads_of(arena, &part, beta);
    weigh_rivals(&part, multipliers);
    rx_triangle factor = rx_cone_factor(arena, &part, multipliers);
    if (memcmp(factor.dropped, cone->dropped, cone->order) != 0)
        return false;
    double *gradient = RX_NEW(arena, double, fit->outputs * fit->width);
    double *sum = RX_NEW(arena, double, cone->order);
    rx_summed_loss(arena, cone->loss, cone->sample, fit->beta, gradient);
    for (size_t j = 0; j < cone->order; j++)
        sum[j] = -gradient[rx_cone_output(cone, j / fit->width) * fit->width + j % fit->width];
    return stay_positive(arena, &part, &factor, multipliers, sum);
}

/* A coefficient diverges if it changes within the cone. The intercept is taken as tables show it,
 * in the data's units. */
static bool *moving_terms(rx_arena *arena, const rx_linear_problem *problem, const rx_cone *cone,
                          const rx_triangle *tied_factor) {
    size_t width = cone->order / cone->rivals;
    const double *contrast = rx_intercept_contrast(arena, problem->transform);
    double *sums = RX_NEW(arena, double, width), *squares = RX_NEW(arena, double, width);
    rx_design_moments(cone->sample->design, NULL, sums, squares);
    double *direction = RX_NEW(arena, double, cone->order);
    bool *moving = RX_NEW(arena, bool, cone->order);
    for (size_t free = 0; free < cone->order; free++) {
        if (!tied_factor->dropped[free] || cone->dropped[free])
            continue;
        rx_triangle_remainder(tied_factor, free, direction);
        double noise = 0;
        for (size_t j = 0; j <= free; j++)
            noise = fmax(noise, 1e-6 * fabs(direction[j]) * sqrt(squares[j % width]));
        for (size_t start = 0; start <= free; start += width) {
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
                                   const rx_cone *cone, const double *beta) {
    double *multipliers = leads_of(arena, cone, beta);
    size_t won = 0;
    while (won < cone->contests && multipliers[won] > 1e-3)
        won++;
    if (won == cone->contests)
        return memset(RX_NEW(arena, bool, cone->order), true, cone->order);
    if (cone->order > MAX_ORDER)
        return NULL;

    weigh_rivals(cone, multipliers);
    double *sum = RX_NEW(arena, double, cone->order);
    rx_cone_sum(arena, cone, multipliers, sum);
    rx_triangle factor = rx_cone_factor(arena, cone, multipliers);
    bool *tied = RX_NEW(arena, bool, cone->contests);
    if (stay_positive(arena, cone, &factor, multipliers, sum)) {
        if (memcmp(factor.dropped, cone->dropped, cone->order) == 0)
            return NULL;
        for (size_t c = 0; c < cone->contests; c++)
            tied[c] = multipliers[c] > 0;
    }
    rx_release(factor.r);
    if (!rx_cone_find_ties(arena, cone, tied, &factor))
        return NULL;
    return moving_terms(arena, problem, cone, &factor);
}

rx_status rx_find_separation(rx_arena *scratch, const rx_linear_problem *problem,
                             const rx_loss *loss, rx_linear_fit *fit, rx_error *error) {
    rx_arena *arena = rx_arena_new(scratch);
    size_t width = fit->width, rivals = rx_family_of(loss)->multinomial ? loss->outputs - 1 : 1;
    size_t order = rivals * width;
    bool *dropped = RX_NEW(arena, bool, order);
    rx_cone cone =
        cone_of(&(rx_cone){.loss = loss, .rivals = rivals, .order = order, .dropped = dropped},
                &problem->sample);
    size_t *places = RX_NEW(arena, size_t, order);
    double *beta = RX_NEW(arena, double, order);
    for (size_t j = 0; j < order; j++) {
        places[j] = rx_cone_output(&cone, j / width) * width + j % width;
        beta[j] = fit->beta[places[j]];
        dropped[j] = fit->states[places[j]] == RX_TERM_DROPPED;
    }
    bool small = order <= MAX_ORDER;
    if (small)
        RX_TRY(rx_require_memory(3.0 * (double)(order * order) * sizeof(double),
                                 "the test for separation (set l2)", error));
    const bool *diverging = small && few_rows_overlap(arena, &cone, fit, beta)
                                ? NULL
                                : diverging_terms(arena, problem, &cone, beta);
    fit->separated = diverging != NULL;
    fit->converged = fit->converged && !fit->separated;
    for (size_t j = 0; diverging && j < order; j++)
        if (diverging[j] && !dropped[j])
            fit->states[places[j]] = RX_TERM_DIVERGING;
    rx_arena_free(arena);
    return RX_OK;
}
