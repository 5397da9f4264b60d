/* Finds the models whose terms contain the comparator's, and tests what their other terms add by
 * the ratio of the final fits' likelihoods. */
#include "run/nested_models.h"

#include "metrics/compare/paired.h"
#include "model/glm/fit_helpers.h"
#include "model/types/linear_model.h"
#include "numeric/cholesky.h"
#include "run/split/folds.h"

#include <gsl/gsl_cdf.h>
#include <string.h>

/* ---- Whether one model holds the other ---- */

static rx_status design_of(rx_arena *arena, const rx_results *results, size_t model,
                           rx_design **design, rx_error *error) {
    const rx_linear_model *fitted = results->models[model].predictor->state;
    return rx_design_make(arena, fitted->transform, results->dataset, rx_own_rows(results->dataset),
                          design, error);
}

/* A sum of all terms, each at about unit size. The multipliers are irregular, so that the parts
 * which another design lacks do not cancel. */
static double *mix_of_terms(rx_arena *arena, const rx_design *design, const rx_truth *truth) {
    size_t width = rx_design_width(design);
    double *sums = RX_NEW(arena, double, width), *beta = RX_NEW(arena, double, width);
    rx_design_moments(design, truth->weights, sums, beta);
    for (size_t j = 0; j < width; j++)
        beta[j] = beta[j] > 0 ? (2 + sin((double)(j * j + 1))) / sqrt(beta[j]) : 0;
    double *mix = RX_NEW(arena, double, truth->rows);
    rx_design_multiply(design, beta, 1, mix);
    return mix;
}

/* Whether least squares on `larger` reproduces the terms of `smaller`. Names would not tell: a
 * spline holds the line under other names, and splines with other knots share their names. */
static bool spans(rx_arena *arena, const rx_design *larger, const rx_design *smaller,
                  const rx_truth *truth) {
    enum { REFINEMENTS = 3 }; /* each wins back digits that the Gram matrix loses */
    const double rounding = 1e-14;
    size_t width = rx_design_width(larger);
    double *gram = RX_NEW(arena, double, width *width), *step = RX_NEW(arena, double, width);
    rx_design_gram(larger, truth->weights, gram);
    rx_cholesky factor = rx_cholesky_of_gram(arena, gram, width, NULL, rounding);
    double *residuals = mix_of_terms(arena, smaller, truth);
    double *work = RX_NEW(arena, double, truth->rows);
    for (size_t pass = 0; pass < REFINEMENTS; pass++) {
        for (size_t i = 0; i < truth->rows; i++)
            work[i] = rx_row_weight(truth, i) * residuals[i];
        rx_design_transpose_multiply(larger, work, 1, step);
        rx_cholesky_solve(&factor, step);
        rx_design_multiply(larger, step, 1, work);
        double squares = 0;
        for (size_t i = 0; i < truth->rows; i++) {
            residuals[i] -= work[i];
            squares += rx_row_weight(truth, i) * residuals[i] * residuals[i];
        }
        if (squares <= rounding * (double)rx_design_width(smaller))
            return true;
    }
    return false;
}

/* ---- The test ---- */

static double diagnostic_of(const rx_model_result *model, const char *name) {
    for (size_t i = 0; i < model->inference.diagnostic_count; i++)
        if (strcmp(model->inference.diagnostics[i].test, name) == 0)
            return model->inference.diagnostics[i].statistic;
    return NAN;
}

typedef struct {
    double parameters;  /* without the dropped terms */
    double unmeasured;  /* of those, the ones without a standard error, as under separation */
    double deviance;    /* of classes; NaN unless the fit maximised a plain likelihood */
    double residual_sd; /* of a regression; likewise */
} fit_summary;

static fit_summary summary_of(const rx_results *results, size_t index) {
    const rx_model_result *model = &results->models[index];
    fit_summary fit = {0, 0, NAN, NAN};
    if (!model->spec->type->linear || rx_model_can(model->spec->type, RX_FITS_CURVE))
        return fit;
    for (size_t j = 0; j < model->inference.coefficient_count; j++) {
        const rx_coefficient *row = &model->inference.coefficients[j];
        fit.parameters += !isnan(row->estimate);
        fit.unmeasured += !isnan(row->estimate) && isnan(row->std_error);
    }
    /* The AIC is given under the very conditions that this test needs. */
    if (!isnan(diagnostic_of(model, "aic")))
        fit.deviance = diagnostic_of(model, "deviance");
    if (results->dataset->outcome.kind == RX_REGRESSION)
        fit.residual_sd = diagnostic_of(model, "residual_sd");
    return fit;
}

static bool has_likelihood(fit_summary fit) {
    return fit.unmeasured < fit.parameters && (!isnan(fit.deviance) || fit.residual_sd > 0);
}

/* With normal errors the ratio is a function of F, whose distribution gives the exact p-value. */
static void test_fits(fit_summary larger, fit_summary smaller, double rows,
                      rx_likelihood_ratio *ratio) {
    rx_comparison *test = &ratio->test;
    ratio->df = larger.parameters - smaller.parameters;
    if (isnan(larger.deviance)) {
        double left = rows - larger.parameters;
        double growth = fmax(1, pow(smaller.residual_sd / larger.residual_sd, 2) *
                                    (rows - smaller.parameters) / left);
        test->statistic = rows * log(growth);
        test->p_value = gsl_cdf_fdist_Q((growth - 1) * left / ratio->df, ratio->df, left);
    } else {
        test->statistic = fmax(0, smaller.deviance - larger.deviance);
        test->p_value = gsl_cdf_chisq_Q(test->statistic, ratio->df);
    }
    test->difference = 0 - test->statistic;
}

static const char *why_no_likelihoods(const rx_dataset *dataset, fit_summary larger,
                                      fit_summary smaller) {
    if (dataset->group_count || dataset->sampling_weights)
        return "the test does not hold for groups or sampling weights; read the Wald tests in "
               "terms.csv";
    if (!has_likelihood(larger) || !has_likelihood(smaller))
        return "the test needs two converged logistic, softmax or linear fits, without a penalty, "
               "Firth's included, and without class weights, resampling or fractional weights";
    return NULL;
}

static rx_status test_model(rx_arena *scratch, const rx_results *results,
                            rx_likelihood_ratio *ratio, rx_error *error) {
    size_t model = ratio->test.a, comparator = ratio->test.b;
    fit_summary larger = summary_of(results, model), smaller = summary_of(results, comparator);
    ratio->why_not = why_no_likelihoods(results->dataset, larger, smaller);
    if (ratio->why_not)
        return RX_OK;
    rx_truth truth = rx_dataset_truth(scratch, results->dataset, rx_own_rows(results->dataset));
    rx_design *outer, *inner;
    RX_TRY(design_of(scratch, results, model, &outer, error));
    RX_TRY(design_of(scratch, results, comparator, &inner, error));
    if (!spans(scratch, outer, inner, &truth))
        ratio->why_not = "it lacks some of the comparator's terms";
    else if (larger.parameters <= smaller.parameters)
        ratio->why_not = "it has no term beyond the comparator's";
    else if (larger.unmeasured > smaller.unmeasured)
        ratio->why_not = "its further terms separate the classes";
    else
        test_fits(larger, smaller, rx_total_weight(&truth), ratio);
    return RX_OK;
}

rx_status rx_test_nested_models(rx_arena *arena, rx_results *results, rx_error *error) {
    size_t comparator = rx_comparator_of(results), count = 0;
    if (comparator == RX_NONE)
        return RX_OK;
    rx_likelihood_ratio *ratios = RX_NEW(arena, rx_likelihood_ratio, results->model_count);
    rx_comparison *tests = RX_NEW(arena, rx_comparison, results->model_count);
    for (size_t model = 0; model < rx_baseline_of(results); model++) {
        if (model == comparator)
            continue;
        ratios[count].test = (rx_comparison){
            model, comparator, NULL, "likelihood_ratio", NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
        rx_arena *scratch = rx_arena_new(arena);
        RX_TRY(test_model(scratch, results, &ratios[count], error));
        rx_arena_free(scratch);
        tests[count] = ratios[count].test;
        count++;
    }
    rx_adjust_by_holm(arena, tests, count);
    for (size_t i = 0; i < count; i++)
        ratios[i].test.p_adjusted = ratios[i].test.p_verdict = tests[i].p_adjusted;
    results->likelihood_ratios = ratios;
    results->likelihood_ratio_count = count;
    return RX_OK;
}
