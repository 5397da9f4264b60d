/* Says when a classification's folds differ so much in size that a mean over them can mislead. */
#ifndef RX_RUN_VERDICT_UNEVEN_FOLDS_H
#define RX_RUN_VERDICT_UNEVEN_FOLDS_H

#include "run/results.h"

void rx_find_uneven_folds(rx_arena *arena, const rx_study *study, rx_results *results);

#endif
