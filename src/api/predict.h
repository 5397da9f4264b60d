/* Applies a saved model to a file of new rows, and writes the predictions as CSV. */
#ifndef RX_API_PREDICT_H
#define RX_API_PREDICT_H

#include "api/perform.h"

#include <stdio.h>

/* The options that turn predictions into decisions. All zero asks for none of them. */
typedef struct {
    bool has_threshold;
    double threshold;   /* in place of the model's */
    size_t top;         /* write only so many rows, the highest first */
    double top_percent; /* or this share of the file's rows */
    const char **ids;   /* columns to copy, beside the model's own */
    size_t id_count;
    size_t reasons; /* how many columns' contributions to give for each row */
} rx_predict_options;

typedef struct {
    const char *model_path, *data_path;
    const char *const *overrides; /* data.KEY=VALUE */
    size_t override_count;
    rx_predict_options options;
    rx_listener listener;
} rx_predict_request;

rx_status rx_predict_file(rx_arena *arena, const rx_predict_request *request, FILE *out,
                          rx_error *error);

#endif
