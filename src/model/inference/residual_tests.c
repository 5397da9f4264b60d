/* The Jarque-Bera, Durbin-Watson and Breusch-Pagan tests of least-squares residuals, and the
 * findings that they raise. */
#include "model/inference/residual_tests.h"

#include "model/glm/fit_helpers.h"
#include "model/inference/sandwich.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

static const double LEVEL = 0.01;

/* The residuals have mean 0 and variance 1. */
static rx_diagnostic jarque_bera(const rx_truth *truth, const double *residuals) {
    double total = rx_total_weight(truth), skewness = 0, excess = -3;
    for (size_t i = 0; i < truth->rows; i++) {
        double cube = rx_row_weight(truth, i) / total * residuals[i] * residuals[i] * residuals[i];
        skewness += cube;
        excess += cube * residuals[i];
    }
    double statistic = total / 6 * (skewness * skewness + excess * excess / 4);
    return (rx_diagnostic){.statistic = statistic, .p_value = gsl_cdf_chisq_Q(statistic, 2)};
}

/* Two-sided, by the normal distribution with the mean and variance that the statistic has under a
 * model with an intercept alone. A row of weight k stands for k equal neighbours, so weighted rows
 * get no p-value. */
static rx_diagnostic durbin_watson(const rx_truth *truth, const double *residuals) {
    double total = rx_total_weight(truth), jumps = 0;
    for (size_t i = 1; i < truth->rows; i++)
        jumps += (residuals[i] - residuals[i - 1]) * (residuals[i] - residuals[i - 1]);
    double statistic = jumps / total, deviation = sqrt(4 * (total - 2) / (total * total - 1));
    bool testable = total == (double)truth->rows && total > 2;
    return (rx_diagnostic){
        .statistic = statistic,
        .p_value = testable ? 2 * gsl_cdf_ugaussian_Q(fabs(statistic - 2) / deviation) : NAN};
}

/* Koenker's form: n times the R^2 of the squared residuals on the model's terms. */
static rx_diagnostic breusch_pagan(rx_arena *arena, const rx_sample *sample,
                                   const double *residuals, const rx_cholesky *factor) {
    const rx_truth *truth = &sample->truth;
    double *weighted = RX_NEW(arena, double, truth->rows), spread = 0, df = -1;
    for (size_t i = 0; i < truth->rows; i++) {
        double excess = residuals[i] * residuals[i] - 1;
        weighted[i] = rx_row_weight(truth, i) * excess;
        spread += weighted[i] * excess;
    }
    for (size_t j = 0; j < factor->order; j++)
        df += !factor->dropped[j];
    double total = rx_total_weight(truth);
    if (df < 1 || spread < 1e-20 * total)
        return (rx_diagnostic){.statistic = NAN, .p_value = NAN};
    double *explained = RX_NEW(arena, double, factor->order);
    rx_design_transpose_multiply(sample->design, weighted, 1, explained);
    rx_cholesky_whiten(factor, explained);
    double statistic = total * cblas_ddot((int)factor->order, explained, 1, explained, 1) / spread;
    return (rx_diagnostic){.statistic = statistic, .p_value = gsl_cdf_chisq_Q(statistic, df)};
}

static double *standardise(rx_arena *arena, const rx_truth *truth, const double *residuals) {
    double mean = rx_weighted_mean(truth, residuals), squares = 0;
    double *standard = RX_NEW(arena, double, truth->rows);
    for (size_t i = 0; i < truth->rows; i++) {
        standard[i] = residuals[i] - mean;
        squares += rx_row_weight(truth, i) * standard[i] * standard[i];
    }
    cblas_dscal((int)truth->rows, sqrt(rx_total_weight(truth) / squares), standard, 1);
    return standard;
}

static const struct {
    const char *test, *title;
    rx_finding_code code;
    const char *symptom, *advice;
} CHECKS[] = {
    {"jarque_bera", "Jarque-Bera", RX_FINDING_RESIDUALS_NOT_NORMAL, "are not normal",
     "look for outliers or skew in the qq figure, and consider a transformed target"},
    {"durbin_watson", "Durbin-Watson", RX_FINDING_RESIDUALS_CORRELATED,
     "of neighbouring rows are correlated",
     "if the rows are in time order, validate by time and distrust any standard errors, and if "
     "they are sorted by a feature, try degree or knots"},
    {"breusch_pagan", "Breusch-Pagan", RX_FINDING_RESIDUALS_UNEQUAL_VARIANCE,
     "vary more in some rows than in others",
     "distrust any standard errors, see the residuals figure, and consider a transformed target"},
};

void rx_test_residuals(rx_arena *arena, const rx_linear_problem *problem, const double *residuals,
                       const rx_cholesky *factor, rx_inference *inference, rx_findings *findings) {
    const rx_truth *truth = &problem->sample.truth;
    rx_diagnostic results[] = {{NULL, NAN, NAN}, {NULL, NAN, NAN}, {NULL, NAN, NAN}};
    if (residuals) {
        rx_arena *scratch = rx_arena_new(arena);
        const double *standard = standardise(scratch, truth, residuals);
        results[0] = jarque_bera(truth, standard);
        results[1] = durbin_watson(truth, standard);
        if (factor)
            results[2] = breusch_pagan(scratch, &problem->sample, standard, factor);
        rx_arena_free(scratch);
    }
    for (size_t i = 0; i < RX_COUNT(CHECKS); i++) {
        /* Each test takes the rows for independent. */
        if (rx_needs_sandwich(problem))
            results[i].p_value = NAN;
        rx_add_diagnostic(arena, inference, CHECKS[i].test, results[i].statistic,
                          results[i].p_value);
        if (!(results[i].p_value < LEVEL))
            continue;
        bool of_classes = problem->outcome->kind != RX_REGRESSION &&
                          CHECKS[i].code != RX_FINDING_RESIDUALS_CORRELATED;
        rx_findings_add(findings, CHECKS[i].code, problem->model, NULL,
                        "the residuals %s (%s %.3g, p %s %.2g); %s", CHECKS[i].symptom,
                        CHECKS[i].title, results[i].statistic,
                        results[i].p_value < 1e-4 ? "<" : "=", fmax(results[i].p_value, 1e-4),
                        of_classes ? "that is so with any line through a 0/1 target, so take "
                                     "p-values from a logistic model"
                                   : CHECKS[i].advice);
    }
}
