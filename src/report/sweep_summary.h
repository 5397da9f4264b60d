/* What the tables, the page, the figure and the terminal all need to know about a sweep. */
#ifndef RX_REPORT_SWEEP_SUMMARY_H
#define RX_REPORT_SWEEP_SUMMARY_H

#include "run/results.h"

static inline size_t rx_sweep_baseline_of(const rx_sweep_run *run) {
    return run->model_count - 1;
}

/* Returns NULL if the run has no such metric. */
const rx_measure *rx_sweep_measure(const rx_sweep_run *run, size_t model, const rx_metric *metric);
/* Finds the model by name, since a sweep may change the models. All NaN if the run lacks it. */
const rx_measure *rx_sweep_measure_of(const rx_sweep_run *run, const char *model,
                                      const rx_metric *metric);

/* A sentence or two on what the runs predict. */
const char *rx_describe_sweep_task(rx_arena *arena, const rx_sweep_results *sweep);
/* "seed = 2, validation.folds = 10" */
const char *rx_describe_sweep_values(rx_arena *arena, const rx_sweep_results *sweep, size_t run);
/* A sentence on where in the sweep the ranking metric is best and worst. */
const char *rx_describe_sweep(rx_arena *arena, const rx_sweep_results *sweep);

#endif
