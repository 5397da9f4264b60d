/* Findings about the results as a whole; docs/findings.md states each one's trigger. */
#ifndef RX_RUN_VERDICT_RESULT_FINDINGS_H
#define RX_RUN_VERDICT_RESULT_FINDINGS_H

#include "run/results.h"

void rx_add_result_findings(rx_arena *arena, const rx_study *study, rx_results *results);

/* Two of them, which have files of their own. */
void rx_find_miscalibration(rx_arena *arena, rx_results *results);
void rx_find_uneven_folds(rx_arena *arena, const rx_study *study, rx_results *results);

#endif
