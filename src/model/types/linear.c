/* Least squares: a regression, or a linear probability model. */
#include "base/system/memory.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/solver_rules.h"
#include "model/inference/residual_tests.h"
#include "model/inference/sandwich.h"
#include "model/types/linear_model.h"

#include <math.h>
#include <string.h>

/* Up to this width a factorisation is cheap whatever the design. */
enum { NARROW = 500 };

/* The unexplained share below which a Gram matrix has lost too many digits, and QR takes over. */
static const double EXACT = 1e-3, EXACT_FOR_RIDGE = 1e-7;

static rx_loss squared_loss(const rx_linear_problem *problem) {
    return (rx_loss){RX_LOSS_SQUARED, 1, problem->outcome->positive};
}

/* The targets less their mean, which would only cost digits. */
static double *centred_targets(rx_arena *arena, const rx_linear_problem *problem, double *mean) {
    const rx_truth *truth = &problem->sample.truth;
    const double *targets = rx_numeric_targets(arena, problem->outcome, truth);
    double *centred = RX_NEW(arena, double, truth->rows);
    *mean = rx_weighted_mean(truth, targets);
    for (size_t i = 0; i < truth->rows; i++)
        centred[i] = targets[i] - *mean;
    return centred;
}

/* Sets the objective at the fit's coefficients, and extends the curve if one is wanted. */
static void evaluate_fit(rx_arena *arena, const rx_linear_problem *problem, rx_linear_fit *fit) {
    rx_loss loss = squared_loss(problem);
    double *gradient = problem->trace ? RX_NEW(arena, double, fit->width) : NULL, largest = 0;
    double sum = rx_summed_loss(arena, &loss, &problem->sample, fit->beta, gradient);
    fit->objective = sum;
    for (size_t j = 0; j < fit->width; j++) {
        double penalty_slope = j > 0 ? fit->penalty.l2 * fit->beta[j] : 0;
        fit->objective += penalty_slope * fit->beta[j] / 2;
        if (gradient && fit->states[j] == RX_TERM_FITTED)
            largest = fmax(largest, fabs(gradient[j] + penalty_slope));
    }
    if (problem->trace)
        rx_extend_curve(arena, problem, fit, sum,
                        rx_held_out_loss(arena, problem, &loss, fit->beta), largest);
}

static rx_status fit_directly(rx_arena *arena, const rx_linear_problem *problem,
                              const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                              rx_error *error) {
    const rx_sample *sample = &problem->sample;
    size_t width = rx_design_width(sample->design);
    RX_TRY(
        rx_require_memory(6.0 * (double)(width * width) * sizeof(double), "least squares", error));
    rx_arena *shared = rx_arena_new(arena);
    double mean = 0, *gram = RX_NEW(shared, double, width *width);
    const double *targets = centred_targets(shared, problem, &mean);
    rx_design_gram(sample->design, sample->truth.weights, gram);
    for (size_t k = 0; k < count; k++) {
        rx_linear_fit *fit = &fits[k];
        RX_TRY(rx_begin_fit(arena, problem, penalties[k], fit, error));
        if (problem->trace)
            evaluate_fit(arena, problem, fit);
        rx_arena *scratch = rx_arena_new(shared);
        rx_least_squares squares = {sample->design, sample->truth.weights, targets,
                                    rx_dropped_terms(scratch, fit), .l2 = fit->penalty.l2};
        rx_cholesky factor = rx_factor_least_squares(scratch, &squares, gram,
                                                     squares.l2 > 0 ? EXACT_FOR_RIDGE : EXACT);
        memcpy(fit->beta, factor.projection, width * sizeof *fit->beta);
        rx_cholesky_unwhiten(&factor, fit->beta);
        fit->beta[0] += mean;
        fit->solver = factor.least_share > 0 ? "cholesky" : "qr";
        fit->iterations = 1;
        fit->converged = true;
        rx_arena_free(scratch);
        evaluate_fit(arena, problem, fit);
    }
    rx_arena_free(shared);
    return RX_OK;
}

static rx_status fit_linear(rx_arena *arena, const rx_linear_problem *problem,
                            const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                            rx_error *error) {
    size_t width = rx_design_width(problem->sample.design);
    bool direct = !problem->options.minimizer;
    for (size_t k = 0; k < count; k++)
        direct =
            direct && penalties[k].l1 == 0 &&
            width <= (penalties[k].l2 > 0 ? rx_auto_rules.direct_ridge_width : RX_MAX_INFERRED);
    if (direct)
        return fit_directly(arena, problem, penalties, count, fits, error);
    rx_loss loss = squared_loss(problem);
    return rx_fit_loss(arena, problem, &loss, penalties, count, fits, error);
}

typedef struct {
    const double *targets, *residuals;
    double total_weight, total_squares, residual_squares;
    bool exact; /* the residuals are rounding error */
} anova;

static anova analyse(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit) {
    const rx_truth *truth = &problem->sample.truth;
    double mean = 0, *beta = rx_copy(arena, fit->beta, fit->width, sizeof *beta);
    anova sums = {.targets = centred_targets(arena, problem, &mean),
                  .total_weight = rx_total_weight(truth)};
    beta[0] -= mean;
    double *residuals = rx_margins_of(arena, problem->sample.design, beta, 1);
    for (size_t i = 0; i < truth->rows; i++) {
        residuals[i] = sums.targets[i] - residuals[i];
        sums.total_squares += rx_row_weight(truth, i) * sums.targets[i] * sums.targets[i];
        sums.residual_squares += rx_row_weight(truth, i) * residuals[i] * residuals[i];
    }
    sums.residuals = residuals;
    sums.exact = sums.residual_squares <=
                 1e-22 * sums.total_squares + 1e-30 * sums.total_weight * mean * mean;
    return sums;
}

static rx_covariance covariance_of(rx_arena *arena, const rx_linear_problem *problem,
                                   const anova *sums, rx_cholesky factor, double df) {
    rx_covariance covariance = {factor, sums->residual_squares / df, .df = df};
    if (rx_needs_sandwich(problem)) {
        const rx_truth *truth = &problem->sample.truth;
        double *slopes = RX_NEW(arena, double, truth->rows);
        for (size_t i = 0; i < truth->rows; i++)
            slopes[i] = -rx_row_weight(truth, i) * sums->residuals[i];
        rx_make_sandwich(arena, &problem->sample, slopes, 1, &covariance);
    }
    return covariance;
}

/* By how much the residual sum of squares rises without the `tested` terms. */
static double rise_without(rx_arena *scratch, const rx_cholesky *factor, const bool *tested) {
    rx_cholesky reduced = rx_factor_copy(scratch, factor);
    double rise = 0;
    for (size_t j = factor->order; j-- > 0;)
        if (tested[j])
            rise += rx_cholesky_drop(&reduced, j);
    return rise;
}

static void test_columns(rx_arena *arena, const rx_linear_problem *problem,
                         const rx_linear_fit *fit, const rx_covariance *covariance,
                         rx_inference *inference) {
    const rx_cholesky *factor = &covariance->information;
    rx_list_term_tests(arena, problem->transform, factor->dropped, fit->width, inference);
    for (size_t i = 0; i < inference->term_test_count; i++) {
        rx_term_test *test = &inference->term_tests[i];
        if (test->df == 0 || covariance->dispersion == 0)
            continue;
        rx_arena *scratch = rx_arena_new(arena);
        const bool *tested = rx_tested_terms(scratch, problem->transform, NULL, fit->width, test);
        if (covariance->meat) {
            rx_wald_f_test(scratch, covariance, fit->beta, tested, test);
        } else {
            test->statistic =
                rise_without(scratch, factor, tested) / test->df / covariance->dispersion;
            test->p_value = rx_f_tail(test->statistic, test->df, covariance->df);
        }
        rx_arena_free(scratch);
    }
}

/* `df` is NaN where the residuals have no known degrees of freedom. */
static void add_summary(rx_arena *arena, const rx_linear_fit *fit, const anova *sums, double df,
                        const rx_covariance *covariance, rx_inference *inference) {
    double variance = sums->residual_squares / df;
    double total = sums->total_squares > 0 ? sums->total_squares : NAN;
    rx_term_test all = {.df = round(sums->total_weight - 1 - df), .statistic = NAN, .p_value = NAN};
    if (covariance->meat) {
        bool *slopes = RX_NEW(arena, bool, fit->width);
        memset(slopes + 1, true, fit->width - 1);
        rx_wald_f_test(arena, covariance, fit->beta, slopes, &all);
    } else if (all.df > 0) {
        all.statistic = (total - sums->residual_squares) / all.df / variance;
        all.p_value = rx_f_tail(all.statistic, all.df, df);
    }
    rx_add_diagnostic(arena, inference, "residual_sd", sqrt(variance), NAN);
    rx_add_diagnostic(arena, inference, "r2", 1 - sums->residual_squares / total, NAN);
    rx_add_diagnostic(arena, inference, "adjusted_r2",
                      1 - variance / total * (sums->total_weight - 1), NAN);
    rx_add_diagnostic(arena, inference, "f", all.statistic, all.p_value);
}

static rx_status infer_linear(rx_arena *arena, const rx_linear_problem *problem,
                              const rx_linear_fit *fit, double confidence, rx_inference *inference,
                              rx_findings *findings, rx_error *error) {
    (void)error;
    *inference = (rx_inference){0};
    const rx_sample *sample = &problem->sample;
    rx_arena *scratch = rx_arena_new(arena);
    rx_coefficient *rows =
        rx_list_coefficients(arena, problem->transform, fit->beta, fit->states, "", inference);
    anova sums = analyse(scratch, problem, fit);
    const bool *dropped = rx_dropped_terms(scratch, fit);
    double df = sums.total_weight;
    for (size_t j = 0; j < fit->width; j++)
        df -= !dropped[j];

    rx_cholesky factor = {0};
    rx_covariance covariance = {0};
    bool holds = rx_inference_holds(problem, fit, fit->width, inference);
    if (holds && df < 1) {
        holds = false;
        inference->note = "With as many terms as rows no residual is left to measure the noise, so "
                          "standard errors, p-values and intervals are empty.";
    }
    if (holds) {
        rx_least_squares squares = {sample->design, sample->truth.weights, sums.targets,
                                    .absent = dropped};
        factor = rx_factor_least_squares(scratch, &squares, NULL, EXACT);
        covariance = covariance_of(scratch, problem, &sums, factor, df);
        rx_keep_covariance(arena, problem, &covariance, 1, inference);
        const double *errors = rx_standard_errors(scratch, problem->transform, &covariance, 0);
        rx_wald_rows(arena, problem, rows, errors, fit->states, fit->width, covariance.df,
                     confidence, inference);
        test_columns(arena, problem, fit, &covariance, inference);
    } else if (fit->width <= NARROW) {
        double *gram = RX_NEW(scratch, double, fit->width * fit->width);
        rx_design_gram(sample->design, sample->truth.weights, gram);
        factor = rx_cholesky_of_gram(scratch, gram, fit->width, NULL, 1e-10);
    }
    add_summary(arena, fit, &sums, holds ? df : NAN, &covariance, inference);
    bool testable = problem->whole_weights && !problem->reweighted && !sums.exact;
    rx_test_residuals(arena, problem, testable ? sums.residuals : NULL, factor.r ? &factor : NULL,
                      inference, findings);
    rx_arena_free(scratch);
    return RX_OK;
}

static const rx_linear_method method = {fit_linear, rx_score_margins, rx_has_one_output,
                                        infer_linear};

const rx_model_type rx_linear_type = {
    .name = "linear",
    .summary = "least squares; with two classes, a linear probability model",
    .description = {.text = "a linear regression by least squares"},
    .abilities = RX_FOR_TWO_CLASSES | RX_FOR_REGRESSION | RX_LINEAR_ABILITIES | RX_TAKES_BASIS |
                 RX_TAKES_MINIMIZER,
    .raw_threshold = 0.5,
    .hyperparameters = {&rx_ridge_penalty, &rx_lasso_penalty},
    RX_LINEAR_MODEL(&method),
};
