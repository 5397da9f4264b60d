/* Findings about one fit. */
#ifndef RX_RUN_TASKS_FIT_FINDINGS_H
#define RX_RUN_TASKS_FIT_FINDINGS_H

#include "run/tasks/tuning.h"

/* `separation`, `collinear` and `not_converged`. `fold` is NULL for the final fit. */
void rx_note_fit(rx_findings *findings, const rx_linear_problem *problem, const rx_linear_fit *fit,
                 const rx_tuning *tuning, const rx_fold *fold);

void rx_note_grid_edge(rx_findings *findings, const rx_model_spec *spec, const rx_tuning *tuning);

#endif
