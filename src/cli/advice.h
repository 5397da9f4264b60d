/* What `init` sees in a dataset that bears on the choice of models. */
#ifndef RX_CLI_ADVICE_H
#define RX_CLI_ADVICE_H

#include "data/dataset.h"

typedef struct {
    size_t smallest, largest; /* rows of a class; in a regression, all rows */
    size_t positives;         /* with two classes */
    bool imbalanced;
    const char *needs_penalty; /* why a fit without one would go astray; NULL if it would not */
} rx_advice;

/* For a dataset that was read as a regression: whether its target's numbers are codes of classes.
 */
bool rx_target_looks_like_classes(const rx_dataset *dataset);

rx_advice rx_advise(rx_arena *arena, const rx_dataset *dataset);

#endif
