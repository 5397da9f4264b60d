/* What the page and the terminal both say about a run. */
#ifndef RX_REPORT_RUN_SUMMARY_H
#define RX_REPORT_RUN_SUMMARY_H

#include "run/results.h"

const char *rx_format_metric(rx_arena *arena, const rx_metric *metric, double value);
/* "0.210 to 0.340", or "" if a limit is NaN. With a NULL metric the limits may have any scale. */
const char *rx_format_interval(rx_arena *arena, const rx_metric *metric, double low, double high);

/* Small totals keep their decimals. */
const char *rx_format_total_cost(rx_arena *arena, double total);

/* Whether one of the user's models has a value of the metric. */
bool rx_any_model_has(const rx_results *results, const rx_metric *metric);

/* A sentence or two on what is predicted, with the positive class and its share. */
const char *rx_describe_task(rx_arena *arena, const rx_results *results);

enum { RX_MOST_SHOWN_METRICS = 8 };

/* Picks the columns of the comparison table: `rank_by`, then the usual metrics that some model has.
 * Returns their number. */
size_t rx_shown_metrics(const rx_results *results, const rx_metric *metrics[RX_MOST_SHOWN_METRICS]);

#endif
