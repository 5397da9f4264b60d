/* Fits a model under each of several penalties: hands each to its solver, and warm-starts it from
 * the best fit known. */
#include "base/parallel.h"
#include "base/system/memory.h"
#include "minimize/search.h"
#include "model/glm/degeneracy/collinearity.h"
#include "model/glm/degeneracy/extremes.h"
#include "model/glm/degeneracy/separation.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/lasso/lasso.h"
#include "model/glm/smooth/preconditioning.h"
#include "model/glm/smooth/solvers.h"
#include "model/glm/smooth/subsample.h"
#include "model/glm/solver_rules.h"

#include <string.h>

static void shape_fits(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                       const rx_penalty *penalties, size_t count, rx_linear_fit *fits) {
    size_t width = rx_design_width(problem->sample.design);
    for (size_t i = 0; i < count; i++)
        fits[i] = (rx_linear_fit){.outputs = loss->outputs,
                                  .width = width,
                                  .beta = RX_NEW(arena, double, loss->outputs *width),
                                  .penalty = penalties[i]};
}

/* Coefficients are nearly linear in log l2, so the start is extrapolated from the two previous
 * fits. It is stored in this fit's own coefficients. Gain: 1.4 for `l2: auto` at 300 x 5,000. */
static rx_linear_fit predicted_start(rx_linear_fit *fit) {
    rx_linear_fit start = fit[-1];
    double fraction =
        log(fit->penalty.l2 / fit[-1].penalty.l2) / log(fit[-1].penalty.l2 / fit[-2].penalty.l2);
    fraction = fmin(fmax(fraction, 0), 1);
    for (size_t i = 0; i < fit->outputs * fit->width; i++)
        fit->beta[i] = fit[-1].beta[i] + fraction * (fit[-1].beta[i] - fit[-2].beta[i]);
    start.beta = fit->beta;
    return start;
}

static void solve_in_turn(rx_arena *arena, const rx_objective *objective, rx_linear_fit *fits,
                          size_t count) {
    rx_solve_together(arena, objective, NULL, fits, 1);
    for (size_t i = 1; i < count; i++) {
        rx_linear_fit start = i > 1 ? predicted_start(&fits[i]) : fits[0];
        rx_solve_together(arena, objective, &start, &fits[i], 1);
    }
}

/* Approximate fits on a subsample of the rows, to start from; NULL where the rows are too few. */
static const rx_linear_fit *pilot_fits(rx_arena *scratch, const rx_objective *whole,
                                       const rx_linear_fit *fits, size_t count) {
    const rx_linear_problem *problem = whole->problem;
    const rx_loss *loss = whole->loss;
    size_t all_rows = problem->sample.truth.rows;
    size_t rows = rx_max(all_rows / rx_auto_rules.pilot_divisor, 80 * whole->size + 2000);
    if (rx_family_of(loss)->quadratic || rx_auto_rules.pilot_least_ratio * rows > all_rows)
        return NULL;
    size_t classes = problem->outcome->classes;
    rx_linear_problem pilot = {.outcome = problem->outcome, .transform = problem->transform};
    pilot.sample =
        rx_subsample_by_class(scratch, &problem->sample, classes,
                              rx_family_of(loss)->multinomial ? RX_NONE : loss->class_index, rows);
    rx_objective objective = rx_objective_make(scratch, &pilot, loss, whole->held, 1);
    objective.is_pilot = true;
    /* A rare term may separate the sample though not all rows, so there is always some penalty. */
    rx_penalty *penalties = RX_NEW(scratch, rx_penalty, count);
    for (size_t i = 0; i < count; i++)
        penalties[i].l2 = fmax(fits[i].penalty.l2, 0.1 * whole->total_weight / (double)all_rows);
    rx_linear_fit *starts = RX_NEW(scratch, rx_linear_fit, count);
    shape_fits(scratch, &pilot, loss, penalties, count, starts);
    solve_in_turn(scratch, &objective, starts, count);
    return starts;
}

/* Whether the fits of another inner fold make good starts. With more terms than rows a fit follows
 * its own rows closely, and says little about others. */
static bool has_useful_neighbours(const rx_linear_problem *problem, const rx_linear_fit *fits) {
    return problem->neighbours && !problem->trace && fits->penalty.l2 > 0 &&
           fits->width < problem->sample.truth.rows;
}

static void solve_automatically(rx_arena *arena, rx_arena *scratch, const rx_objective *single,
                                rx_linear_fit *fits, size_t count) {
    const rx_linear_problem *problem = single->problem;
    const rx_linear_fit *starts = NULL;
    if (!problem->options.max_iterations)
        starts = has_useful_neighbours(problem, fits) ? problem->neighbours
                                                      : pilot_fits(scratch, single, fits, count);
    if (!starts) {
        solve_in_turn(arena, single, fits, count);
        return;
    }
    double bytes = rx_solver_bytes(problem->sample.design, single->size);
    if (rx_curvature_plan(scratch, single, fits->penalty.l2).shape != RX_CURVATURE_DIAGONAL)
        bytes += 2.0 * (double)single->size * (double)single->width * sizeof(double);
    size_t batch = rx_min(count, 1 + (size_t)(rx_auto_rules.shared_pass_bytes / bytes));
    rx_objective shared = rx_objective_make(scratch, problem, single->loss, single->held, batch);
    shared.from_pilot = starts != problem->neighbours;
    for (size_t first = 0; first < count; first += batch)
        rx_solve_together(arena, &shared, starts + first, fits + first,
                          rx_min(batch, count - first));
}

static rx_status require_room(const rx_linear_problem *problem, const rx_loss *loss, size_t count,
                              rx_error *error) {
    const rx_minimizer *minimizer = problem->options.minimizer;
    size_t size = loss->outputs * rx_design_width(problem->sample.design);
    double numbers =
        (double)count * (double)size + (double)loss->outputs * (double)problem->sample.truth.rows;
    double solver = minimizer ? rx_search_bytes(minimizer, size)
                              : rx_solver_bytes(problem->sample.design, size);
    return rx_require_memory(numbers * sizeof(double) + solver,
                             minimizer ? rx_minimizer_name(minimizer) : "fitting the model", error);
}

static void mark_dropped(rx_arena *arena, const bool *held, rx_linear_fit *fit) {
    fit->states = RX_NEW(arena, rx_term_state, fit->outputs * fit->width);
    for (size_t i = 0; i < fit->outputs * fit->width; i++)
        fit->states[i] = held[i % fit->width] ? RX_TERM_DROPPED : RX_TERM_FITTED;
}

/* Either every l2 is above 0, or there is one fit. */
static rx_status fit_smooth(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                            const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                            rx_error *error) {
    RX_TRY(require_room(problem, loss, count, error));
    rx_arena *scratch = rx_arena_new(arena);
    size_t width = rx_design_width(problem->sample.design);
    bool penalised = penalties->l2 > 0, *held = RX_NEW(scratch, bool, width);
    if (problem->excluded)
        memcpy(held, problem->excluded, width * sizeof(bool));
    if (!penalised)
        RX_TRY(rx_find_collinear(scratch, problem, held, error));
    shape_fits(arena, problem, loss, penalties, count, fits);
    for (size_t i = 0; (!penalised || problem->excluded) && i < count; i++)
        mark_dropped(arena, held, &fits[i]);

    rx_objective objective = rx_objective_make(scratch, problem, loss, held, 1);
    if (!problem->options.minimizer)
        solve_automatically(arena, scratch, &objective, fits, count);
    for (size_t i = 0; problem->options.minimizer && i < count; i++)
        rx_solve_by_name(arena, &objective, &fits[i]);
    bool strict = rx_needs_strict_rule(problem);
    for (size_t i = 0; strict && i < count; i++)
        RX_TRY(rx_finish_strictly(arena, problem, loss, held, &fits[i], error));
    if (!penalised && rx_family_of(loss)->separable)
        RX_TRY(rx_find_separation(scratch, problem, loss, fits, error));
    rx_arena_free(scratch);
    return RX_OK;
}

/* Whether two neighbouring penalties go to one solver in one call. */
static bool go_together(rx_penalty a, rx_penalty b) {
    return (a.l1 > 0) == (b.l1 > 0) && (a.l1 > 0 || (a.l2 > 0 && b.l2 > 0));
}

rx_status rx_fit_loss(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                      const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                      rx_error *error) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && go_together(penalties[first], penalties[end]))
            end++;
        rx_linear_problem part = *problem;
        if (part.neighbours)
            part.neighbours += first;
        RX_TRY((penalties[first].l1 > 0 ? rx_fit_lasso : fit_smooth)(
            arena, &part, loss, penalties + first, end - first, fits + first, error));
    }
    return RX_OK;
}
