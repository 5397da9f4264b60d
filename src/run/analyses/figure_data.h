/* The numbers behind the figures that show one model. Margins are those of the held-out rows; all
 * else shows the final fit on a sample of its rows. */
#ifndef RX_RUN_ANALYSES_FIGURE_DATA_H
#define RX_RUN_ANALYSES_FIGURE_DATA_H

#include "run/results.h"

/* Some rows, as dots. */
typedef struct {
    size_t count;
    bool sampled; /* there are more */
    double *x, *y;
    rx_label *labels; /* NULL in a regression */
} rx_dots;

/* The answers along a model's one numeric feature. A dot's y is the target, or 1 and 0 for the
 * positive class and the other. */
typedef struct {
    const char *feature;
    const double *x; /* scores.rows of them, rising */
    rx_scores scores;
    rx_dots dots;
    rx_band observed; /* two classes: the positive share among all rows in each stretch of x */
} rx_fit_picture;

typedef struct {
    double x[2], y[2];
} rx_segment;

typedef struct {
    rx_segment *items;
    size_t count;
} rx_segments;

/* The answers over the plane of a model's two numeric features. */
typedef struct {
    const char *features[2];
    rx_segment frame; /* from corner to corner, as are the regions */
    rx_segments regions;
    rx_label *region_labels;
    rx_segments boundary;
    rx_segments margins; /* an SVM's, where its score is 1 or -1 */
    rx_dots dots;
    bool *supports; /* an SVM's: whether a dot is a support vector */
} rx_boundary_picture;

enum { RX_MARGIN_BINS = 48 };

/* A row's margin is its raw score less `centre`, negated for the negative class. The end bins take
 * in all that lies beyond them. */
typedef struct {
    double centre, low, high;
    double shares[2][RX_MARGIN_BINS]; /* of the negative rows, and of the positive ones */
} rx_margin_picture;

typedef struct {
    rx_dots dots;      /* residual over fitted value */
    rx_band trend;     /* the mean residual of rows with similar fitted values */
    rx_band quantiles; /* standardised residual over normal quantile */
    rx_band normal;    /* where normal residuals would lie, with a pointwise band */
} rx_residual_picture;

/* Each is NULL where it does not apply. */
typedef struct rx_pictures {
    const rx_fit_picture *fit;
    const rx_boundary_picture *boundary;
    const rx_margin_picture *margins;
    const rx_residual_picture *residuals;
} rx_pictures;

/* Reads the model's spec, predictor and held-out scores. */
rx_status rx_pictures_make(rx_arena *arena, const rx_results *results, const rx_model_result *model,
                           const rx_pictures **pictures, rx_error *error);

#endif
