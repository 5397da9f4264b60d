/* The limits of a calibration bin under sampling weights. */
#include "support.h"

/* Tied rows share one bin. Kish's effective number of these four is 4² / 5 = 3.2, and half of their
 * weight is positive, so Wilson's limits are 1/2 ± z / (2 √(3.2 + z²)). */
void run_tests(rx_arena *arena) {
    held_out_rows rows = {2,
                          {4, (rx_label[]){0, 1, 0, 1}, .weights = (double[]){0.5, 0.5, 1.5, 1.5},
                           .groups = (uint32_t[]){0, 1, 2, 3}},
                          .group_count = 4,
                          .models = {(double[]){0.4, 0.4, 0.4, 0.4}}};
    evaluated_study result = evaluate_rows(arena, rows);
    result.study.sampling_weights = true;
    rx_evaluation evaluation;
    rx_evaluate(arena, &result.study, result.scored, &evaluation);
    ok(isnan(evaluation.bins->observed_low), "a bin has no limits where the user named groups");

    result.study.rows_are_groups = true;
    rx_evaluate(arena, &result.study, result.scored, &evaluation);
    double z = 1.959963984540054, half = z / (2 * sqrt(3.2 + z * z));
    is_near(evaluation.bins->observed_low, 0.5 - half, 1e-12, "a survey's bin has Kish's limits");
    is_near(evaluation.bins->observed_high, 0.5 + half, 1e-12, "on both sides");
}
