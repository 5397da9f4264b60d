/* Cross-validation inside a fold's training rows. It chooses the hyperparameters, and gives scores
 * of rows that their fit never saw, on which calibration and thresholds are learned. */
#ifndef RX_RUN_TASKS_TUNING_H
#define RX_RUN_TASKS_TUNING_H

#include "run/tasks/training_set.h"

typedef struct {
    rx_candidate chosen;
    rx_tuning_point *points; /* one for each candidate; none unless there was a choice */
    size_t point_count;
    bool converged;
    const rx_fit *warm_start; /* an inner fit of the chosen candidate, or NULL */

    /* Only for a model that calibrates or learns its threshold, or under `keep_inner_scores`. */
    rx_rows rows;
    rx_truth truth;
    rx_scores scores;
} rx_tuning;

/* Makes no inner fits where the model needs none. */
rx_status rx_tune(rx_arena *arena, const rx_training_set *set, rx_tuning *tuning, rx_error *error);

/* Adds `tuned_at_grid_edge` for each hyperparameter whose best value may lie beyond its grid. */
void rx_note_grid_edge(rx_findings *findings, const rx_model_spec *spec, const rx_tuning *tuning);

#endif
