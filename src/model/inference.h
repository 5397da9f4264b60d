/* What the final fit says about its terms, in the data's own units. NaN is an empty cell. */
#ifndef RX_MODEL_INFERENCE_H
#define RX_MODEL_INFERENCE_H

#include "model/linear_fit.h"

typedef struct {
    const char *class_name; /* "" with two classes and in a regression */
    const char *term;
    double estimate, std_error, statistic, p_value, low, high;
    double odds_ratio, odds_low, odds_high;
    double term_scale; /* the term's SD where it was scaled, else 1; NaN for an intercept */
} rx_coefficient;

typedef struct {
    const char *column;
    double df, statistic, p_value;
} rx_term_test;

typedef struct {
    const char *test;
    double statistic, p_value;
} rx_diagnostic;

typedef struct rx_inference {
    rx_coefficient *coefficients;
    size_t coefficient_count;
    rx_term_test *term_tests;
    size_t term_test_count;
    rx_diagnostic *diagnostics;
    size_t diagnostic_count;
    const char *note; /* a sentence for the page on why cells are empty; NULL if none is */
} rx_inference;

#endif
