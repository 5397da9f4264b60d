/* What a plan or a transform makes of one column. `input` is the column's position among those of
 * rx_feature_plan_columns(). */
#ifndef RX_FEATURES_TRANSFORM_BY_COLUMN_H
#define RX_FEATURES_TRANSFORM_BY_COLUMN_H

#include "features/transform.h"

typedef struct {
    bool is_curved;     /* it enters as a spline, a power or a logarithm */
    bool is_crossed;    /* it is in a product with another column */
    bool has_indicator; /* of its missing values */
    double mean;        /* which fills in a missing number */
} rx_column_use;

rx_column_use rx_use_of_column(const rx_transform *transform, size_t input);

/* The plan of that column alone, with the same curve. */
const rx_feature_plan *rx_plan_of_column(rx_arena *arena, const rx_feature_plan *plan,
                                         size_t input);

/* The levels that a learned transform tells apart, which may include one of missing values. */
typedef struct {
    const char *const *names;
    size_t count, reference;
    const size_t *of_code; /* the level of each of the column's codes, or RX_NONE */
    size_t of_missing;
} rx_learned_levels;

rx_learned_levels rx_learned_levels_of(const rx_transform *transform, size_t input);

/* Whether a term is one of several that together make one column's curve, and so has a coefficient
 * that means nothing alone. */
bool rx_is_basis_term(const rx_transform *transform, size_t term);

#endif
