/* Completes an experiment once its keys are read: checks the rules between keys, and sets the
 * fields that follow from several. */
#ifndef RX_CONFIG_COMPLETE_H
#define RX_CONFIG_COMPLETE_H

#include "config/keys.h"

rx_status rx_experiment_complete(const rx_key_context *context);

#endif
