/* Hands the models' held-out scores to the metrics and tests. */
#ifndef RX_RUN_MEASURE_H
#define RX_RUN_MEASURE_H

#include "run/results.h"

/* The folds and options as the metrics see them. */
rx_study rx_make_study(rx_arena *arena, const rx_results *results);

/* Sets the comparisons and caveats, and each model's `evaluation` and `at_default`. */
void rx_measure_models(rx_arena *arena, const rx_study *study, rx_results *results);

#endif
