/* The likelihood-ratio test of each final fit against that of the comparator, `report.against`. */
#ifndef RX_RUN_NESTED_MODELS_H
#define RX_RUN_NESTED_MODELS_H

#include "run/results.h"

/* Sets `likelihood_ratios`, if there is a comparator. It reads only what a stored task keeps. */
rx_status rx_test_nested_models(rx_arena *arena, rx_results *results, rx_error *error);

#endif
