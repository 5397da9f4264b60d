/* Which model is best, and whether the tests bear that out, in plain words. */
#ifndef RX_RUN_VERDICT_VERDICT_H
#define RX_RUN_VERDICT_VERDICT_H

#include "run/results.h"

/* Reads the evaluations, comparisons and findings. */
rx_verdict rx_make_verdict(rx_arena *arena, const rx_study *study, const rx_results *results);

#endif
