/* The odds ratios of a penalised fit. */
#ifndef RX_MODEL_INFERENCE_PENALISED_ODDS_H
#define RX_MODEL_INFERENCE_PENALISED_ODDS_H

#include "model/inference.h"

/* Under a penalty, replaces each odds ratio by the one against the reference levels, and against
 * the output `reference_class` unless that is RX_NONE. `inference` then lists every term of every
 * output. */
void rx_contrast_penalised_odds(rx_arena *arena, const rx_transform *transform, rx_penalty penalty,
                                size_t reference_class, rx_inference *inference);

#endif
