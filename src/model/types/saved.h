/* What an experiment needs to know of a model of the type `saved` before any task runs. */
#ifndef RX_MODEL_TYPES_SAVED_H
#define RX_MODEL_TYPES_SAVED_H

#include "model/predictor.h"

/* Fails unless the dataset has the classes and columns of `options->saved`. Sets
 * `given_probabilities` and `own_threshold`; `recalibrated` says that the experiment calibrates the
 * model anew. */
rx_status rx_saved_model_resolve(rx_arena *arena, const rx_dataset *dataset, bool recalibrated,
                                 rx_model_options *options, rx_error *error);

#endif
