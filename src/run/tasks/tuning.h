/* Cross-validation inside a fold's training rows. It picks the penalty, and gives scores of rows
 * that their fit never saw, on which calibration and thresholds are learned. */
#ifndef RX_RUN_TASKS_TUNING_H
#define RX_RUN_TASKS_TUNING_H

#include "run/tasks/training_set.h"

typedef struct {
    rx_penalty penalty;
    rx_tuning_point *points; /* none unless there was a choice */
    size_t point_count;
    bool converged;
    const rx_linear_fit *neighbour; /* an inner fit at that penalty, or NULL */

    /* Only for a model that calibrates or learns its threshold. */
    rx_truth truth;
    rx_scores scores;
} rx_tuning;

/* Makes no inner fits where the model needs none. */
rx_status rx_tune(rx_arena *arena, const rx_training_set *lesson, rx_tuning *tuning,
                  rx_error *error);

#endif
