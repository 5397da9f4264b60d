/* What `init` sees in a dataset that bears on the choice of models. */
#ifndef RX_CLI_ADVICE_H
#define RX_CLI_ADVICE_H

#include "data/dataset.h"

/* How well one column tells the classes apart, from the least to the most. */
typedef enum {
    RX_CLASSES_OVERLAP,
    RX_VALUES_LACK_A_CLASS, /* a level lacks some class, or the classes' ranges only touch */
    RX_CLASSES_SEPARATE     /* every value belongs to one class */
} rx_separation;

typedef struct {
    size_t smallest, largest; /* rows of a class; in a regression, all rows */
    size_t positives;         /* with two classes */

    const char **tree_columns; /* the features that are numbers or levels */
    size_t tree_column_count;
    const char **counted_columns; /* those that are levels or text */
    size_t counted_column_count;
    size_t number_count, terms; /* terms of a plain linear model, not counting words */
    bool has_text, has_sparse;

    rx_separation separation;
    const char *separating_column; /* the first that does so that well */
} rx_advice;

/* For a dataset that was read as a regression: whether its target's numbers are codes of classes.
 */
bool rx_target_looks_like_classes(const rx_dataset *dataset);

rx_advice rx_advise(rx_arena *arena, const rx_dataset *dataset);

#endif
