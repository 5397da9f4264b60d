/* How the models of an experiment depend on each other: the comparator, the members of blends, and
 * the models that have the same fit. */
#ifndef RX_CONFIG_RELATED_MODELS_H
#define RX_CONFIG_RELATED_MODELS_H

#include "config/experiment.h"

/* Sets `report.comparator`, or refuses `report.against`. */
rx_status rx_find_comparator(rx_arena *arena, rx_experiment *experiment, rx_error *error);

/* Sets each blend's `members`, or refuses its `of`. `count` leaves out the baseline. */
rx_status rx_find_members(rx_arena *arena, rx_model_spec *models, size_t count, rx_error *error);

/* Refuses a member that its blend cannot use for this outcome, and sets `fit_owner`, `family` and
 * `lends_inner_scores`. The models must be resolved; `count` includes the baseline. */
rx_status rx_relate_models(rx_arena *arena, rx_model_spec *models, size_t count,
                           const rx_outcome *outcome, rx_error *error);

#endif
