/* The two rules that need no model: flag every row, and flag none. */
#ifndef RX_RUN_TRIVIAL_RULES_H
#define RX_RUN_TRIVIAL_RULES_H

#include "run/results.h"

/* Measures both rules, and tests the models against them. NULL unless there are two classes. */
const rx_trivial_rule *rx_measure_trivial_rules(rx_arena *arena, const rx_study *study,
                                                const rx_scored_model *models,
                                                const rx_evaluation *evaluations, size_t count);

#endif
