/* Held-out rows for which some model's score is not a number. */
#ifndef RX_RUN_UNANSWERED_H
#define RX_RUN_UNANSWERED_H

#include "run/results.h"

/* Takes such rows out of `folds` and of every model's `scores`, so that all models are measured on
 * the same rows, and says so in a finding. `all_folds` and `all_scores` keep them. */
rx_status rx_set_aside_unanswered(rx_arena *arena, rx_results *results, rx_error *error);

#endif
