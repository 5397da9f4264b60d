/* Findings about one fit. */
#ifndef RX_RUN_FIT_FINDINGS_H
#define RX_RUN_FIT_FINDINGS_H

#include "run/tuning.h"

/* `separation`, `collinear` and `not_converged`. `fold` is NULL for the final fit. */
void rx_note_fit(rx_findings *findings, const rx_problem *problem, const rx_fit *fit,
                 const rx_tuning *tuning, const rx_fold *fold);

void rx_note_grid_edge(rx_findings *findings, const rx_model_spec *spec, const rx_tuning *tuning);

#endif
