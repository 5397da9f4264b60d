/* Writers and readers for parts of a saved model. Each writer starts a new line. */
#ifndef RX_MODEL_SAVED_PARTS_H
#define RX_MODEL_SAVED_PARTS_H

#include "model/predictor.h"

/* Each writes a key and its value. `key` begins with its indentation, as in "  - name". */
void rx_save_text(rx_text *out, const char *key, const char *text);
void rx_save_number(rx_text *out, const char *key, double value);
void rx_save_texts(rx_text *out, const char *key, const char *const *texts, size_t count);
void rx_save_numbers(rx_text *out, const char *key, const double *values, size_t count);

/* The first format of saved models that can hold these options. */
unsigned rx_reading_format(const rx_read_options *read);
void rx_save_reading(rx_text *out, const rx_read_options *read);
rx_status rx_load_reading(rx_arena *arena, const rx_yaml *root, rx_read_options *read,
                          rx_error *error);

void rx_save_calibration(rx_text *out, const rx_calibration *calibration);
rx_status rx_load_calibration(rx_arena *arena, const rx_yaml *root, const rx_outcome *outcome,
                              rx_calibration *calibration, rx_error *error);

/* A whole predictor as a map within another model's file. Its keys start new lines, each after
 * `indent` spaces. */
void rx_save_nested(rx_text *out, const rx_predictor *predictor, int indent);
rx_status rx_load_nested(rx_arena *arena, const rx_yaml *map, rx_predictor **predictor,
                         rx_error *error);

/* The key `parameters`, which every type of format 1 writes. */
void rx_save_parameters(rx_text *out, const double *parameters, size_t count);

/* The error for a key whose value does not agree with the rest of the model. */
rx_status rx_saved_invalid(const rx_yaml *map, const char *key, rx_error *error);
rx_status rx_saved_finite(rx_arena *arena, const rx_yaml *map, const char *key, double **values,
                          size_t *count, rx_error *error);
/* The same for a list that must have exactly `count` numbers, none of them below `least`. */
rx_status rx_load_numbers(rx_arena *arena, const rx_yaml *map, const char *key, size_t count,
                          double least, double **values, rx_error *error);

void rx_save_profile(rx_text *out, rx_profile profile);
/* `columns` are those that the model reads. */
rx_status rx_load_profile(rx_arena *arena, const rx_yaml *root, rx_wanted_columns columns,
                          rx_profile *profile, rx_error *error);

#endif
