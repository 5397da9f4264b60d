/* How a plan and a transform are represented; start here to read this folder. Every term but the
 * intercept is a product of factors, and each factor is a function of one input column.
 *
 * plan.c lists the products, learn.c and scaling.c estimate what they need from training rows,
 * layout.c numbers and names their terms, and bind.c and evaluate.c compute them for any
 * dataset. */
#ifndef RX_FEATURES_TRANSFORM_PRODUCTS_H
#define RX_FEATURES_TRANSFORM_PRODUCTS_H

#include "features/transform.h"
#include "features/transform/words.h"

enum { RX_MOST_FACTORS = 16, RX_MOST_POWER = 100 };

/* The rows of rx_bases. */
typedef enum {
    RX_BASIS_POWER,
    RX_BASIS_LOG,
    RX_BASIS_BSPLINE,
    RX_BASIS_CONTINUED_CUBIC, /* the B-spline of saved models of format 1; only ever loaded */
    RX_BASIS_RESTRICTED,      /* the terms that a restricted cubic spline adds to the column */
    RX_BASIS_MISSING, /* 1 where the cell is missing, else 0; the last of its column's terms */
    RX_BASIS_KINDS
} rx_basis_kind;

typedef struct {
    size_t input;
    rx_basis_kind basis;
    size_t index; /* the exponent, or the number of a function in a numbered basis; from 1 */
} rx_term_factor;

/* A product of numeric factors is one term. With categorical factors it has a term for each
 * combination of their levels, the last factor varying fastest. Text and sparse input are never
 * multiplied by another factor. */
typedef struct {
    const rx_term_factor *factors;
    size_t factor_count;
    /* Set by rx_lay_out(). */
    rx_column_kind kind;
    size_t first_term, width, source;
} rx_product;

/* A column that the terms use, with what was learned about it. */
typedef struct {
    const char *name;
    rx_column_kind kind;
    rx_place log_place; /* where the user asked for its logarithm */

    /* For a numeric column. The knots ascend and include both boundary knots. */
    double mean, *knots;
    size_t knot_count;
    bool curved, restricted; /* by `degree`, `knots` or `rcs`, and by `rcs`; not saved */
    bool seldom_missing;     /* too seldom for an indicator; not saved */

    /* Levels, words, or the features of sparse input (whose names may be NULL). */
    const char *const *names;
    size_t count;
    size_t reference;      /* the level without a term, or RX_NONE */
    size_t contrast_level; /* the reference level, even where it has a term; not saved */
    size_t imputed_level;  /* the level that a missing value counts as */
    double *idf;

    /* The column that it was learned from, and the position in `names` of each of that column's
     * levels or words, or RX_NONE. A loaded input has a dictionary of `names` instead. */
    const rx_column *column;
    const rx_bags *bags;
    size_t *positions;
    const rx_dictionary *dictionary;
} rx_feature_input;

/* A kind of basis function. Evaluating, naming, parsing, saving and loading all read this table, so
 * a new kind needs one row in basis.c, and an option in plan.c that asks for it. */
typedef struct {
    const char *saved_key; /* the key of the factor's index in a saved model */
    const char *function;  /* its name in a term, as in log(x); NULL for the column itself */
    /* Multiplies each of `values` by the factor's value in that row. Cells may be missing. */
    void (*multiply)(const rx_feature_input *input, size_t index, const rx_column *column,
                     rx_rows rows, double *values);
    /* The size of a numbered basis, as of a spline. If it is NULL, the index is an exponent, and
     * the function may be written in `terms`. */
    size_t (*count)(const rx_feature_input *input);
    bool needs_positive;
    bool primed;         /* its functions are named x', x'' and so on */
    bool needs_format_2; /* of saved models */
} rx_basis;

extern const rx_basis rx_bases[RX_BASIS_KINDS];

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

    /* Set by rx_lay_out(). Centres start at 0 and scales at 1. A constant term gets an infinite
     * scale, which makes it 0. */
    size_t width;
    double *centres, *scales, *stretches;
    const char **sources;
    size_t source_count;
};

/* Whether a product is just a column. */
static inline bool rx_is_plain_column(const rx_product *product) {
    return product->factor_count == 1 && product->factors->basis == RX_BASIS_POWER &&
           product->factors->index == 1;
}

static inline bool rx_is_missing_indicator(const rx_product *product) {
    return product->factors->basis == RX_BASIS_MISSING;
}

/* How many levels of a categorical input have a term. */
static inline size_t rx_level_terms(const rx_feature_input *input) {
    return input->count - (input->reference != RX_NONE);
}

/* Numbers the terms of the products, and refuses a design that is too wide. */
rx_status rx_lay_out(rx_arena *arena, rx_transform *transform, rx_error *error);
/* The product, and so the columns, of any term but the intercept. */
const rx_product *rx_product_of(const rx_transform *transform, size_t term);

/* Reads an input's levels or words from a key of a saved model, and makes their dictionary. */
rx_status rx_load_input_names(rx_arena *arena, const rx_yaml *map, const char *key,
                              rx_feature_input *input, rx_error *error);

/* Sets the centres and scales, and the means of the columns that are read as they are. */
rx_status rx_learn_scales(rx_arena *scratch, const rx_feature_plan *plan, rx_rows rows,
                          const double *weights, rx_transform *transform, rx_error *error);

#endif
