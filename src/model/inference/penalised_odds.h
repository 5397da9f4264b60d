/* The odds ratios of a penalised fit. */
#ifndef RX_MODEL_INFERENCE_PENALISED_ODDS_H
#define RX_MODEL_INFERENCE_PENALISED_ODDS_H

#include "model/inference.h"

/* Replaces each odds ratio by the one against the reference levels, and against the output
 * `reference_class` unless that is RX_NONE. `inference` lists every term of every output. */
void rx_contrast_penalised_odds(rx_arena *arena, const rx_transform *transform,
                                size_t reference_class, rx_inference *inference);

#endif
