/* Shares a row's linear predictors out among the columns, as exact Shapley values in which an
 * absent column takes its values from the training rows (Lundberg and Lee, 2017). Since every term
 * is a product of functions of single columns, that needs only some means of the training rows. */
#ifndef RX_FEATURES_CONTRIBUTIONS_H
#define RX_FEATURES_CONTRIBUTIONS_H

#include "features/transform.h"

typedef struct {
    const double *values;
    size_t count;
} rx_training_means;

/* The weighted means, in the rows that the transform was learned from, of its terms and then of the
 * parts of its products. There are none if a product has too many columns. */
rx_status rx_learn_term_means(rx_arena *arena, const rx_transform *transform, rx_rows rows,
                              rx_training_means *means, rx_error *error);

typedef struct rx_contributions rx_contributions;

/* Prepares for `rows`, in a time that grows with their cells and with the model's terms. `beta` is
 * as for rx_transform_apply(). */
rx_status rx_contributions_make(rx_arena *arena, const rx_transform *transform,
                                rx_training_means means, const double *beta, size_t outputs,
                                const rx_dataset *dataset, rx_rows rows, rx_contributions **made,
                                rx_error *error);

/* Each feature of sparse input counts as a column. */
size_t rx_contributing_columns(const rx_contributions *contributions);
const char *rx_contributing_name(rx_arena *arena, const rx_contributions *contributions,
                                 size_t column);
/* Each output's mean in the training rows. */
const double *rx_mean_margins(const rx_contributions *contributions);
/* One row's values at [column * outputs + output]. Several threads may call it at once. */
double *rx_row_contributions(rx_arena *arena, const rx_contributions *contributions,
                             size_t position);

/* The error for means that cannot be those of the model. */
rx_status rx_means_do_not_fit(rx_error *error);

#endif
