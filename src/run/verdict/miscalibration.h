/* Says when a model's probabilities of the positive class should not be taken at their word. */
#ifndef RX_RUN_VERDICT_MISCALIBRATION_H
#define RX_RUN_VERDICT_MISCALIBRATION_H

#include "run/results.h"

void rx_find_miscalibration(rx_arena *arena, rx_results *results);

#endif
