/* The numbers behind the figures that show one model's final fit. */
#ifndef RX_RUN_PICTURES_H
#define RX_RUN_PICTURES_H

#include "run/results.h"

typedef struct rx_pictures rx_pictures;

/* Reads the model's spec, predictor and held-out scores. */
rx_status rx_pictures_make(rx_arena *arena, const rx_results *results, const rx_model_result *model,
                           const rx_pictures **pictures, rx_error *error);

#endif
