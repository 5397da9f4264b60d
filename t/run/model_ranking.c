/* The ranking's rules, on values and p-values that are set by hand. */
#include "run/verdict/model_ranking.h"

#include "tap.h"

#include <math.h>

void run_tests(rx_arena *arena) {
    (void)arena;
    enum { A, B, BASELINE, MODELS };
    const rx_metric *loss = rx_metric_find("log_loss");
    rx_experiment experiment = {.model_count = MODELS,
                                .report = {.confidence = 0.95, .rank_by = loss}};
    rx_measure measures[MODELS];
    rx_model_result models[MODELS];
    for (size_t i = 0; i < MODELS; i++) {
        measures[i] = (rx_measure){.metric = loss, .class_index = RX_NONE, .value = 0.5};
        models[i] = (rx_model_result){.evaluation = {.measures = &measures[i], .measure_count = 1}};
    }
    rx_comparison test = {
        .a = A, .b = B, .metric = loss, .difference = -0.1, .p_value = 0.01, .p_verdict = 0.03};
    rx_results results = {.experiment = &experiment,
                          .models = models,
                          .model_count = MODELS,
                          .comparisons = {.items = &test, .count = 1}};

    ok(rx_first_ranked(&results, loss, RX_NONE) == BASELINE, "a tie goes to the baseline");
    ok(rx_first_ranked(&results, loss, BASELINE) == A, "and then to the earlier model");
    measures[A].value = NAN;
    measures[B].value = 0.4;
    ok(rx_first_ranked(&results, loss, RX_NONE) == B, "the lowest loss ranks first, and no NaN");

    is_near(rx_p_of_lead(&results, A, B), 0.03, 0, "a lead is judged by the adjusted p-value");
    is_near(rx_p_of_lead(&results, B, A), 1, 0, "and only in the test's direction");
    ok(rx_lead_is_significant(&results, A, B), "0.03 is significant at a confidence of 95%%");
    experiment.report.confidence = 0.99;
    ok(!rx_lead_is_significant(&results, A, B), "but not at 99%%");
}
