/* What goes into, and comes out of, the fit of a model that is linear in its terms. */
#ifndef RX_MODEL_LINEAR_FIT_H
#define RX_MODEL_LINEAR_FIT_H

#include "features/resample.h"
#include "minimize/minimizers.h"
#include "model/scores.h"

typedef struct {
    double l2, l1;
} rx_penalty;

typedef struct {
    const rx_minimizer *minimizer; /* NULL: auto */
    double tolerance;              /* 0: the default rule */
    size_t max_iterations;         /* 0: the solver's default */
    bool firth;
} rx_fit_options;

typedef enum { RX_TERM_FITTED, RX_TERM_DROPPED, RX_TERM_DIVERGING } rx_term_state;

/* The losses are means per row; test_loss is NaN without held-out rows. */
typedef struct {
    size_t iteration;
    double train_loss, test_loss, objective, gradient_norm;
} rx_loss_point;

typedef struct {
    /* The linear predictors on the design's scale, `width` coefficients each. With two classes
     * they speak for the positive one. A dropped term's coefficient is 0. */
    size_t outputs, width;
    double *beta;
    /* What else the type needs to score a row. Saved with `beta`; nothing below is. */
    double *parameters;
    size_t parameter_count;

    rx_term_state *states; /* as many as `beta`; NULL: all fitted */
    rx_penalty penalty;
    const char *solver; /* the minimizer's or solver's name */
    size_t iterations;
    bool converged, separated;
    double objective;
    rx_loss_point *curve;
    size_t curve_length;
    void *warm_start; /* the solver's own, for a later fit that starts from this one */
} rx_linear_fit;

typedef struct {
    const char *model; /* its name, for findings */
    rx_place place;    /* for errors */
    const rx_outcome *outcome;
    const rx_transform *transform;
    const rx_dataset *dataset; /* with `rows`, what the design was made from */
    rx_rows rows;
    /* After resampling; the weights include the class weights. A class may be absent. */
    rx_sample sample;
    bool reweighted;   /* by class weights or resampling, so that no inference holds */
    rx_truth observed; /* the rows before class weights and resampling, if `reweighted` */
    bool whole_weights, sampling_weights;
    rx_fit_options options;

    /* Start from all parameters zero and fill `curve`, with test_loss from `held_out` if given. */
    bool trace;
    const rx_sample *held_out;
    /* The fits only feed tuning, calibration or a threshold: their held-out losses need five
     * right digits, and their coefficients none. */
    bool inner;
    /* NULL, or one fit for each penalty, of the same width, on other rows of the same training
     * set. It may change a fit's cost, never its answer. */
    const rx_linear_fit *neighbours;
    /* NULL, or `width` flags of terms to hold at zero. */
    const bool *excluded;
} rx_linear_problem;

#endif
