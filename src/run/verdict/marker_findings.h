/* Findings about models that read their scores from a column. */
#ifndef RX_RUN_VERDICT_MARKER_FINDINGS_H
#define RX_RUN_VERDICT_MARKER_FINDINGS_H

#include "run/results.h"

/* Needs the models' evaluations. */
void rx_add_marker_findings(rx_arena *arena, rx_results *results);

#endif
