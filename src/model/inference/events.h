/* Whether a logistic or softmax model has enough rows of its rarest class for its terms. */
#ifndef RX_MODEL_INFERENCE_EVENTS_H
#define RX_MODEL_INFERENCE_EVENTS_H

#include "model/inference.h"

/* Adds the diagnostic `events_per_parameter`, and where it is low the finding `few_events`. */
void rx_count_events(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit,
                     rx_inference *inference, rx_findings *findings);

#endif
