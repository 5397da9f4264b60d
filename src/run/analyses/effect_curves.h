/* The step of the analysis `effects`, and the layout of the numbers that it hands to effects.c. */
#ifndef RX_RUN_ANALYSES_EFFECT_CURVES_H
#define RX_RUN_ANALYSES_EFFECT_CURVES_H

#include "run/analyses/analysis.h"

enum { RX_EFFECT_MOST_LEVELS = 1000 };

/* Whether a model's curves have limits, or else why not. */
typedef enum {
    RX_EFFECT_HAS_LIMITS,
    RX_EFFECT_NO_INFERENCE,
    RX_EFFECT_CALIBRATED,
    RX_EFFECT_SEPARATE_FITS,
    RX_EFFECT_TOO_LARGE
} rx_effect_limits;

/* The step's numbers start with these. Each column then has its position in the dataset and its
 * count of values, and each value has itself, its share, and for each class a mean with limits. */
enum { RX_EFFECT_AT_ROWS, RX_EFFECT_AT_LIMITS, RX_EFFECT_AT_PROBABILITIES, RX_EFFECT_AT_COLUMNS };

rx_status rx_compute_effect_curves(const rx_step_input *input, rx_numbers *numbers,
                                   rx_error *error);

#endif
