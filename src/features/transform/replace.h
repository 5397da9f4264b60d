/* The linear predictors of some rows when one column's cells are replaced. Only the terms that hold
 * that column are computed again. */
#ifndef RX_FEATURES_TRANSFORM_REPLACE_H
#define RX_FEATURES_TRANSFORM_REPLACE_H

#include "features/transform.h"

typedef struct rx_replacer rx_replacer;

/* The arguments are those of rx_transform_apply(). */
rx_status rx_replacer_make(rx_arena *arena, const rx_transform *transform,
                           const rx_dataset *dataset, rx_rows rows, const double *beta,
                           size_t outputs, rx_replacer **replacer, rx_error *error);

/* The margins with `cells` in place of the dataset's `column`, whose kind and levels they have. A
 * row whose cell stays the same keeps its margins to the bit. They last until the next call. */
const double *rx_replaced_margins(rx_replacer *replacer, const rx_column *column,
                                  const rx_column *cells);

#endif
