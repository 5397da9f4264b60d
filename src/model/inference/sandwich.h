/* The sandwich covariance, for rows that come in groups or carry sampling weights. Its units, which
 * it takes to be independent, are the groups if there are any, and otherwise the rows. */
#ifndef RX_MODEL_INFERENCE_SANDWICH_H
#define RX_MODEL_INFERENCE_SANDWICH_H

#include "model/inference.h"

/* With fewer units the intervals fall clearly short of their level in `make calibrate`. */
enum { RX_FEW_UNITS = 50 };

static inline bool rx_needs_sandwich(const rx_linear_problem *problem) {
    return problem->sample.truth.groups || problem->sampling_weights;
}

/* Turns the model's own covariance into the sandwich. `slopes` has `outputs` runs of one value per
 * row: weight * the derivative of the row's loss by a linear predictor. A row's score is each slope
 * times its first order / outputs terms, so parameters that multiply no term are one output each.
 */
void rx_make_sandwich(rx_arena *arena, const rx_sample *sample, const double *slopes,
                      size_t outputs, rx_covariance *covariance);

/* Sentences for the page that name the method, and say when to distrust it. */
const char *rx_describe_sandwich(rx_arena *arena, const rx_linear_problem *problem,
                                 const rx_covariance *covariance);

#endif
