/* One against the rest: a logistic model for each class, with probabilities divided by their sum.
 * Two classes need only one such model. */
#include "base/parallel.h"
#include "base/system/memory.h"
#include "model/inference/likelihood.h"
#include "model/types/classifier.h"
#include "numeric/elementwise.h"

#include <math.h>
#include <string.h>

/* A curve that has ended stays at its last point. */
static void add_curve(rx_arena *arena, const rx_linear_fit *member, rx_linear_fit *fit) {
    if (member->curve_length == 0)
        return;
    while (fit->curve_length < member->curve_length) {
        rx_loss_point last =
            fit->curve_length ? fit->curve[fit->curve_length - 1] : (rx_loss_point){0};
        last.iteration = member->curve[fit->curve_length].iteration;
        *RX_PUSH(arena, fit->curve, fit->curve_length) = last;
    }
    for (size_t i = 0; i < fit->curve_length; i++) {
        const rx_loss_point *point = &member->curve[rx_min(i, member->curve_length - 1)];
        fit->curve[i].train_loss += point->train_loss;
        fit->curve[i].test_loss += point->test_loss;
        fit->curve[i].objective += point->objective;
        fit->curve[i].gradient_norm = fmax(fit->curve[i].gradient_norm, point->gradient_norm);
    }
}

static void add_member(rx_arena *arena, const rx_linear_fit *member, size_t output,
                       rx_linear_fit *fit) {
    size_t width = fit->width;
    memcpy(fit->beta + output * width, member->beta, width * sizeof(double));
    if (member->states && !fit->states)
        fit->states = RX_NEW(arena, rx_term_state, fit->outputs * width);
    if (member->states)
        memcpy(fit->states + output * width, member->states, width * sizeof(rx_term_state));
    if (!fit->solver || member->iterations > fit->iterations)
        fit->solver = member->solver;
    fit->iterations = rx_max(fit->iterations, member->iterations);
    fit->separated = fit->separated || member->separated;
    fit->converged = fit->converged && member->converged;
    fit->objective += member->objective;
    add_curve(arena, member, fit);
}

/* The members' solver states would hold a Hessian for each class and penalty, so their coefficients
 * alone are handed on. */
static const rx_linear_fit *member_neighbours(rx_arena *arena, const rx_linear_fit *neighbours,
                                              size_t count, size_t output) {
    if (!neighbours)
        return NULL;
    rx_linear_fit *members = rx_copy(arena, neighbours, count, sizeof *neighbours);
    for (rx_linear_fit *member = members; member < members + count; member++) {
        member->outputs = 1;
        member->beta += output * member->width;
        member->states = NULL;
    }
    return members;
}

static rx_status fit_ovr(rx_arena *arena, const rx_linear_problem *problem,
                         const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                         rx_error *error) {
    size_t classes = problem->outcome->classes, width = rx_design_width(problem->sample.design);
    if (problem->outcome->kind == RX_TWO_CLASSES)
        return rx_logistic_type.linear->fit(arena, problem, penalties, count, fits, error);
    RX_TRY(rx_require_memory((double)count * (double)classes * (double)width * sizeof(double),
                             "the coefficients of ovr", error));
    for (size_t i = 0; i < count; i++)
        fits[i] = (rx_linear_fit){.outputs = classes,
                                  .width = width,
                                  .beta = RX_NEW(arena, double, classes *width),
                                  .penalty = penalties[i],
                                  .converged = true};
    for (size_t k = 0; k < classes; k++) {
        rx_arena *scratch = rx_arena_new(arena);
        rx_linear_problem own = *problem;
        own.neighbours = member_neighbours(scratch, problem->neighbours, count, k);
        rx_linear_fit *members = RX_NEW(scratch, rx_linear_fit, count);
        RX_TRY(rx_fit_one_class(scratch, &own, k, penalties, count, members, error));
        for (size_t i = 0; i < count; i++)
            add_member(arena, &members[i], k, &fits[i]);
        rx_arena_free(scratch);
    }
    return RX_OK;
}

static void score_ovr(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                      const double *margins, rx_scores *scores) {
    if (outcome->kind == RX_TWO_CLASSES) {
        rx_logistic_type.linear->score(arena, fit, outcome, margins, scores);
        return;
    }
    /* log sigmoid(m) = -softplus(-m) */
    size_t count = outcome->classes * scores->rows;
    double *log_probabilities = RX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        log_probabilities[i] = -margins[i];
    rx_vector_softplus(count, log_probabilities, log_probabilities);
    for (size_t i = 0; i < count; i++)
        log_probabilities[i] = -log_probabilities[i];
    rx_scores_from_log_weights(arena, outcome, log_probabilities, scores);
    rx_release(log_probabilities);
}

static bool ovr_well_formed(const rx_linear_fit *fit, const rx_outcome *outcome) {
    return outcome->kind != RX_REGRESSION && fit->outputs == rx_score_columns(outcome);
}

static const rx_linear_method method = {fit_ovr, score_ovr, ovr_well_formed, rx_infer_ovr};

const rx_model_type rx_ovr_type = {
    .name = "ovr",
    .summary = "one logistic model per class, probabilities divided by their sum",
    .description = {.text = "a logistic regression of each class against the rest"},
    .abilities = RX_CLASSIFIER_ABILITIES | RX_FOR_MANY_CLASSES,
    .hyperparameters = {&rx_ridge_penalty, &rx_lasso_penalty},
    RX_LINEAR_MODEL(&method),
};
