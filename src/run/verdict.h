/* Which model is best, and whether the tests bear that out, in plain words. */
#ifndef RX_RUN_VERDICT_H
#define RX_RUN_VERDICT_H

#include "run/results.h"

/* Reads the evaluations, comparisons and findings. */
rx_verdict rx_judge(rx_arena *arena, const rx_results *results);

/* Whether a model beats the baseline on a metric that guessing cannot raise, which F1 is not. */
bool rx_shows_skill(const rx_results *results, size_t model);

/* "1.5%", with as many digits as keep it from reading 0% or 100%. */
const char *rx_percent(rx_arena *arena, double share);
/* "0.213 against 0.124", with as many digits as tell the two apart. */
const char *rx_versus(rx_arena *arena, double a, double b);

#endif
