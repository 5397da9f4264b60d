/* The logistic, softmax and ovr types: closed forms, absent classes and scores in the tails. */
#include "features/support.h"
#include "model/glm/fit_helpers.h"
#include "model/support_smooth.h"
#include "tap.h"

#include <math.h>

static rx_scores scores_of(rx_arena *arena, const rx_model_type *type,
                           const rx_linear_problem *problem, const rx_linear_fit *fit) {
    rx_scores scores = {.rows = problem->sample.truth.rows};
    type->linear->score(arena, fit, problem->outcome,
                        rx_margins_of(arena, problem->sample.design, fit->beta, fit->outputs),
                        &scores);
    return scores;
}

/* With one 0/1 column each model is saturated: its probabilities are the groups' class shares. */
static const double GROUPS[] = {0, 0, 0, 0, 0, 1, 1, 1, 1};

static void test_shares(rx_arena *arena, const rx_model_type *type, const rx_label *labels,
                        size_t classes, const char *name) {
    rx_linear_problem problem = tiny_problem(arena, 9, GROUPS, labels, classes);
    problem.trace = true;
    problem.held_out = &problem.sample;
    rx_linear_fit fit = fit_once(arena, type, &problem, 0);
    rx_scores scores = scores_of(arena, type, &problem, &fit);
    double error = 0;
    bool lacks_class = false;
    for (size_t k = 0; k < classes; k++) {
        double shares[2] = {0};
        for (size_t row = 0; row < 9; row++)
            shares[row >= 5] += (labels[row] == k) / (row >= 5 ? 4.0 : 5.0);
        lacks_class |= shares[0] + shares[1] == 0;
        error += fabs(rx_scores_probability(&scores, problem.outcome, k, 0) - shares[0]) +
                 fabs(rx_scores_probability(&scores, problem.outcome, k, 8) - shares[1]);
    }
    double at_zero =
        type == &rx_ovr_type && classes > 2 ? (double)classes * log(2) : log((double)classes);
    ok(error < 1e-7 && fit.iterations < 12 && type->linear->well_formed(&fit, problem.outcome),
       "%s, %s: the class shares", type->name, name);
    ok(fit.separated == lacks_class && fit.converged != lacks_class,
       "it has an optimum unless a class is absent");
    is_near(fit.curve->train_loss + fit.curve->test_loss, 2 * at_zero, 1e-14,
            "its curve starts at zero");
    is_near(9 * fit.curve[fit.curve_length - 1].train_loss, fit.objective, 1e-7,
            "and ends at the fit");
}

static void test_softmax_statement(rx_arena *arena) {
    rx_linear_problem problem = random_problem(arena, (problem_shape){200, 2, 3, .seed = 1});
    rx_outcome outcome = *problem.outcome;
    outcome.reference = 2;
    problem.outcome = &outcome;
    rx_linear_fit fit = fit_once(arena, &rx_softmax_type, &problem, 0);
    ok(fit.beta[6] == 0 && fit.beta[7] == 0 && fit.beta[8] == 0 && fit.beta[1] != 0,
       "without a penalty the reference class is 0");
    fit = fit_once(arena, &rx_softmax_type, &problem, 1);
    is_near(fit.beta[0] + fit.beta[3] + fit.beta[6], 0, 1e-14, "with one the intercepts sum to 0");

    problem = random_problem(arena, (problem_shape){200, 2, 2, .seed = 2});
    rx_linear_fit logistic = fit_once(arena, &rx_logistic_type, &problem, 5);
    fit = fit_once(arena, &rx_softmax_type, &problem, 10);
    is_near(largest_difference(scores_of(arena, &rx_softmax_type, &problem, &fit).raw,
                               scores_of(arena, &rx_logistic_type, &problem, &logistic).raw, 200),
            0, 1e-6, "two-class softmax is logistic regression with half the penalty");
}

static void test_tails(rx_arena *arena) {
    rx_outcome outcome = {.kind = RX_MANY_CLASSES, .classes = 3, .positive = RX_NONE};
    rx_linear_fit fit = {.outputs = 3};
    /* Three rows, class after class. */
    const double margins[] = {900, 0, -900, 0, log(2), -901, 0, log(5), -901};
    const double want[] = {900 - log(2), -log(7),      1 - log(2),
                           -900,         -log(3),      -log(exp(1) + 1),
                           -900,         log(5.0 / 3), -log(exp(1) + 1)};
    rx_scores scores = {.rows = 3};
    rx_softmax_type.linear->score(arena, &fit, &outcome, margins, &scores);
    is_near(largest_difference(scores.log_odds, want, 9), 0, 1e-13,
            "softmax's log-odds in the tails");
    rx_ovr_type.linear->score(arena, &fit, &outcome, margins, &scores);
    is_near(scores.probability[0], 0.5, 1e-15, "ovr divides by the sum");
    is_near(scores.log_odds[2], 1 - log(2), 1e-13, "even where all its probabilities underflow");
}

void run_tests(rx_arena *arena) {
    const rx_model_type *types[] = {&rx_logistic_type, &rx_softmax_type, &rx_ovr_type};
    for (size_t i = 0; i < RX_COUNT(types); i++) {
        ok(rx_model_type_find(types[i]->name) == types[i], "%s is in the table", types[i]->name);
        test_shares(arena, types[i], (rx_label[]){0, 0, 1, 0, 1, 1, 1, 0, 1}, 2, "two classes");
        test_shares(arena, types[i], (rx_label[]){1, 1, 1, 1, 1, 1, 1, 1, 1}, 2, "one of two");
        if (!rx_model_can(types[i], RX_FOR_MANY_CLASSES))
            continue;
        test_shares(arena, types[i], (rx_label[]){0, 2, 1, 0, 1, 2, 1, 0, 2}, 3, "three classes");
        test_shares(arena, types[i], (rx_label[]){1, 3, 1, 3, 1, 3, 1, 3, 3}, 4,
                    "no reference class");
    }
    ok(!rx_model_type_find("forest"), "an unknown type is not");
    test_softmax_statement(arena);
    test_tails(arena);
}
