/* Model types, and what goes into and comes out of a fit. */
#ifndef RX_MODEL_MODEL_H
#define RX_MODEL_MODEL_H

#include "model/linear_fit.h"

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
    rx_status (*fit)(rx_arena *arena, const rx_linear_problem *problem, const rx_penalty *penalties,
                     size_t count, rx_linear_fit *fits, rx_error *error);
    /* Turns margins (fit->outputs runs of scores->rows, which it may keep but not change) into all
     * of `scores` but `predicted`. A row's bits depend on its own margins alone. */
    void (*score)(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                  const double *margins, rx_scores *scores);
    /* Whether a loaded fit has the outputs and parameters that `score` relies on. */
    bool (*well_formed)(const rx_linear_fit *fit, const rx_outcome *outcome);
    /* Coefficients, tests and diagnostics of the final fit, and findings about its residuals.
     * NULL for a type that has none. */
    rx_status (*infer)(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit,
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
    rx_linear_type, rx_logistic_curve_type, rx_scores_type, rx_baseline_type;

#endif
