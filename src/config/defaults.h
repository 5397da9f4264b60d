/* Defaults that depend on other keys or on the data, as they would be written; NULL for none. */
#ifndef RX_CONFIG_DEFAULTS_H
#define RX_CONFIG_DEFAULTS_H

#include "config/keys.h"

const char *rx_default_name(const rx_key_context *context);
const char *rx_default_title(const rx_key_context *context);
const char *rx_default_method(const rx_key_context *context);
const char *rx_default_synthetic_features(const rx_key_context *context);
const char *rx_default_noise(const rx_key_context *context);

/* These are known in full only after rx_experiment_resolve(). */
const char *rx_default_positive(const rx_key_context *context);
const char *rx_default_header(const rx_key_context *context);
const char *rx_default_quote(const rx_key_context *context);
const char *rx_default_encoding(const rx_key_context *context);
const char *rx_default_grid(const rx_model_spec *model, const char *hyperparameter);
const char *rx_default_tune_metric(const rx_key_context *context);
const char *rx_default_rank_by(const rx_key_context *context);

static inline bool rx_shape_is_regression(rx_shape shape) {
    return shape >= RX_SHAPE_LINE;
}

#endif
