/* A predictor as a YAML file; docs/model-format.md gives the format. */
#ifndef RX_MODEL_SAVED_H
#define RX_MODEL_SAVED_H

#include "model/predictor.h"

const char *rx_predictor_save(rx_arena *arena, const rx_predictor *predictor);

/* `file` names the text in errors. */
rx_status rx_predictor_parse(rx_arena *arena, const char *file, const char *text, size_t length,
                             rx_predictor **predictor, rx_error *error);
rx_status rx_predictor_load(rx_arena *arena, const char *path, rx_predictor **predictor,
                            rx_error *error);

#endif
