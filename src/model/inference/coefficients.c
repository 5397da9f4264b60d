/* Builds the table of coefficients in the data's units, with Wald tests and intervals, and decides
 * whether such inference is valid for a fit. */
#include "model/inference/coefficients.h"

#include "base/parallel.h"
#include "model/glm/fit_helpers.h"
#include "model/inference/sandwich.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

enum { MAX_TESTED_COLUMNS = 50, CONTRASTS_AT_ONCE = 512 };

rx_coefficient rx_bare_coefficient(const char *class_name, const char *term, double estimate) {
    return (rx_coefficient){class_name, term, estimate, NAN, NAN, NAN,
                            NAN,        NAN,  NAN,      NAN, NAN, NAN};
}

typedef struct {
    rx_arena *arena;
    const rx_transform *transform;
    rx_coefficient *rows;
} term_naming;

/* A piece's names share one block, since a wide model has too many to allocate one by one. */
static void name_terms(void *context, rx_piece piece) {
    const term_naming *job = context;
    rx_arena *scratch = rx_arena_new(job->arena);
    rx_text names = rx_text_new(job->arena);
    for (size_t j = piece.first; j < piece.end; j++) {
        const char *name = rx_transform_term_name(scratch, job->transform, j);
        rx_text_append(&names, name, strlen(name) + 1);
    }
    rx_arena_free(scratch);
    for (size_t j = piece.first; j < piece.end; names.chars += strlen(names.chars) + 1)
        job->rows[j++].term = names.chars;
}

rx_coefficient *rx_list_coefficients(rx_arena *arena, const rx_transform *transform,
                                     const double *beta, const rx_term_state *states,
                                     const char *class_name, rx_inference *inference) {
    size_t width = rx_transform_width(transform), first = inference->coefficient_count;
    inference->coefficient_count += width;
    inference->coefficients = rx_grow(arena, inference->coefficients, inference->coefficient_count,
                                      sizeof(rx_coefficient));
    rx_coefficient *rows = inference->coefficients + first;
    if (first == 0)
        rx_parallel_pieces(width, name_terms, &(term_naming){arena, transform, rows});
    for (size_t j = 0; j < width; j++) {
        rows[j] = rx_bare_coefficient(class_name, inference->coefficients[j].term, beta[j]);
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
    if (rx_is_penalised(fit))
        return "A penalty shrinks the estimates toward zero, so standard errors, p-values and "
               "intervals would mislead and are left empty.";
    if (problem->reweighted)
        return "Class weights or resampling changed the sample, so standard errors, p-values and "
               "intervals would not describe the data and are left empty.";
    if (problem->options.firth && rx_needs_sandwich(problem))
        return "Firth's profile likelihood cannot allow for groups or sampling weights, so "
               "standard errors, p-values and intervals are left empty. A model without 'firth' "
               "has them.";
    if (!problem->whole_weights && !problem->sampling_weights)
        return "Weights that are not whole numbers give no sample size, so standard errors, "
               "p-values and intervals are left empty. If they come from a survey, set "
               "'data.weight_kind: sampling'.";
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
                           const rx_covariance *covariance, size_t output) {
    size_t width = rx_transform_width(transform), order = covariance->information.order;
    size_t start = output * width;
    double *errors = RX_NEW(arena, double, width);
    for (size_t first = 0; first < width; first += CONTRASTS_AT_ONCE) {
        size_t count = rx_min(CONTRASTS_AT_ONCE, width - first);
        rx_arena *scratch = rx_arena_new(arena);
        double *contrasts = RX_NEW(scratch, double, count *order);
        for (size_t j = first; j < first + count; j++)
            contrasts[(j - first) * order + start + j] = 1 / rx_transform_term(transform, j).scale;
        if (first == 0)
            memcpy(contrasts + start, rx_intercept_contrast(scratch, transform),
                   width * sizeof *contrasts);
        memcpy(errors + first, rx_contrast_errors(scratch, covariance, contrasts, count),
               count * sizeof *errors);
        rx_arena_free(scratch);
    }
    for (size_t j = 1; j < width; j++)
        if (covariance->information.dropped[start + j])
            errors[j] = NAN;
    return errors;
}

void rx_keep_covariance(rx_arena *arena, const rx_linear_problem *problem,
                        const rx_covariance *covariance, size_t count, rx_inference *inference) {
    size_t order = covariance->information.order;
    if (covariance->meat)
        inference->method = rx_describe_sandwich(arena, problem, covariance);
    if (order * order <= RX_MAX_KEPT_COVARIANCE / count)
        *RX_PUSH(arena, inference->covariances, inference->covariance_count) =
            rx_covariance_copy(arena, covariance);
}

static void note_unmeasured(rx_arena *arena, const rx_linear_problem *problem,
                            rx_inference *inference) {
    const char *unit = problem->sample.truth.groups ? "group" : "row";
    const char *note = rx_format(
        arena,
        "Standard errors, p-values and intervals are left empty where there are too few %ss to "
        "measure them. That takes more %ss than coefficients, and more than one %s for each level.",
        unit, unit, unit);
    if (!inference->note)
        inference->note = note;
    else if (!strstr(inference->note, note))
        inference->note = rx_format(arena, "%s %s", inference->note, note);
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

void rx_wald_rows(rx_arena *arena, const rx_linear_problem *problem, rx_coefficient *rows,
                  const double *errors, const rx_term_state *states, size_t count, double df,
                  double confidence, rx_inference *inference) {
    bool unmeasured = false;
    for (size_t j = 0; j < count; j++)
        if (!states || states[j] == RX_TERM_FITTED) {
            rx_wald(&rows[j], errors[j], df, confidence);
            unmeasured |= isnan(rows[j].std_error) != 0;
        }
    if (unmeasured && rx_needs_sandwich(problem))
        note_unmeasured(arena, problem, inference);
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
    for (size_t source = 1; source <= columns; source++) {
        const char *name = rx_transform_source_name(transform, source);
        for (int part = 0; part <= rx_source_has_line_and_curve(transform, source); part++) {
            rx_term_test test = {part ? rx_format(arena, "%s (non-linear)", name) : name,
                                 0,
                                 NAN,
                                 NAN,
                                 source,
                                 part > 0};
            const bool *tested = rx_tested_terms(arena, transform, NULL, count, &test);
            for (size_t j = 0; j < count; j++)
                test.df += tested[j] && !dropped[j];
            rx_release(tested);
            if (!test.non_linear || test.df > 0)
                *RX_PUSH(arena, inference->term_tests, inference->term_test_count) = test;
        }
    }
}

bool *rx_tested_terms(rx_arena *arena, const rx_transform *transform, const bool *also,
                      size_t count, const rx_term_test *test) {
    bool *flags = RX_NEW(arena, bool, count);
    for (size_t j = 0; j < count; j++) {
        size_t term = j % rx_transform_width(transform);
        flags[j] = (also && also[j]) ||
                   (term > 0 && (test->non_linear ? rx_term_curves : rx_term_involves)(
                                    transform, term, test->source));
    }
    return flags;
}

void rx_wald_f_test(rx_arena *arena, const rx_covariance *covariance, const double *beta,
                    const bool *tested, rx_term_test *test) {
    test->statistic = rx_wald_statistic(arena, covariance, beta, tested) / test->df;
    test->p_value = rx_f_tail(test->statistic, test->df, covariance->df);
}

/* Past 200,000 degrees of freedom gsl_cdf_fdist_Q() subtracts the lower tail from 1, which turns
 * small values into 0, so this calls the incomplete beta function itself. With very many degrees of
 * freedom that may not converge, depending on the processor's rounding. Bartlett's corrected
 * likelihood ratio is then chi-squared to within the square of their inverse. */
double rx_f_tail(double statistic, double df, double residual_df) {
    if (isnan(statistic + df + residual_df))
        return NAN;
    if (statistic <= 0 || isinf(statistic))
        return statistic <= 0;
    if (isinf(residual_df))
        return gsl_cdf_chisq_Q(statistic * df, df);
    gsl_sf_result tail;
    int status = gsl_sf_beta_inc_e(residual_df / 2, df / 2,
                                   residual_df / (residual_df + df * statistic), &tail);
    if (status == GSL_SUCCESS || status == GSL_EUNDRFLW)
        return tail.val;
    return gsl_cdf_chisq_Q((residual_df + df / 2 - 1) * log1p(df * statistic / residual_df), df);
}
