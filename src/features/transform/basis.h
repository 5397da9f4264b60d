/* Inside a plan and a transform. Every term but the intercept is a product of factors, and each
 * factor is a function of one input column. */
#ifndef RX_FEATURES_TRANSFORM_BASIS_H
#define RX_FEATURES_TRANSFORM_BASIS_H

#include "features/transform.h"
#include "features/transform/words.h"

enum { RX_MOST_FACTORS = 16, RX_MOST_POWER = 100 };

typedef enum { RX_FACTOR_PLAIN, RX_FACTOR_LOG, RX_FACTOR_SPLINE } rx_factor_shape;

typedef struct {
    size_t input;
    rx_factor_shape shape;
    size_t power; /* of a spline: which basis function, from 1 */
} rx_factor;

/* A product of numbers is one term. With levels among its factors it has a term for each of their
 * combinations, the last factor varying fastest. Text and sparse input stand alone. */
typedef struct {
    const rx_factor *factors;
    size_t factor_count;
    /* Set by rx_lay_out(). */
    rx_column_kind kind;
    size_t first_term, width, source;
} rx_product;

typedef struct {
    const char *name;
    rx_column_kind kind;
    rx_place log_place; /* where the user asked for its logarithm */

    /* Numbers. The knots rise and include both ends. */
    double mean, *knots;
    size_t knot_count;

    /* Levels, words, or the features of sparse input (whose names may be NULL). */
    const char *const *names;
    size_t count;
    size_t reference; /* the level without a term, or RX_NONE */
    size_t gap_level;
    double *idf;

    /* The column that it was learned from, and the place in `names` of each of that column's levels
     * or words (RX_NONE: absent). A loaded input has a dictionary of `names` instead. */
    const rx_column *column;
    const rx_bags *bags;
    size_t *places;
    const rx_dictionary *dictionary;
} rx_feature_input;

struct rx_feature_plan {
    const rx_dataset *dataset;
    bool scale;
    rx_feature_input *inputs; /* with nothing learned; `knot_count` is the number asked for */
    const rx_column **columns;
    size_t input_count;
    rx_product *products;
    size_t product_count;
};

struct rx_transform {
    const rx_dataset *dataset; /* that it was learned from; NULL if it was loaded */
    rx_feature_input *inputs;
    size_t input_count;
    rx_product *products;
    size_t product_count;

    /* Set by rx_lay_out(), with centres of 0 and scales of 1. A constant term's scale is infinite.
     */
    size_t width;
    double *centres, *scales;
    const char **sources;
    size_t source_count;
};

/* Whether a product is just a column. */
static inline bool rx_is_bare(const rx_product *product) {
    return product->factor_count == 1 && product->factors->shape == RX_FACTOR_PLAIN &&
           product->factors->power == 1;
}

/* The levels of an input that have a term. */
static inline size_t rx_level_terms(const rx_feature_input *input) {
    return input->count - (input->reference != RX_NONE);
}

rx_status rx_lay_out(rx_arena *arena, rx_transform *transform, rx_error *error);
/* `term` is not the intercept. */
const rx_product *rx_product_of(const rx_transform *transform, size_t term);

/* Sets the centres and scales, and the means of the columns that are read as they are. */
rx_status rx_learn_scales(rx_arena *scratch, const rx_feature_plan *plan, rx_rows rows,
                          const double *weights, rx_transform *transform, rx_error *error);

#endif
