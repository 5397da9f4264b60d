/* What all model types share, against values worked out by hand. */
#include "model/predictor.h"
#include "tap.h"

#include <math.h>

static void test_decisions(rx_arena *arena) {
    rx_outcome two = {.kind = RX_TWO_CLASSES, .classes = 2, .positive = 0};
    rx_scores scores = {3, 1, .raw = (double[]){0.2, 0.25, 0.3}};
    rx_scores_decide(arena, &two, 0.25, &scores);
    ok(scores.predicted[0] == 1 && scores.predicted[1] == 1 && scores.predicted[2] == 0,
       "only a score above the threshold is positive");

    rx_outcome three = {.kind = RX_MANY_CLASSES, .classes = 3};
    scores = (rx_scores){2, 3, .raw = (double[]){1, 1, 3, 2, 2, 2}};
    rx_scores_decide(arena, &three, NAN, &scores);
    ok(scores.predicted[0] == 1 && scores.predicted[1] == 1,
       "the first of the highest classes wins");

    scores = (rx_scores){.rows = 1, .width = 1};
    rx_scores_from_log_odds(arena, &(double){40}, &scores);
    is_near(rx_scores_probability(&scores, &two, 1, 0) / exp(-40), 1, 1e-12,
            "the other class keeps its digits beside a probability near 1");
}

static void test_balanced_weights(rx_arena *arena) {
    rx_dataset dataset = {.outcome = {.kind = RX_MANY_CLASSES, .classes = 3}};
    rx_truth truth = {3, (rx_label[]){0, 0, 2}, .weights = (double[]){1, 5, 2}};
    rx_weigh_classes(arena, &(rx_problem){.dataset = &dataset, .balanced = true}, &truth);
    is_near(truth.weights[0], 4.0 / 6, 1e-15, "balancing keeps a row's share of its class");
    is_near(truth.weights[2], 4, 1e-15, "and divides the total among the classes that are there");
}

static void test_hyperparameters(void) {
    rx_candidate candidate = {{3, 7}};
    is_near(rx_candidate_value(&rx_logistic_type, &candidate, "l1"), 7, 0, "a value by its name");
    is_near(rx_candidate_value(&rx_svm_type, &candidate, "l1"), 0, 0,
            "an svm has no lasso penalty");
    is_near(rx_candidate_value(&rx_scores_type, &candidate, "l2"), NAN, 0, "nor have scores any");
    is_text(rx_hyperparameter_name_at(1), "l1", "a name that types share is listed once");
}

void run_tests(rx_arena *arena) {
    test_decisions(arena);
    test_balanced_weights(arena);
    test_hyperparameters();
}
