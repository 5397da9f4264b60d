/* Builds the table of coefficients in the data's units, with Wald tests and intervals, and decides
 * whether such inference is valid for a fit. */
#include "model/inference/coefficients.h"

#include "model/glm/fit_helpers.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

enum { MAX_TESTED_COLUMNS = 50 };

rx_coefficient rx_bare_coefficient(const char *class_name, const char *term, double estimate) {
    return (rx_coefficient){class_name, term, estimate, NAN, NAN, NAN,
                            NAN,        NAN,  NAN,      NAN, NAN, NAN};
}

rx_coefficient *rx_list_coefficients(rx_arena *arena, const rx_transform *transform,
                                     const double *beta, const rx_term_state *states,
                                     const char *class_name, rx_inference *inference) {
    size_t width = rx_transform_width(transform), first = inference->coefficient_count;
    inference->coefficient_count += width;
    inference->coefficients = rx_grow(arena, inference->coefficients, inference->coefficient_count,
                                      sizeof(rx_coefficient));
    rx_coefficient *rows = inference->coefficients + first;
    for (size_t j = 0; j < width; j++) {
        const char *name = first > 0 ? inference->coefficients[j].term
                                     : rx_transform_term_name(arena, transform, j);
        rows[j] = rx_bare_coefficient(class_name, name, beta[j]);
        if (j > 0) {
            rx_term term = rx_transform_term(transform, j);
            rows[j].term_scale = term.scale;
            rows[j].estimate /= term.scale;
            rows[0].estimate -= rows[j].estimate * term.centre;
        }
        if (states && states[j] == RX_TERM_DROPPED)
            rows[j].estimate = NAN;
    }
    return rows;
}

bool rx_stopped_short(const rx_linear_problem *problem, const rx_linear_fit *fit) {
    size_t limit = problem->options.max_iterations;
    return fit->separated ? limit > 0 && fit->iterations >= limit : !fit->converged;
}

static const char *why_no_inference(const rx_linear_problem *problem, const rx_linear_fit *fit,
                                    size_t count) {
    if (fit->penalty.l1 > 0 || fit->penalty.l2 > 0)
        return "A penalty shrinks the estimates toward zero, so standard errors, p-values and "
               "intervals would mislead and are left empty.";
    if (problem->reweighted)
        return "Class weights or resampling changed the sample, so standard errors, p-values and "
               "intervals would not describe the data and are left empty.";
    if (!problem->whole_weights)
        return "Weights that are not whole numbers give no sample size, so standard errors, "
               "p-values and intervals are left empty.";
    if (rx_stopped_short(problem, fit))
        return "The fit stopped short of an optimum, so standard errors, p-values and intervals "
               "would not be the model's and are left empty.";
    if (count > RX_MAX_INFERRED)
        return "Standard errors, p-values and intervals are computed for at most 5,000 "
               "coefficients.";
    return NULL;
}

bool rx_inference_holds(const rx_linear_problem *problem, const rx_linear_fit *fit, size_t count,
                        rx_inference *inference) {
    inference->note = why_no_inference(problem, fit, count);
    if (inference->note)
        return false;
    size_t dropped = 0;
    for (size_t j = 0; fit->states && j < fit->outputs * fit->width; j++)
        dropped += fit->states[j] == RX_TERM_DROPPED;
    if (fit->separated)
        inference->note = "Terms that separate the classes have no finite estimate: the number "
                          "shown is where the fit stopped, and their other cells are empty.";
    else if (dropped > 0)
        inference->note = "A term with an empty row is constant or follows from earlier terms, so "
                          "it was dropped.";
    return true;
}

double *rx_standard_errors(rx_arena *arena, const rx_transform *transform,
                           const rx_cholesky *information) {
    size_t width = rx_transform_width(transform), order = information->order;
    double *errors = rx_cholesky_inverse_diagonal(arena, information);
    for (size_t j = 0; j < order; j++)
        errors[j] = information->dropped[j]
                        ? NAN
                        : sqrt(errors[j]) / rx_transform_term(transform, j % width).scale;
    const double *contrast = rx_intercept_contrast(arena, transform);
    double *whitened = RX_NEW(arena, double, order);
    for (size_t start = 0; start < order; start += width) {
        memset(whitened, 0, order * sizeof *whitened);
        memcpy(whitened + start, contrast, width * sizeof *whitened);
        rx_cholesky_whiten(information, whitened);
        errors[start] = cblas_dnrm2((int)order, whitened, 1);
    }
    return errors;
}

void rx_wald(rx_coefficient *row, double std_error, double df, double confidence) {
    if (isnan(row->estimate) || !isfinite(std_error))
        return;
    double tail = (1 - confidence) / 2;
    double quantile = isinf(df) ? gsl_cdf_ugaussian_Qinv(tail) : gsl_cdf_tdist_Qinv(tail, df);
    row->std_error = std_error;
    row->low = row->estimate - quantile * std_error;
    row->high = row->estimate + quantile * std_error;
    if (std_error == 0)
        return;
    row->statistic = row->estimate / std_error;
    row->p_value = isinf(df) ? 2 * gsl_cdf_ugaussian_Q(fabs(row->statistic))
                             : rx_f_tail(row->statistic * row->statistic, 1, df);
}

void rx_add_diagnostic(rx_arena *arena, rx_inference *inference, const char *test, double statistic,
                       double p_value) {
    *RX_PUSH(arena, inference->diagnostics, inference->diagnostic_count) =
        (rx_diagnostic){test, statistic, p_value};
}

void rx_list_term_tests(rx_arena *arena, const rx_transform *transform, const bool *dropped,
                        size_t count, rx_inference *inference) {
    size_t columns = rx_transform_source_count(transform) - 1;
    if (columns > MAX_TESTED_COLUMNS)
        return;
    rx_term_test *tests = RX_NEW(arena, rx_term_test, columns);
    for (size_t i = 0; i < columns; i++)
        tests[i] = (rx_term_test){rx_transform_source_name(transform, i + 1), 0, NAN, NAN};
    for (size_t j = 0; j < count; j++) {
        size_t source = rx_transform_term(transform, j % rx_transform_width(transform)).source;
        if (source > 0 && !dropped[j])
            tests[source - 1].df++;
    }
    inference->term_tests = tests;
    inference->term_test_count = columns;
}

bool *rx_without_source(rx_arena *arena, const rx_transform *transform, const bool *dropped,
                        size_t count, size_t source) {
    bool *absent = RX_NEW(arena, bool, count);
    for (size_t j = 0; j < count; j++)
        absent[j] =
            dropped[j] ||
            rx_transform_term(transform, j % rx_transform_width(transform)).source == source;
    return absent;
}

/* GSL's incomplete beta function gives up on very large degrees of freedom, where F is as good as
 * chi-squared over its own. */
double rx_f_tail(double statistic, double df, double residual_df) {
    if (!isfinite(statistic))
        return isnan(statistic) ? NAN : 0;
    double tail = gsl_cdf_fdist_Q(statistic, df, residual_df);
    return isnan(tail) ? gsl_cdf_chisq_Q(statistic * df, df) : tail;
}
