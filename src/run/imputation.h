/* The data checks know nothing of the models, so they report every feature with missing values as
 * filled in. This takes that back where it is untrue. */
#ifndef RX_RUN_IMPUTATION_H
#define RX_RUN_IMPUTATION_H

#include "config/experiment.h"

/* Whether a type learns from feature columns without filling in their missing values. */
static inline bool rx_keeps_missing_values(const rx_model_type *type) {
    return rx_model_can(type, RX_TAKES_FEATURES) && !rx_model_can(type, RX_TAKES_DESIGN);
}

/* Drops `missing_imputed` for each column whose readers all take missing values as they are. */
void rx_drop_unimputed_findings(rx_arena *scratch, const rx_experiment *experiment,
                                rx_findings *findings);

#endif
