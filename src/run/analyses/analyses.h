/* The table of analyses, as the rest of a run uses it. */
#ifndef RX_RUN_ANALYSES_ANALYSES_H
#define RX_RUN_ANALYSES_ANALYSES_H

#include "run/analyses/analysis.h"
#include "run/tasks/schedule.h"

/* Lists in the plan the analyses that its experiment wants. */
void rx_choose_analyses(rx_arena *arena, rx_plan *plan);

/* Sets the results' `analyses` from the finished tasks, and adds their findings. */
rx_status rx_gather_analyses(rx_arena *arena, const rx_plan *plan, const rx_work *work,
                             rx_results *results, rx_error *error);

#endif
