/* Inference for logistic, softmax and one-against-rest fits: Wald intervals, odds ratios, deviances
 * and a test for each column. */
#include "model/inference/likelihood.h"

#include "model/glm/firth.h"
#include "model/glm/fit_helpers.h"
#include "model/inference/coefficients.h"
#include "model/inference/events.h"
#include "model/inference/penalised_odds.h"
#include "model/inference/sandwich.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

/* Below this least_share, a Hessian's own factor has too few digits for standard errors. */
static const double TRUSTED_SHARE = 1e-6;

/* One maximised likelihood. `fit` has the loss's outputs. */
typedef struct {
    const rx_linear_problem *problem;
    rx_loss loss;
    rx_linear_fit fit;
    size_t order; /* outputs * width */
    bool *held;   /* the coefficients that stay 0: dropped, or of softmax's reference class */
    double *hessian;
    double loss_sum;
    rx_covariance covariance;
} likelihood_fit;

static likelihood_fit likelihood_fit_of(rx_arena *arena, const rx_linear_problem *problem,
                                        rx_loss loss, rx_linear_fit fit) {
    likelihood_fit best = {
        problem,        loss, fit, fit.outputs * fit.width, rx_dropped_terms(arena, &fit),
        .hessian = NULL};
    if (rx_family_of(&loss)->multinomial)
        memset(best.held + loss.class_index * fit.width, true, fit.width);
    return best;
}

static rx_cholesky factor_hessian(rx_arena *arena, const likelihood_fit *best, const bool *held) {
    double *copy = rx_copy(arena, best->hessian, best->order * best->order, sizeof *copy);
    return rx_cholesky_of_gram(arena, copy, best->order, held, 1e-13);
}

/* A row's weight * (diag p - pp') is M'M, where row k of M is sqrt(weight p[k]) (e[k] - p). */
static const double *information_roots(rx_arena *arena, const likelihood_fit *best) {
    const rx_sample *sample = &best->problem->sample;
    size_t rows = sample->truth.rows, runs = best->fit.outputs;
    const double *p = rx_loss_curvature(arena, &best->loss, sample, best->fit.beta);
    double *roots = RX_NEW(arena, double, rows *runs *runs), *root = roots;
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 0; k < runs; k++)
            for (size_t l = 0; l < runs; l++)
                *root++ = rx_family_of(&best->loss)->multinomial
                              ? sqrt(rx_row_weight(&sample->truth, i) * p[k * rows + i]) *
                                    ((k == l) - p[l * rows + i])
                              : sqrt(p[i]);
    return roots;
}

/* Under separation the separated rows weigh next to nothing, so this is the information of the
 * other rows, and its generalised inverse is right for every term that those determine. */
static rx_cholesky information(rx_arena *arena, likelihood_fit *best) {
    const rx_sample *sample = &best->problem->sample;
    best->hessian = RX_NEW(arena, double, best->order * best->order);
    rx_loss_hessian(arena, &best->loss, sample, best->fit.beta, best->hessian);
    rx_least_squares squares = {sample->design, .absent = best->held, .runs = best->fit.outputs};
    if (!rx_family_of(&best->loss)->multinomial && !best->fit.separated) {
        squares.weights = rx_loss_curvature(arena, &best->loss, sample, best->fit.beta);
        return rx_factor_least_squares(arena, &squares, best->hessian, TRUSTED_SHARE);
    }
    rx_cholesky factor = factor_hessian(arena, best, best->held);
    if (factor.least_share > TRUSTED_SHARE ||
        !rx_prefers_qr(arena, sample->design, rx_dropped_terms(arena, &best->fit), squares.runs))
        return factor;
    squares.mixes = information_roots(arena, best);
    return rx_qr_full_rank(arena, &squares, 1e-13);
}

static bool diverges(const rx_linear_fit *fit, size_t coefficient) {
    return fit->states && fit->states[coefficient] == RX_TERM_DIVERGING;
}

/* The least loss with the `held` coefficients at 0, by Newton's method with the full model's
 * Hessian. That takes few passes on large data; NaN where it does not converge fast. */
static double refit_nearby(rx_arena *arena, const likelihood_fit *best, const bool *held) {
    int order = (int)best->order;
    rx_cholesky factor = factor_hessian(arena, best, held);
    if (factor.least_share < 1e-9)
        return NAN;
    double *beta = rx_copy(arena, best->fit.beta, best->order, sizeof *beta);
    double *step = RX_NEW(arena, double, best->order);
    double *change = RX_NEW(arena, double, best->order);
    for (size_t j = 0; j < best->order; j++)
        if (held[j]) {
            change[j] = -beta[j];
            beta[j] = 0;
        }
    cblas_dgemv(CblasRowMajor, CblasNoTrans, order, order, 1, best->hessian, order, change, 1, 0,
                step, 1);
    rx_cholesky_whiten(&factor, step);
    for (double last_gain = INFINITY;;) {
        rx_cholesky_unwhiten(&factor, step);
        cblas_daxpy(order, -1, step, 1, beta, 1);
        double loss = rx_summed_loss(arena, &best->loss, &best->problem->sample, beta, step);
        rx_cholesky_whiten(&factor, step);
        double gain = cblas_ddot(order, step, 1, step, 1) / 2;
        if (gain <= 1e-8 * (loss - best->loss_sum) + 1e-14)
            return loss - gain;
        if (!(gain < last_gain / 4))
            return NAN;
        last_gain = gain;
    }
}

/* The least loss without the test's terms; NaN if that fit does not converge. */
static rx_status refit(rx_arena *arena, const likelihood_fit *best, const rx_term_test *test,
                       double *loss, rx_error *error) {
    const rx_transform *transform = best->problem->transform;
    const bool *held = rx_tested_terms(arena, transform, best->held, best->order, test);
    *loss = best->fit.separated ? NAN : refit_nearby(arena, best, held);
    if (!isnan(*loss))
        return RX_OK;
    bool *excluded = RX_NEW(arena, bool, best->fit.width);
    memset(excluded, true, best->fit.width);
    for (size_t j = 0; j < best->order; j++)
        excluded[j % best->fit.width] &= held[j];
    rx_linear_problem reduced = *best->problem;
    reduced.options = (rx_fit_options){0};
    reduced.trace = reduced.inner = false;
    reduced.neighbours = NULL;
    reduced.excluded = excluded;
    rx_linear_fit fit = {0};
    RX_TRY(rx_fit_loss(arena, &reduced, &best->loss, &(rx_penalty){0}, 1, &fit, error));
    if (fit.converged || fit.separated)
        *loss = rx_summed_loss(arena, &best->loss, &reduced.sample, fit.beta, NULL);
    return RX_OK;
}

/* By the likelihood ratio, or under a sandwich, where that does not hold, by Wald's test. */
static rx_status test_columns(rx_arena *arena, const likelihood_fit *best, rx_inference *inference,
                              rx_error *error) {
    const rx_transform *transform = best->problem->transform;
    rx_list_term_tests(arena, transform, best->held, best->order, inference);
    for (size_t i = 0; i < inference->term_test_count; i++) {
        rx_term_test *test = &inference->term_tests[i];
        rx_arena *scratch = rx_arena_new(arena);
        const bool *tested = rx_tested_terms(scratch, transform, NULL, best->order, test);
        bool testable = test->df > 0;
        for (size_t j = 0; j < best->order; j++)
            testable &= !(tested[j] && diverges(&best->fit, j));
        double loss = NAN;
        if (testable && best->covariance.meat)
            rx_wald_f_test(scratch, &best->covariance, best->fit.beta, tested, test);
        else if (testable)
            RX_TRY(refit(scratch, best, test, &loss, error));
        rx_arena_free(scratch);
        if (!isnan(loss)) {
            test->statistic = fmax(0, 2 * (loss - best->loss_sum));
            test->p_value = gsl_cdf_chisq_Q(test->statistic, test->df);
        }
    }
    return RX_OK;
}

static rx_covariance covariance_of(rx_arena *arena, likelihood_fit *best) {
    rx_covariance covariance = {information(arena, best), 1, .df = INFINITY};
    if (rx_needs_sandwich(best->problem)) {
        const rx_sample *sample = &best->problem->sample;
        double *slopes = rx_margins_of(arena, sample->design, best->fit.beta, best->fit.outputs);
        rx_loss_block(&best->loss, &sample->truth, 0, sample->truth.rows, slopes, NULL);
        rx_make_sandwich(arena, sample, slopes, best->fit.outputs, &covariance);
    }
    return covariance;
}

/* The rows are those of every output but softmax's reference class. The model consists of
 * `likelihoods` fits such as this one. */
static void add_wald(rx_arena *arena, rx_arena *scratch, likelihood_fit *best, size_t likelihoods,
                     double confidence, rx_coefficient *rows, rx_inference *inference) {
    const rx_linear_problem *problem = best->problem;
    size_t width = best->fit.width;
    best->covariance = covariance_of(scratch, best);
    rx_keep_covariance(arena, problem, &best->covariance, likelihoods, inference);
    for (size_t k = 0; k < best->fit.outputs; k++) {
        if (rx_family_of(&best->loss)->multinomial && k == best->loss.class_index)
            continue;
        const double *errors =
            rx_standard_errors(scratch, problem->transform, &best->covariance, k);
        rx_wald_rows(arena, problem, rows, errors,
                     best->fit.states ? best->fit.states + k * width : NULL, width,
                     best->covariance.df, confidence, inference);
        rows += width;
    }
}

static double null_loss(rx_arena *arena, const rx_linear_problem *problem) {
    const rx_truth *truth = &problem->sample.truth;
    const double *counts = rx_class_totals(arena, truth, problem->outcome->classes);
    double total = rx_total_weight(truth), loss = 0;
    for (size_t k = 0; k < problem->outcome->classes; k++)
        loss -= counts[k] > 0 ? counts[k] * log(counts[k] / total) : 0;
    return loss;
}

static void add_deviances(rx_arena *arena, likelihood_fit *best, rx_inference *inference) {
    const rx_linear_problem *problem = best->problem;
    const rx_linear_fit *fit = &best->fit;
    double loss = NAN, null = NAN, parameters = 0;
    if (!problem->reweighted) {
        loss = rx_summed_loss(arena, &best->loss, &problem->sample, fit->beta, NULL);
        null = null_loss(arena, problem);
    }
    for (size_t j = 0; j < best->order; j++)
        parameters += !best->held[j];
    bool counts = !rx_is_penalised(fit) && problem->whole_weights && !rx_needs_sandwich(problem) &&
                  !problem->options.firth && !rx_stopped_short(problem, fit);
    rx_add_diagnostic(arena, inference, "log_likelihood", -loss, NAN);
    rx_add_diagnostic(arena, inference, "deviance", 2 * loss, NAN);
    rx_add_diagnostic(arena, inference, "null_deviance", 2 * null, NAN);
    rx_add_diagnostic(arena, inference, "aic", counts ? 2 * (loss + parameters) : NAN, NAN);
    best->loss_sum = loss;
}

static void add_odds(rx_coefficient *rows, const rx_term_state *states, size_t count) {
    for (size_t j = 0; j < count; j++)
        if (!states || states[j] != RX_TERM_DIVERGING) {
            rows[j].odds_ratio = exp(rows[j].estimate);
            rows[j].odds_low = exp(rows[j].low);
            rows[j].odds_high = exp(rows[j].high);
        }
}

/* One output of a fit, as a fit of its own. */
static rx_linear_fit output_of(const rx_linear_fit *fit, size_t output) {
    rx_linear_fit single = *fit;
    single.outputs = 1;
    single.beta += output * fit->width;
    if (single.states)
        single.states += output * fit->width;
    single.separated = false;
    for (size_t j = 0; j < fit->width; j++)
        single.separated |= diverges(&single, j);
    return single;
}

static rx_coefficient *list_output(rx_arena *arena, const rx_linear_problem *problem,
                                   const rx_linear_fit *fit, size_t output,
                                   rx_inference *inference) {
    rx_linear_fit single = output_of(fit, output);
    const char *name =
        problem->outcome->kind == RX_MANY_CLASSES ? problem->outcome->labels[output] : "";
    return rx_list_coefficients(arena, problem->transform, single.beta, single.states, name,
                                inference);
}

static void centre_intercepts(rx_coefficient *rows, size_t classes, size_t width) {
    double mean = 0;
    for (size_t k = 0; k < classes; k++)
        mean += rows[k * width].estimate / (double)classes;
    for (size_t k = 0; k < classes; k++)
        rows[k * width].estimate -= mean;
}

/* For a model that is one likelihood: logistic, or softmax on many classes. */
static rx_status infer_likelihood(rx_arena *arena, const rx_linear_problem *problem, rx_loss loss,
                                  const rx_linear_fit *fit, double confidence,
                                  rx_inference *inference, rx_findings *findings, rx_error *error) {
    *inference = (rx_inference){0};
    rx_arena *scratch = rx_arena_new(arena);
    likelihood_fit best = likelihood_fit_of(scratch, problem, loss, *fit);
    /* Softmax's reference class has coefficients of its own only under a penalty. */
    size_t reference = rx_family_of(&loss)->multinomial ? loss.class_index : RX_NONE;
    size_t unlisted = rx_is_penalised(fit) ? RX_NONE : reference;
    for (size_t k = 0; k < fit->outputs; k++)
        if (k != unlisted)
            list_output(arena, problem, fit, k, inference);
    rx_coefficient *rows = inference->coefficients;
    if (reference != RX_NONE && rx_is_penalised(fit))
        centre_intercepts(rows, fit->outputs, fit->width);
    add_deviances(arena, &best, inference);
    rx_count_events(arena, problem, fit, inference, findings);
    if (rx_inference_holds(problem, fit, inference->coefficient_count, inference)) {
        if (problem->options.firth) {
            rx_profile_firth(arena, problem, &loss, fit, confidence, inference);
        } else {
            add_wald(arena, scratch, &best, 1, confidence, rows, inference);
            RX_TRY(test_columns(arena, &best, inference, error));
        }
    }
    for (size_t k = 0; k < fit->outputs; k++)
        if (k != unlisted) {
            add_odds(rows, output_of(fit, k).states, fit->width);
            rows += fit->width;
        }
    rx_contrast_penalised_odds(arena, problem->transform, fit->penalty, reference, inference);
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_infer_logistic(rx_arena *arena, const rx_linear_problem *problem,
                            const rx_linear_fit *fit, double confidence, rx_inference *inference,
                            rx_findings *findings, rx_error *error) {
    rx_loss loss = {RX_LOSS_LOGISTIC, 1, problem->outcome->positive};
    return infer_likelihood(arena, problem, loss, fit, confidence, inference, findings, error);
}

/* The positive class's predictor less the other's. */
static rx_linear_fit two_class_difference(rx_arena *arena, const rx_outcome *outcome,
                                          const rx_linear_fit *fit) {
    rx_linear_fit difference = output_of(fit, outcome->positive);
    difference.beta = rx_copy(arena, difference.beta, fit->width, sizeof *fit->beta);
    cblas_daxpy((int)fit->width, -1, fit->beta + outcome->reference * fit->width, 1,
                difference.beta, 1);
    return difference;
}

rx_status rx_infer_softmax(rx_arena *arena, const rx_linear_problem *problem,
                           const rx_linear_fit *fit, double confidence, rx_inference *inference,
                           rx_findings *findings, rx_error *error) {
    const rx_outcome *outcome = problem->outcome;
    if (outcome->kind == RX_TWO_CLASSES) {
        rx_linear_fit difference = two_class_difference(arena, outcome, fit);
        return rx_infer_logistic(arena, problem, &difference, confidence, inference, findings,
                                 error);
    }
    rx_loss loss = {RX_LOSS_SOFTMAX, fit->outputs, outcome->reference};
    return infer_likelihood(arena, problem, loss, fit, confidence, inference, findings, error);
}

rx_status rx_infer_ovr(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit,
                       double confidence, rx_inference *inference, rx_findings *findings,
                       rx_error *error) {
    if (fit->outputs == 1)
        return rx_infer_logistic(arena, problem, fit, confidence, inference, findings, error);
    *inference = (rx_inference){0};
    bool holds = rx_inference_holds(problem, fit, fit->width, inference);
    for (size_t k = 0; k < fit->outputs; k++) {
        rx_arena *scratch = rx_arena_new(arena);
        rx_loss loss = {RX_LOSS_LOGISTIC, 1, k};
        likelihood_fit best = likelihood_fit_of(scratch, problem, loss, output_of(fit, k));
        rx_coefficient *rows = list_output(arena, problem, fit, k, inference);
        if (holds)
            add_wald(arena, scratch, &best, fit->outputs, confidence, rows, inference);
        add_odds(rows, best.fit.states, fit->width);
        rx_arena_free(scratch);
    }
    rx_contrast_penalised_odds(arena, problem->transform, fit->penalty, RX_NONE, inference);
    return RX_OK;
}
