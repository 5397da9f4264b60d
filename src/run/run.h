/* From an experiment to its plan, and from its finished tasks to its results. */
#ifndef RX_RUN_RUN_H
#define RX_RUN_RUN_H

#include "run/tasks/schedule.h"

/* Reads the data, settles the experiment against it and makes the folds. */
rx_status rx_plan_make(rx_arena *arena, rx_experiment *experiment, rx_plan *plan, rx_error *error);

/* Measures, compares and judges. `fit_seconds` is what the tasks took. */
rx_status rx_gather_results(rx_arena *arena, const rx_plan *plan, const rx_work *work,
                            double fit_seconds, rx_results *results, rx_error *error);

/* What a sweep keeps of a run: a copy, in `arena`. */
rx_sweep_run rx_condense_results(rx_arena *arena, const rx_results *results,
                                 const char *const *values);

#endif
