/* Softmax (multinomial logistic) regression: one linear predictor for each class. */
#include "model/glm/fit_helpers.h"
#include "model/inference/likelihood.h"
#include "model/types/classifier.h"

#include <math.h>
#include <string.h>

/* The classes that the training rows have, numbered among themselves; the others get `count`. */
typedef struct {
    size_t count;
    rx_label *numbers;
} present_classes;

static present_classes find_present(rx_arena *arena, const rx_linear_problem *problem) {
    size_t classes = problem->outcome->classes;
    const double *totals = rx_class_totals(arena, &problem->sample.truth, classes);
    present_classes present = {.numbers = RX_NEW(arena, rx_label, classes)};
    for (size_t k = 0; k < classes; k++)
        if (totals[k] > 0)
            present.numbers[k] = (rx_label)present.count++;
    for (size_t k = 0; k < classes; k++)
        if (!(totals[k] > 0))
            present.numbers[k] = (rx_label)present.count;
    return present;
}

static rx_sample renumbered(rx_arena *arena, present_classes present, rx_sample sample) {
    rx_label *labels = RX_NEW(arena, rx_label, sample.truth.rows);
    /* A row of an absent class that has no weight may as well be of any class. */
    for (size_t row = 0; row < sample.truth.rows; row++)
        labels[row] =
            rx_row_weight(&sample.truth, row) > 0 ? present.numbers[sample.truth.labels[row]] : 0;
    sample.truth.labels = labels;
    return sample;
}

/* Makes room for the absent classes, with an intercept alone. No finite one is the best. */
static void widen(rx_arena *arena, const rx_linear_problem *problem, present_classes present,
                  rx_linear_fit *fit) {
    size_t classes = problem->outcome->classes, width = fit->width;
    double *beta = RX_NEW(arena, double, classes *width);
    rx_term_state *states = fit->states ? RX_NEW(arena, rx_term_state, classes * width) : NULL;
    for (size_t k = 0; k < classes; k++) {
        size_t from = present.numbers[k] * width;
        beta[k * width] = RX_ABSENT_MARGIN;
        if (present.numbers[k] == present.count)
            continue;
        memcpy(beta + k * width, fit->beta + from, width * sizeof *beta);
        if (states)
            memcpy(states + k * width, fit->states + from, width * sizeof *states);
    }
    fit->outputs = classes;
    fit->beta = beta;
    fit->states = states;
    fit->warm_start = NULL;
    fit->separated = true;
    fit->converged = false;
    if (fit->curve_length > 0) {
        double at_zero = log((double)classes);
        fit->curve->train_loss = at_zero;
        fit->curve->test_loss = problem->held_out ? at_zero : NAN;
        fit->curve->objective = at_zero * rx_total_weight(&problem->sample.truth);
    }
}

static rx_status fit_present(rx_arena *arena, const rx_linear_problem *problem,
                             present_classes present, const rx_penalty *penalties, size_t count,
                             rx_linear_fit *fits, rx_error *error) {
    /* An absent reference class yields to the first one present. */
    size_t reference = present.numbers[problem->outcome->reference];
    rx_outcome outcome = {.name = problem->outcome->name,
                          .kind = rx_kind_of_classes(present.count),
                          .classes = present.count,
                          .positive = RX_NONE,
                          .reference = reference < present.count ? reference : 0};
    rx_loss loss = {RX_LOSS_SOFTMAX, present.count, outcome.reference};
    rx_linear_problem reduced = *problem;
    reduced.outcome = &outcome;
    reduced.sample = renumbered(arena, present, problem->sample);
    reduced.neighbours = NULL;
    rx_sample held_out;
    if (problem->held_out) {
        held_out = renumbered(arena, present, *problem->held_out);
        reduced.held_out = &held_out;
    }
    if (present.count == 1)
        rx_fit_constant(arena, &reduced, &loss, &(double){0}, penalties, count, fits);
    else
        RX_TRY(rx_fit_loss(arena, &reduced, &loss, penalties, count, fits, error));
    for (size_t i = 0; i < count; i++)
        widen(arena, problem, present, &fits[i]);
    return RX_OK;
}

static rx_status fit_softmax(rx_arena *arena, const rx_linear_problem *problem,
                             const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                             rx_error *error) {
    const rx_outcome *outcome = problem->outcome;
    present_classes present = find_present(arena, problem);
    if (present.count < outcome->classes)
        return fit_present(arena, problem, present, penalties, count, fits, error);
    rx_loss loss = {RX_LOSS_SOFTMAX, outcome->classes, outcome->reference};
    return rx_fit_loss(arena, problem, &loss, penalties, count, fits, error);
}

static void score_softmax(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                          const double *margins, rx_scores *scores) {
    (void)fit;
    rx_scores_from_log_weights(arena, outcome, margins, scores);
}

static bool softmax_well_formed(const rx_linear_fit *fit, const rx_outcome *outcome) {
    return outcome->kind != RX_REGRESSION && fit->outputs == outcome->classes;
}

static const rx_linear_method method = {fit_softmax, score_softmax, softmax_well_formed,
                                        rx_infer_softmax};

const rx_model_type rx_softmax_type = {
    .name = "softmax",
    .summary = "two or more classes, cross-entropy loss",
    .description = {.text = "a multinomial logistic regression"},
    .abilities = RX_CLASSIFIER_ABILITIES | RX_FOR_MANY_CLASSES,
    .hyperparameters = {&rx_ridge_penalty, &rx_lasso_penalty},
    RX_LINEAR_MODEL(&method),
};
