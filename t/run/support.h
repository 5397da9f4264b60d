/* Runs an experiment in memory, without writing a report. */
#ifndef RX_T_RUN_SUPPORT_H
#define RX_T_RUN_SUPPORT_H

#include "run/run.h"

/* The plan of the experiment in `yaml`, whose paths start from the scratch folder. */
rx_plan plan_of(rx_arena *arena, const char *yaml);
/* Runs the scheduled tasks. A shard has no results. */
rx_results results_of(rx_arena *arena, const rx_plan *plan, rx_schedule schedule);

#endif
