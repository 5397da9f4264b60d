/* The columns that `init` keeps from the models, or reads as text. */
#ifndef RX_CLI_COLUMN_ROLES_H
#define RX_CLI_COLUMN_ROLES_H

#include "data/dataset.h"

/* For each column, the key of `data` to list it under: "id", "text", "ignore", or "" for none.
 * A column that `given` names keeps its role. */
const char *const *rx_propose_roles(rx_arena *arena, const rx_dataset *dataset,
                                    const rx_data_options *given, bool has_classes);

#endif
