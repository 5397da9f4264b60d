/* Numbers and facts as the page and the terminal put them to people. */
#ifndef RX_REPORT_WORDING_H
#define RX_REPORT_WORDING_H

#include "run/results.h"

const char *rx_word_metric(rx_arena *arena, const rx_metric *metric, double value);
/* "0.210 to 0.340", or "" without limits. A NULL metric words them like any number. */
const char *rx_word_range(rx_arena *arena, const rx_metric *metric, double low, double high);

/* A sentence or two on what is predicted, with the positive class and its share. */
const char *rx_word_task(rx_arena *arena, const rx_results *results);
const char *rx_word_sweep_task(rx_arena *arena, const rx_sweep_results *sweep);
/* "seed = 2, validation.folds = 10" */
const char *rx_word_sweep_values(rx_arena *arena, const rx_sweep_results *sweep, size_t run);
/* How far the ranking metric moves over the sweep, and where it is best. */
const char *rx_word_sweep(rx_arena *arena, const rx_sweep_results *sweep);

enum { RX_MOST_SHOWN_METRICS = 8 };

/* The columns of the comparison table: `rank_by` first, and none that is empty throughout. */
size_t rx_shown_metrics(const rx_results *results, const rx_metric *metrics[RX_MOST_SHOWN_METRICS]);

#endif
