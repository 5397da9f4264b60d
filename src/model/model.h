/* Model types, and what goes into and comes out of a fit. */
#ifndef RX_MODEL_MODEL_H
#define RX_MODEL_MODEL_H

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
    void *memo; /* the solver's own, for a later fit that starts from this one */
} rx_fit;

typedef struct {
    const char *model; /* its name, for findings */
    rx_place place;    /* for errors */
    const rx_outcome *outcome;
    const rx_transform *transform;
    /* After resampling; the weights include the class weights. A class may be absent. */
    rx_sample sample;
    bool reweighted; /* by class weights or resampling, so that no inference holds */
    bool whole_weights;
    rx_fit_options options;

    /* Start from all parameters zero and fill `curve`, with test_loss from `held_out` if given. */
    bool trace;
    const rx_sample *held_out;
    /* The fits only feed tuning, calibration or a threshold: their held-out losses need five
     * right digits, and their coefficients none. */
    bool inner;
    /* NULL, or one fit for each penalty, of the same width, on other rows of the same training
     * set. It may change a fit's cost, never its answer. */
    const rx_fit *neighbours;
    /* NULL, or `width` flags of terms to hold at zero. */
    const bool *excluded;
} rx_problem;

typedef enum {
    RX_FOR_TWO_CLASSES = 1 << 0,
    RX_FOR_MANY_CLASSES = 1 << 1,
    RX_FOR_REGRESSION = 1 << 2,
    RX_GIVES_PROBABILITIES = 1 << 3,
    RX_TAKES_FEATURES = 1 << 4, /* learns from a design; else the problem has none */
    RX_TAKES_BASIS = 1 << 5,    /* degree, interactions, knots, terms */
    RX_TAKES_L2 = 1 << 6,
    RX_TAKES_L1 = 1 << 7,
    RX_TAKES_MINIMIZER = 1 << 8,
    RX_TAKES_FIRTH = 1 << 9,
    RX_TAKES_COLUMNS = 1 << 10, /* its margins are given in the data */
    RX_HAS_MARGIN = 1 << 11     /* rows within a raw score of 1 are support vectors */
} rx_ability;

struct rx_inference;

typedef struct {
    const char *name, *summary;
    unsigned abilities;
    double default_l2;
    double raw_threshold; /* where scores that are no probabilities are cut by default */

    /* One fit for each penalty; they come strongest first. A fit that stops short is RX_OK with
     * `converged` false. */
    rx_status (*fit)(rx_arena *arena, const rx_problem *problem, const rx_penalty *penalties,
                     size_t count, rx_fit *fits, rx_error *error);
    /* Turns margins (fit->outputs runs of scores->rows, which it may keep but not change) into all
     * of `scores` but `predicted`. A row's bits depend on its own margins alone. */
    void (*score)(rx_arena *arena, const rx_fit *fit, const rx_outcome *outcome,
                  const double *margins, rx_scores *scores);
    /* Whether a loaded fit has the outputs and parameters that `score` relies on. */
    bool (*well_formed)(const rx_fit *fit, const rx_outcome *outcome);
    /* Coefficients, tests and diagnostics of the final fit, and findings about its residuals.
     * NULL for a type that has none. */
    rx_status (*infer)(rx_arena *arena, const rx_problem *problem, const rx_fit *fit,
                       double confidence, struct rx_inference *inference, rx_findings *findings,
                       rx_error *error);
} rx_model_type;

static inline bool rx_model_can(const rx_model_type *type, rx_ability ability) {
    return (type->abilities & ability) != 0;
}

/* The types that an experiment can name; NULL past the last. */
const rx_model_type *rx_model_type_at(size_t index);
/* Knows the baseline too. NULL if there is none. */
const rx_model_type *rx_model_type_find(const char *name);

extern const rx_model_type rx_logistic_type, rx_softmax_type, rx_ovr_type, rx_svm_type,
    rx_linear_type, rx_logistic_curve_type, rx_given_type, rx_baseline_type;

#endif
