/* Fits the lasso and the elastic net along a path of penalties, by the proximal Newton method (Lee,
 * Sun and Saunders 2014). */
#include "model/glm/lasso/lasso.h"

#include "base/random.h"
#include "base/system/memory.h"
#include "model/glm/degeneracy/extremes.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/lasso/subproblem.h"
#include "model/glm/smooth/objective.h"
#include "model/glm/solver_rules.h"

#include <float.h>
#include <gsl/gsl_math.h>
#include <math.h>
#include <string.h>

enum { MAX_ITERATIONS = 200, MAX_INEXACT_STEPS = 10, MAX_HALVINGS = 100 };

/* A fit ends when the optimality conditions are violated by less than this, measured as the cosine
 * between a term and the residuals. */
static const double PRECISE = 1e-10, PRECISE_FOR_TUNING = 1e-7;
/* Under the strict rule this much is accepted once steps have stopped halving the violation. */
static const double NEARLY_PRECISE = 1e-7;

/* The factor by which l1 falls from one stage of continuation to the next. */
static const double CONTINUATION = 2.5;

typedef struct {
    const rx_linear_problem *problem;
    rx_objective smooth;
    rx_lasso_model model;
    double *beta, *gradient, *hessian, *units; /* writable views of the quadratic model's */
    double *next, *trial, *trial_gradient;
    double loss, tolerance;
    bool strict; /* see renew_units() */
} solver;

/* For each term, the gradient that counts as a violation of 1. */
static double *violation_units(rx_arena *arena, const rx_linear_problem *problem,
                               const rx_loss *loss) {
    const rx_sample *sample = &problem->sample;
    size_t width = rx_design_width(sample->design);
    double *sums = RX_NEW(arena, double, width), *units = RX_NEW(arena, double, width);
    double total = rx_total_weight(&sample->truth), squares = total;
    if (rx_family_of(loss)->quadratic && sample->truth.values) {
        const double *values = sample->truth.values;
        double mean = rx_weighted_mean(&sample->truth, values);
        squares = 1e-8 * total * mean * mean;
        for (size_t i = 0; i < sample->truth.rows; i++)
            squares += rx_row_weight(&sample->truth, i) * (values[i] - mean) * (values[i] - mean);
    }
    rx_design_moments(sample->design, sample->truth.weights, sums, units);
    for (size_t j = 0; j < width; j++)
        units[j] = problem->options.tolerance > 0 || !(units[j] * squares > 0)
                       ? total
                       : sqrt(units[j] * squares);
    return units;
}

/* The strict rule measures each entry of the gradient against the rows' present shares of it, so it
 * is met only where those shares cancel. One row whose loss is fading cannot meet it, however
 * extreme the row and however small its gradient has become. */
static void renew_units(rx_arena *parent, solver *lasso) {
    const rx_lasso_model *model = &lasso->model;
    const rx_truth *truth = &model->sample->truth;
    rx_arena *arena = rx_arena_new(parent);
    double *slopes = rx_margins_of(arena, model->sample->design, lasso->beta, model->loss->outputs);
    double *squares = RX_NEW(arena, double, truth->rows);
    /* A residual is known only to the rounding error of its margin. */
    for (size_t i = 0; rx_family_of(model->loss)->quadratic && i < truth->rows; i++)
        squares[i] = gsl_pow_2(1e-8 * rx_row_weight(truth, i) * slopes[i]);
    rx_loss_block(model->loss, truth, 0, truth->rows, slopes, NULL);
    for (size_t i = 0; i < model->loss->outputs * truth->rows; i++)
        squares[i % truth->rows] += slopes[i] * slopes[i];
    rx_design_moments(model->sample->design, squares, RX_NEW(arena, double, model->width),
                      lasso->units);
    for (size_t j = 0; j < model->width; j++)
        lasso->units[j] = fmax(sqrt((double)truth->rows * lasso->units[j]), DBL_MIN);
    rx_arena_free(arena);
}

/* Starts from the best model that has only intercepts, or from all zeros if a curve is wanted. */
static void start_afresh(rx_arena *arena, solver *lasso) {
    const rx_linear_problem *problem = lasso->problem;
    if (problem->trace)
        memset(lasso->beta, 0, lasso->model.order * sizeof(double));
    else
        rx_objective_intercepts(arena, &lasso->smooth, lasso->beta);
    lasso->loss =
        rx_summed_loss(arena, lasso->model.loss, &problem->sample, lasso->beta, lasso->gradient);
}

static double penalty_change(const solver *lasso, const double *to) {
    double change = 0;
    for (size_t c = 0; c < lasso->model.order; c++)
        if (to[c] != lasso->beta[c])
            change += rx_lasso_penalty_change(&lasso->model, c, lasso->beta[c], to[c]);
    return change;
}

/* Armijo's line search: backtracks from `next` until the objective falls by a share of what the
 * quadratic model predicts. */
static bool line_search(rx_arena *arena, solver *lasso) {
    size_t order = lasso->model.order;
    double predicted = penalty_change(lasso, lasso->next);
    for (size_t c = 0; c < order; c++)
        predicted += lasso->gradient[c] * (lasso->next[c] - lasso->beta[c]);
    for (int halving = 0; halving < MAX_HALVINGS; halving++) {
        double length = ldexp(1, -halving);
        for (size_t c = 0; c < order; c++)
            lasso->trial[c] = lasso->next[c] + (1 - length) * (lasso->beta[c] - lasso->next[c]);
        double loss = rx_summed_loss(arena, lasso->model.loss, lasso->model.sample, lasso->trial,
                                     lasso->trial_gradient);
        double rounding =
            1e-12 * (lasso->loss + (lasso->strict ? 0 : lasso->smooth.total_weight * 1e-3));
        if (loss - lasso->loss + penalty_change(lasso, lasso->trial) <=
            0.01 * length * predicted + rounding) {
            memcpy(lasso->beta, lasso->trial, order * sizeof(double));
            memcpy(lasso->gradient, lasso->trial_gradient, order * sizeof(double));
            lasso->loss = loss;
            return true;
        }
    }
    return false;
}

/* The largest violation; with `as_slope`, in the gradient's own units. */
static double worst_violation(const rx_lasso_model *model, bool as_slope) {
    double worst = 0;
    for (size_t c = 0; c < model->order; c++) {
        double violation = rx_lasso_violation(model, c, model->beta[c], model->gradient[c]);
        if (violation > 0)
            worst = fmax(worst, as_slope ? violation * model->units[c % model->width] : violation);
    }
    return worst;
}

/* Sets the objective, and extends the curve if one is wanted. */
static void record_iteration(rx_arena *arena, const solver *lasso, rx_linear_fit *fit) {
    const rx_lasso_model *model = &lasso->model;
    fit->objective = lasso->loss;
    for (size_t c = 0; c < model->order; c++)
        if (lasso->beta[c] != 0)
            fit->objective += rx_lasso_penalty_change(model, c, 0, lasso->beta[c]);
    bool recorded =
        fit->curve_length && fit->curve[fit->curve_length - 1].iteration == fit->iterations;
    if (lasso->problem->trace && !recorded)
        rx_extend_curve(arena, lasso->problem, fit, lasso->loss,
                        rx_held_out_loss(arena, lasso->problem, model->loss, lasso->beta),
                        worst_violation(model, true));
}

static void solve(rx_arena *arena, solver *lasso, rx_linear_fit *fit) {
    rx_lasso_model *model = &lasso->model;
    size_t limit = lasso->problem->options.max_iterations;
    size_t inexact_steps = 0, first = fit->iterations;
    bool quadratic = rx_family_of(model->loss)->quadratic;
    model->penalty = fit->penalty;
    /* A weak penalty would at first admit more terms than the rows can determine, and removing them
     * again is slow. So with many terms l1 falls in stages, from the value that keeps them all at
     * zero. */
    bool wide = fit->penalty.l1 > 0 && 2 * model->width > model->sample->truth.rows;
    double stage = wide ? fit->penalty.l1 + worst_violation(model, true) : 0;
    for (double last = INFINITY;; fit->iterations++) {
        model->penalty.l1 = fit->penalty.l1;
        if (lasso->strict)
            renew_units(arena, lasso);
        record_iteration(arena, lasso, fit);
        double left = worst_violation(model, false);
        bool settled = lasso->strict && left <= NEARLY_PRECISE &&
                       (fit->iterations == first || left > last / 2);
        fit->converged = isfinite(fit->objective) && (left <= lasso->tolerance || settled);
        if (fit->converged || fit->iterations >= (limit ? limit : first + MAX_ITERATIONS) ||
            (!limit && inexact_steps == MAX_INEXACT_STEPS))
            return;
        stage /= CONTINUATION;
        model->penalty.l1 = fmax(stage, fit->penalty.l1);
        double worst = worst_violation(model, false);
        /* The Hessian is kept for as long as each step cuts the violation thirtyfold. */
        if (lasso->hessian && !quadratic &&
            (fit->iterations == first || lasso->strict || worst > last / 30))
            rx_loss_hessian(arena, model->loss, model->sample, lasso->beta, lasso->hessian);
        double accuracy = (lasso->hessian && !wide ? 1e-4 : 0.03) * worst;
        inexact_steps +=
            !rx_lasso_step(arena, model, fmax(accuracy, lasso->tolerance / 3), lasso->next);
        if (!line_search(arena, lasso))
            return;
        last = worst;
    }
}

static solver new_solver(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                         bool with_hessian) {
    const rx_sample *sample = &problem->sample;
    size_t width = rx_design_width(sample->design), order = loss->outputs * width;
    solver lasso = {.problem = problem,
                    .beta = RX_NEW(arena, double, order),
                    .gradient = RX_NEW(arena, double, order),
                    .hessian = with_hessian ? RX_NEW(arena, double, order *order) : NULL,
                    .next = RX_NEW(arena, double, order),
                    .trial = RX_NEW(arena, double, order),
                    .trial_gradient = RX_NEW(arena, double, order),
                    .units = violation_units(arena, problem, loss),
                    .strict = rx_needs_strict_rule(problem),
                    .tolerance = problem->options.tolerance > 0 ? problem->options.tolerance
                                 : problem->inner               ? PRECISE_FOR_TUNING
                                                                : PRECISE,
                    .smooth = rx_objective_make(arena, problem, loss, problem->excluded, 1)};
    lasso.model = (rx_lasso_model){.sample = sample,
                                   .loss = loss,
                                   .width = width,
                                   .order = order,
                                   .excluded = problem->excluded,
                                   .units = lasso.units,
                                   .beta = lasso.beta,
                                   .gradient = lasso.gradient,
                                   .hessian = lasso.hessian,
                                   .random = rx_random_new(arena, rx_random_key(0, "lasso", 0, 0))};
    if (!with_hessian)
        lasso.model.columns = rx_design_by_term(arena, sample->design);
    else if (rx_family_of(loss)->quadratic)
        rx_design_gram(sample->design, sample->truth.weights, lasso.hessian);
    return lasso;
}

/* Sets up the solver, if there is room for it and for `count` fits. */
static rx_status prepare(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                         size_t count, solver *lasso, rx_error *error) {
    const rx_design *design = problem->sample.design;
    size_t width = rx_design_width(design), order = loss->outputs * width;
    double entries = rx_design_entries(design);
    bool with_hessian = order <= rx_auto_rules.lasso_hessian_order;
    double numbers = (double)((count + 8) * order) + (with_hessian ? 0 : 1.5 * entries) +
                     3.0 * (double)(loss->outputs * rx_design_rows(design));
    RX_TRY(rx_require_memory(numbers * sizeof(double), "a fit by proximal_newton", error));
    *lasso = new_solver(arena, problem, loss, with_hessian);
    return RX_OK;
}

rx_status rx_finish_strictly(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                             const bool *held, rx_linear_fit *fit, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_linear_problem reduced = *problem;
    reduced.excluded = held;
    solver lasso;
    RX_TRY(prepare(scratch, &reduced, loss, 1, &lasso, error));
    size_t bytes = lasso.model.order * sizeof(double);
    rx_linear_fit finished = *fit;
    /* A minimizer that ended above the fit of the intercepts alone makes a worse start than that.
     */
    double plain =
        rx_objective_intercepts(scratch, &lasso.smooth, lasso.beta) * lasso.smooth.total_weight;
    if (fit->objective <= 1.01 * plain || problem->options.max_iterations)
        memcpy(lasso.beta, fit->beta, bytes);
    else
        finished.iterations++;
    lasso.loss = rx_summed_loss(scratch, loss, &problem->sample, lasso.beta, lasso.gradient);
    finished.curve = rx_copy(arena, fit->curve, fit->curve_length, sizeof *fit->curve);
    solve(arena, &lasso, &finished);
    fit->converged = finished.converged;
    /* Under separation the steps only inflate the coefficients, so they are not kept. */
    bool may_diverge = fit->penalty.l2 == 0 && rx_family_of(loss)->separable;
    if (finished.iterations > fit->iterations && (finished.converged || !may_diverge)) {
        *fit = finished;
        fit->solver = "proximal_newton";
        memcpy(fit->beta, lasso.beta, bytes);
        rx_set_reference_class(&lasso.smooth, may_diverge ? loss->class_index : RX_NONE, fit->beta);
    }
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_fit_lasso(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                       const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                       rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    solver lasso;
    RX_TRY(prepare(scratch, problem, loss, count, &lasso, error));
    size_t width = lasso.model.width, order = lasso.model.order;
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || problem->trace || !fits[k - 1].converged)
            start_afresh(scratch, &lasso);
        fits[k] = (rx_linear_fit){.outputs = loss->outputs,
                                  .width = width,
                                  .penalty = penalties[k],
                                  .solver = "proximal_newton"};
        solve(arena, &lasso, &fits[k]);
        fits[k].beta = rx_copy(arena, lasso.beta, order, sizeof(double));
    }
    rx_arena_free(scratch);
    return RX_OK;
}
