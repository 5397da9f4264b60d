/* The linear support vector machine. */
#include "base/system/memory.h"
#include "model/glm/fit_helpers.h"
#include "model/glm/solver_rules.h"
#include "model/inference/coefficients.h"
#include "model/svm/hinge.h"
#include "model/types/linear_model.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

enum { MAX_NEWTON_STEPS = 1000 };

/* Violations that end a fit, and the distance within which a row is on the margin. */
static const double PRECISE = 1e-8, PRECISE_FOR_TUNING = 1e-5, ON_MARGIN = 1e-6;

static double *signs_of(rx_arena *arena, const rx_outcome *outcome, const rx_truth *truth) {
    double *signs = RX_NEW(arena, double, truth->rows);
    for (size_t i = 0; i < truth->rows; i++)
        signs[i] = truth->labels[i] == outcome->positive ? 1 : -1;
    return signs;
}

/* sign * x beta for each row. */
static double *functional_margins(rx_arena *arena, const rx_outcome *outcome,
                                  const rx_sample *sample, const double *beta) {
    double *margins = rx_margins_of(arena, sample->design, beta, 1);
    for (size_t i = 0; i < sample->truth.rows; i++)
        margins[i] *= sample->truth.labels[i] == outcome->positive ? 1 : -1;
    return margins;
}

static double summed_hinge(rx_arena *arena, const rx_outcome *outcome, const rx_sample *sample,
                           const double *beta) {
    double *margins = functional_margins(arena, outcome, sample, beta), sum = 0;
    for (size_t i = 0; i < sample->truth.rows; i++)
        sum += margins[i] < 1 ? rx_row_weight(&sample->truth, i) * (1 - margins[i]) : 0;
    rx_release(margins);
    return sum;
}

static double slope_length(const rx_linear_fit *fit) {
    return cblas_dnrm2((int)fit->width - 1, fit->beta + 1, 1);
}

static double set_objective(rx_arena *arena, const rx_linear_problem *problem, rx_linear_fit *fit) {
    double loss = summed_hinge(arena, problem->outcome, &problem->sample, fit->beta);
    fit->objective = loss + fit->penalty.l2 / 2 * slope_length(fit) * slope_length(fit);
    return loss;
}

static void record(rx_arena *arena, const rx_linear_problem *problem, rx_linear_fit *fit,
                   double violation) {
    if (!problem->trace)
        return;
    double loss = set_objective(arena, problem, fit);
    double held_out =
        problem->held_out ? summed_hinge(arena, problem->outcome, problem->held_out, fit->beta) : 0;
    rx_extend_curve(arena, problem, fit, loss, held_out,
                    violation * rx_total_weight(&problem->sample.truth));
}

/* Where as much weight lies inside the margin in one class as in the other, a range of intercepts
 * is optimal. Takes its middle, as LIBSVM does. */
static void centre_intercept(rx_arena *arena, const rx_linear_problem *problem,
                             const rx_hinge *hinge) {
    const rx_truth *truth = &problem->sample.truth;
    const double *margins =
        functional_margins(arena, problem->outcome, &problem->sample, hinge->beta);
    for (int direction = -1; direction <= 1; direction += 2) {
        double slope = 0, inside = 0, room = INFINITY;
        for (size_t i = 0; i < truth->rows; i++) {
            double rate = direction * hinge->signs[i], distance = (1 - margins[i]) * rate;
            if (margins[i] < 1 - rate * ON_MARGIN) {
                slope -= rate * rx_row_weight(truth, i);
                inside += rx_row_weight(truth, i);
            }
            if (distance > ON_MARGIN)
                room = fmin(room, distance);
        }
        if (fabs(slope) <= 1e-12 * inside && isfinite(room))
            hinge->beta[0] += direction * room / 2;
    }
}

/* Where one class is rare and hard to tell, the optimum is often to answer with the other class
 * everywhere. The slopes are then exactly 0, and what is left of them must not rank the rows. */
static void prefer_constant(const rx_hinge *hinge, rx_linear_fit *fit) {
    const rx_truth *truth = &hinge->sample->truth;
    double balance = rx_weighted_mean(truth, hinge->signs);
    double objective = (1 - fabs(balance)) * rx_total_weight(truth);
    if (objective > fit->objective)
        return;
    memset(fit->beta, 0, fit->width * sizeof *fit->beta);
    fit->beta[0] = fabs(balance) < 1e-12 ? 0 : copysign(1, balance);
    fit->objective = objective;
}

static void solve(rx_arena *arena, const rx_linear_problem *problem, const rx_hinge *hinge,
                  const rx_compressed *rows, rx_linear_fit *fit) {
    rx_arena *scratch = rx_arena_new(arena);
    size_t limit = problem->options.max_iterations ? problem->options.max_iterations : SIZE_MAX;
    double tolerance = problem->options.tolerance > 0 ? problem->options.tolerance
                       : problem->inner               ? PRECISE_FOR_TUNING
                                                      : PRECISE;
    record(arena, problem, fit, 1);
    rx_hinge_dual *dual = rows ? rx_hinge_dual_new(scratch, hinge, rows) : NULL;
    rx_hinge_newton *newton = NULL;
    size_t newton_steps = 0;
    while (!fit->converged && fit->iterations < limit && newton_steps < MAX_NEWTON_STEPS) {
        if (!newton && (!dual || fit->iterations == rx_auto_rules.svm_dual_sweeps ||
                        rx_hinge_dual_passes(dual) > (double)rx_auto_rules.svm_dual_passes))
            newton = rx_hinge_newton_new(scratch, hinge);
        newton_steps += newton != NULL;
        double violation =
            newton ? rx_hinge_newton_step(newton) : rx_hinge_dual_step(dual, tolerance);
        fit->converged = violation <= tolerance;
        fit->iterations++;
        /* Late sweeps cost far less than the pass that a point of the curve takes. */
        if (newton || fit->converged || fit->iterations == limit ||
            fit->iterations % (fit->iterations < 50 ? 1 : 25) == 0)
            record(arena, problem, fit, violation);
    }
    fit->solver = newton ? "semismooth_newton" : "dual_descent";
    if (fit->converged)
        centre_intercept(scratch, problem, hinge);
    set_objective(scratch, problem, fit);
    if (fit->converged)
        prefer_constant(hinge, fit);
    rx_arena_free(scratch);
}

static rx_status fit_svm(rx_arena *arena, const rx_linear_problem *problem,
                         const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                         rx_error *error) {
    const rx_sample *sample = &problem->sample;
    size_t width = rx_design_width(sample->design), rows = sample->truth.rows;
    if (!(penalties[count - 1].l2 > 0))
        return RX_INVALID_AT(error, problem->place,
                             "model '%s': an svm without a penalty has no margin; set l2 above 0",
                             problem->model);
    double entries = rx_design_entries(sample->design);
    bool by_rows =
        width > rx_auto_rules.svm_dual_width && entries * 10 < (double)width * (double)rows;
    RX_TRY(rx_require_memory((by_rows ? 2.5 : 1) * entries * sizeof(double), "an svm", error));

    rx_arena *scratch = rx_arena_new(arena);
    rx_compressed compressed =
        by_rows ? rx_design_by_row(scratch, sample->design) : (rx_compressed){0};
    rx_hinge hinge = {.sample = sample,
                      .signs = signs_of(scratch, problem->outcome, &sample->truth),
                      .alphas = RX_NEW(scratch, double, rows)};
    for (size_t k = 0; k < count; k++) {
        RX_TRY(rx_begin_fit(arena, problem, penalties[k], &fits[k], error));
        if (k > 0 && !problem->trace && fits[k - 1].converged)
            memcpy(fits[k].beta, fits[k - 1].beta, width * sizeof(double));
        else
            memset(hinge.alphas, 0, rows * sizeof(double));
        hinge.l2 = penalties[k].l2;
        hinge.beta = fits[k].beta;
        solve(arena, problem, &hinge, by_rows ? &compressed : NULL, &fits[k]);
    }
    rx_arena_free(scratch);
    return RX_OK;
}

static rx_status infer_svm(rx_arena *arena, const rx_linear_problem *problem,
                           const rx_linear_fit *fit, double confidence, rx_inference *inference,
                           rx_findings *findings, rx_error *error) {
    (void)confidence, (void)findings, (void)error;
    *inference = (rx_inference){.note = "An SVM has no likelihood, so standard errors, p-values, "
                                        "intervals and odds ratios are left empty."};
    rx_list_coefficients(arena, problem->transform, fit->beta, NULL, "", inference);
    const rx_truth *truth = &problem->sample.truth;
    bool copies = problem->whole_weights && !problem->reweighted;
    double *margins = functional_margins(arena, problem->outcome, &problem->sample, fit->beta),
           support = 0;
    for (size_t i = 0; i < truth->rows; i++)
        if (margins[i] <= 1 + ON_MARGIN)
            support += copies ? rx_row_weight(truth, i) : 1;
    rx_release(margins);
    rx_add_diagnostic(arena, inference, "support_vectors", support, NAN);
    rx_add_diagnostic(arena, inference, "margin", 1 / slope_length(fit), NAN);
    return RX_OK;
}

static const rx_linear_method method = {fit_svm, rx_score_margins, rx_has_one_output, infer_svm};

const rx_model_type rx_svm_type = {
    .name = "svm",
    .summary = "linear support vector machine: hinge loss, two classes",
    .description = {.text = "a linear support vector machine with the hinge loss"},
    .abilities = RX_FOR_TWO_CLASSES | RX_LINEAR_ABILITIES | RX_TAKES_BASIS | RX_HAS_MARGIN,
    .hyperparameters = {&rx_hinge_penalty},
    RX_LINEAR_MODEL(&method),
};
