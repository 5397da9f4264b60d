/* From an experiment to its plan, and from its finished tasks to its results. */
#ifndef RX_RUN_RUN_H
#define RX_RUN_RUN_H

#include "run/tasks/schedule.h"

/* Reads the data, checks the experiment against it, and chooses the folds and the analyses. */
rx_status rx_plan_make(rx_arena *arena, rx_experiment *experiment, rx_plan *plan, rx_error *error);

/* Computes the metrics, the tests, the verdict and the analyses. `fit_seconds` is what the tasks
 * took. */
rx_status rx_gather_results(rx_arena *arena, const rx_plan *plan, const rx_work *work,
                            double fit_seconds, rx_results *results, rx_error *error);

/* Copies into `arena` the little that a sweep keeps of one run. */
rx_sweep_run rx_condense_results(rx_arena *arena, const rx_results *results,
                                 const char *const *values);

#endif
