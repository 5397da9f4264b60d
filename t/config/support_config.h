/* Experiments from text, for the tests of config/. They lie in the file "e/x.yaml". */
#ifndef RX_T_SUPPORT_CONFIG_H
#define RX_T_SUPPORT_CONFIG_H

#include "config/experiment.h"

#define SOME_DATA "data: {path: d.csv, target: y}\n"
#define SOME_MODEL "models: [{name: m, type: logistic}]\n"

/* `overrides` are parted by newlines, and may be NULL. */
rx_status try_experiment(rx_arena *arena, const char *text, const char *overrides,
                         rx_experiment **experiment, rx_error *error);
rx_experiment *experiment_of(rx_arena *arena, const char *text, const char *overrides);
/* The message, or "accepted". */
const char *refusal_of(rx_arena *arena, const char *text, const char *overrides);

#endif
