/* The numbers behind the figures that show one model, which rx_figure_data() finds by the name of
 * their analysis. Histograms are of the held-out rows. All else shows the final fit. */
#ifndef RX_RUN_ANALYSES_FIGURE_DATA_H
#define RX_RUN_ANALYSES_FIGURE_DATA_H

#include "run/results.h"

/* Rows of the data as the points of a scatter plot. */
typedef struct {
    size_t count;
    bool sampled; /* the data has more rows than these */
    double *x, *y;
    rx_label *labels; /* NULL in a regression */
} rx_dots;

/* `fitted_curve`: the scores along a model's one numeric feature. A dot's y is the target, or 1 and
 * 0 for the positive class and the other. */
typedef struct {
    const char *feature;
    const double *x; /* scores.rows of them, rising */
    rx_scores scores;
    rx_dots dots;
    rx_band observed; /* two classes: the positive share among all rows in each bin of x */
} rx_fitted_curve;

typedef struct {
    double x[2], y[2];
} rx_segment;

typedef struct {
    rx_segment *items;
    size_t count;
} rx_segments;

/* `boundary`: the predicted classes over the plane of a model's two numeric features. */
typedef struct {
    const char *features[2];
    rx_segment frame; /* a rectangle given by two opposite corners, as is each region */
    rx_segments regions;
    rx_label *region_labels;
    rx_segments boundary;
    rx_segments margins; /* an SVM's, where its score is 1 or -1 */
    rx_dots dots;
    bool *supports; /* an SVM's: whether a dot is a support vector */
} rx_decision_boundary;

enum { RX_SCORE_BINS = 64, RX_MARGIN_BINS = 48 };

typedef enum { RX_SCALE_EVEN, RX_SCALE_LOG_ODDS, RX_SCALE_LOG } rx_score_scale;

/* Bins of the probabilities, or else of the raw scores. Like those, the scale rises towards the
 * positive class. In both histograms the end bins take in all that lies beyond them. */
typedef struct {
    rx_score_scale scale;
    double low, width, threshold; /* on that scale; the threshold is the final fit's */
    size_t bins;
    /* Shares of the actual class, by whether rows are positive and whether they are flagged. */
    double shares[2][2][RX_SCORE_BINS];
} rx_score_histogram;

/* A row's margin is its log-odds or score less its fold's threshold, negated for a negative row. */
typedef struct {
    double reach;                     /* the bins run from -reach to reach */
    double shares[2][RX_MARGIN_BINS]; /* of the negative rows, and of the positive ones */
} rx_margin_histogram;

/* `score_histograms` */
typedef struct {
    rx_score_histogram scores;
    rx_margin_histogram margins;
    bool thresholds_differ; /* some fold's is not the final fit's */
} rx_score_histograms;

/* `residuals`: the diagnostic plots of a least-squares fit. */
typedef struct {
    rx_dots dots;      /* residual against fitted value */
    rx_band trend;     /* the mean residual of rows with similar fitted values */
    rx_band quantiles; /* standardised residual against normal quantile */
    rx_band normal;    /* where normal residuals would lie, with a pointwise band */
} rx_residual_plots;

/* The mean prediction along one column. */
typedef struct {
    const rx_column *column;
    size_t count;
    double *shares;        /* of the rows that have each value, or lie nearest to it */
    rx_band_point *points; /* `count` for each class in turn; x is a number, or a level's code */
} rx_effect_curve;

/* `effects`: the curves of a model's columns, the strongest first. */
typedef struct {
    rx_effect_curve *curves;
    size_t count;
    const rx_column **left_out; /* the columns that have no curve */
    size_t left_out_count;
    size_t rows, width; /* how many rows are averaged, and how many columns their scores have */
    bool are_probabilities;
    const char *quantity; /* "probability of churn = yes" */
} rx_effects;

#endif
