/* What the final fit says about its terms, in the data's own units. NaN is an empty cell. */
#ifndef RX_MODEL_INFERENCE_H
#define RX_MODEL_INFERENCE_H

#include "model/inference/covariance.h"
#include "model/linear_fit.h"

#include <math.h>

typedef struct {
    const char *class_name; /* "" with two classes and in a regression */
    const char *term;
    double estimate, std_error, statistic, p_value, low, high;
    double odds_ratio, odds_low, odds_high;
    double term_scale; /* the term's SD where it was scaled, else 1; NaN for an intercept */
} rx_coefficient;

/* The size of the effect that is shown for a term, per SD so that units do not decide. NaN for an
 * intercept and for a dropped term. */
static inline double rx_coefficient_strength(const rx_coefficient *row) {
    double log_odds = log(row->odds_ratio);
    return fabs((isfinite(log_odds) ? log_odds : row->estimate) * row->term_scale);
}

typedef struct {
    const char *column;
    double df, statistic, p_value;
    /* Which terms are tested; these two are not stored for --resume. */
    size_t source;
    bool non_linear;
} rx_term_test;

typedef struct {
    const char *test;
    double statistic, p_value;
} rx_diagnostic;

/* The most entries that one model's covariances may have together: 2,000 coefficients. */
enum { RX_MAX_KEPT_COVARIANCE = 2000 * 2000 };

typedef struct rx_inference {
    rx_coefficient *coefficients;
    size_t coefficient_count;
    rx_term_test *term_tests;
    size_t term_test_count;
    rx_diagnostic *diagnostics;
    size_t diagnostic_count;
    const char *note;   /* a sentence for the page on why cells are empty; NULL if none is */
    const char *method; /* sentences for the page that name a sandwich covariance; else NULL */
    const char *knots;  /* sentences for the page that state the knots of splines; else NULL */

    /* For rx_contrast_errors(). There is one for each class of `ovr` on over two classes, and
     * otherwise one in all; with two classes it is that of the positive class's log-odds. There are
     * none where inference does not hold, or past RX_MAX_KEPT_COVARIANCE. They are not stored for
     * --resume, so only the final fit's own task may read them. */
    rx_covariance *covariances;
    size_t covariance_count;
} rx_inference;

#endif
