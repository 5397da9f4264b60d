/* Applies a saved model to a file of new rows, and writes the predictions as CSV. */
#ifndef RX_API_PREDICT_H
#define RX_API_PREDICT_H

#include "api/perform.h"

#include <stdio.h>

typedef struct {
    const char *model_path, *data_path;
    const char *const *overrides; /* data.KEY=VALUE */
    size_t override_count;
    rx_listener listener;
} rx_predict_request;

rx_status rx_predict_file(rx_arena *arena, const rx_predict_request *request, FILE *out,
                          rx_error *error);

#endif
