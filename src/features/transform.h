/* A transform turns a dataset's columns into a model's terms. It holds what was learned from
 * training rows: means, scales, levels, knots and vocabulary. It refers to columns and levels by
 * name, so it applies to any dataset that has them. */
#ifndef RX_FEATURES_TRANSFORM_H
#define RX_FEATURES_TRANSFORM_H

#include "base/yaml/yaml.h"
#include "data/stream.h"

typedef struct {
    rx_names columns; /* none: the dataset's features */
    rx_names order;   /* of the dataset's features; those not named follow in the file's order */
    bool scale, interactions;
    bool indicators; /* a numeric column with enough missing values gets a term that flags them */
    rx_number_map degree, knots, rcs;
    rx_names terms;
} rx_feature_options;

/* The columns that `terms` such as "a*b" and "log(c)" may name, for the reader to keep. These are
 * candidates, "a*b" itself among them: most match no column. */
rx_status rx_term_columns(rx_arena *arena, rx_names terms, rx_names *columns, rx_error *error);

/* A plan is the options after they were checked against a dataset's columns. It learns nothing from
 * the cells, but splits text into words once for all folds. */
typedef struct rx_feature_plan rx_feature_plan;

rx_status rx_feature_plan_make(rx_arena *arena, const rx_dataset *dataset,
                               const rx_feature_options *options, rx_feature_plan **plan,
                               rx_error *error);
/* The same plan for a copy of its dataset that differs in its weights alone. */
const rx_feature_plan *rx_feature_plan_reweighted(rx_arena *arena, const rx_feature_plan *plan,
                                                  const rx_dataset *dataset);
/* The distinct columns that it reads. */
const rx_column *const *rx_feature_plan_columns(const rx_feature_plan *plan, size_t *count);

typedef struct rx_transform rx_transform;

/* With `all_levels` (under a penalty) no column loses its reference level. */
rx_status rx_transform_learn(rx_arena *arena, const rx_feature_plan *plan, rx_rows rows,
                             bool all_levels, rx_transform **transform, rx_error *error);

/* The number of terms. Term 0 is the intercept, the constant 1. */
size_t rx_transform_width(const rx_transform *transform);

/* The design holds (value - centre) / scale. Dense numeric terms are centred even when they are
 * not scaled, which the free intercept absorbs. A term that is constant in the training rows is
 * all zero, but for words and for unscaled sparse input. */
typedef struct {
    double centre, scale;
    /* The SD over the typical difference between two rows, which is about 1 for a normal variable.
     * It is 0 where it was not measured: for sparse or bounded terms, and in a loaded transform. */
    double stretch;
    size_t source; /* the terms of one column, or of one product, share a source */
} rx_term;

/* A term that is stretched beyond this has extreme values, and is centred on a typical value. */
#define RX_EXTREME_STRETCH 100.0

rx_term rx_transform_term(const rx_transform *transform, size_t term);
/* "(intercept)", "age", "rank=2", "x^2", "a*b", "message:free" */
const char *rx_transform_term_name(rx_arena *arena, const rx_transform *transform, size_t term);
/* Flags the terms of wide libsvm input whose index occurs in no row, or returns NULL if there is no
 * such input. The transform must have been learned, not loaded. */
const bool *rx_transform_unused_terms(rx_arena *arena, const rx_transform *transform);
/* A source is a column, or a product of columns, that terms come from. Source 0 is the
 * intercept. */
size_t rx_transform_source_count(const rx_transform *transform);
const char *rx_transform_source_name(const rx_transform *transform, size_t source);
/* Whether a term is of a source, or of a product that holds the source: `a*b*c` holds `a` and
 * `a*b`. Neither may be the intercept. */
bool rx_term_involves(const rx_transform *transform, size_t term, size_t source);

/* Whether a source is a column that `degree`, `knots` or `rcs` curves, and has its straight line as
 * a term of its own beside others. */
bool rx_source_has_line_and_curve(const rx_transform *transform, size_t source);
/* Whether a term, which is not the intercept, has a factor that is not linear in such a column. */
bool rx_term_curves(const rx_transform *transform, size_t term, size_t source);
/* B-splines hold the straight line only as a sum. This returns a transform that spans the same
 * functions with that line as a term, or NULL if there are no B-splines. */
rx_transform *rx_transform_with_lines(rx_arena *arena, const rx_transform *transform);
/* Sentences that state the knots of a learned transform's splines; NULL if none was asked for. */
const char *rx_describe_knots(rx_arena *arena, const rx_transform *transform);

rx_wanted_columns rx_transform_columns(rx_arena *arena, const rx_transform *transform);

/* margins[output * rows.count + i] = row i's terms times beta[output * width ...]. A row's bits
 * depend on its own cells alone: not on its neighbours, the columns' storage or the kernel.
 * Levels that training never saw add `unseen_level` to `findings`, without a model. */
rx_status rx_transform_apply(const rx_transform *transform, const rx_dataset *dataset, rx_rows rows,
                             const double *beta, size_t outputs, double *margins,
                             rx_findings *findings, rx_arena *scratch, rx_error *error);

/* The first format of saved models that can hold the transform. */
unsigned rx_transform_saved_format(const rx_transform *transform);
/* The value of a saved model's key `features`: block style, indented by two spaces. */
void rx_transform_save(const rx_transform *transform, rx_text *out);
rx_status rx_transform_load(rx_arena *arena, const rx_yaml *node, rx_transform **transform,
                            rx_error *error);

#endif
