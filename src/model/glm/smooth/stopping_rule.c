/* The stopping rule of smooth fits, which estimates the remaining error from the next step and the
 * recent rate of convergence. */
#include "model/glm/smooth/stopping_rule.h"

#include "base/parallel.h"
#include "base/system/interrupt.h"
#include "model/glm/fit_helpers.h"

#include <float.h>
#include <string.h>

enum { MOST_ITERATIONS = 5000, MOST_IDLE = 20, MOST_FLAT = 3 };

/* A coefficient's allowed relative error. One so small that dropping it would change the objective
 * by less than SMALL squared of itself is measured against that size instead. */
static const double SIX_DIGITS = 1e-6, SMALL = 1e-3;
/* The allowed sqrt(decrement / value), which a held-out loss's relative error stays well under. */
static const double INNER_ERROR = 3e-5, PILOT_ERROR = 1e-2;
/* A mean loss that would fall by less than this no longer improves. */
static const double NO_IMPROVEMENT = 1e-10;
/* Badly misclassified rows move their margins by at most about 1 / DAMPING in one step. */
static const double DAMPING = 0.1;

rx_convergence rx_convergence_make(rx_arena *arena, rx_arena *scratch,
                                   const rx_objective *objective, rx_linear_fit *fit) {
    size_t asked = objective->problem->options.max_iterations;
    return (rx_convergence){.arena = arena,
                            .fit = fit,
                            .curvature = rx_curvature_plan(scratch, objective, fit->penalty.l2),
                            .most_iterations = asked ? asked : MOST_ITERATIONS,
                            .lowest_value = INFINITY,
                            .lowest_decrement = INFINITY};
}

void rx_record_iteration(rx_convergence *p, const rx_point *point) {
    const rx_objective *o = p->curvature.objective;
    double total = o->total_weight;
    p->fit->objective = point->value * total;
    if (!o->problem->trace)
        return;
    double loss = point->value - rx_objective_penalty(o, p->fit->penalty.l2, point->x);
    rx_extend_curve(p->arena, o->problem, p->fit, loss * total,
                    rx_held_out_loss(p->arena, o->problem, o->loss, point->x),
                    rx_largest_entry(o->size, point->gradient) * total);
}

void rx_convergence_update(rx_convergence *p, const rx_point *point, double decrement) {
    if (p->checks++ == 0)
        p->first_value = point->value;
    memmove(p->decrements + 1, p->decrements, RX_RATE_WINDOW * sizeof(double));
    p->decrements[0] = decrement;
    bool lower = point->value < p->lowest_value * (1 - 1e-13) || decrement < p->lowest_decrement;
    p->idle = lower ? 0 : p->idle + 1;
    p->flat = decrement < NO_IMPROVEMENT ? p->flat + 1 : 0;
    p->lowest_value = fmin(p->lowest_value, point->value);
    p->lowest_decrement = fmin(p->lowest_decrement, decrement);
}

void rx_renew_preconditioner(rx_convergence *p, const rx_point *point) {
    /* An approximate preconditioner loses nothing by full damping, so it always gets that. */
    bool far = p->checks == 0 || p->curvature.shape != RX_CURVATURE_FULL;
    double distance = far ? 1 : sqrt(fabs(p->decrements[0]) / point->value);
    rx_curvature_measure(&p->curvature, point->x, DAMPING * fmin(distance, 1));
}

double rx_convergence_rate(const rx_convergence *p, size_t span) {
    span = rx_min(span, p->checks - 1);
    return span ? fmin(pow(p->decrements[0] / p->decrements[span], 0.5 / (double)span), 1) : 1;
}

/* The error left after the next step, in units of that step: twice the sum of the geometric series
 * that later steps form. It has a floor, since one fast step may be luck, above all under an
 * approximate preconditioner. */
static double error_after_step(const rx_convergence *p) {
    double rate =
        fmax(rx_convergence_rate(p, RX_RATE_WINDOW), fmin(rx_convergence_rate(p, 1), 0.8));
    double least = p->curvature.shape == RX_CURVATURE_FULL ? 0.1 : 1;
    return fmin(fmax(2 * rate / (1 - rate), least), 100) + (p->skips_last_step ? 2 : 0);
}

/* The value that errors are relative to. It has a floor, since a perfect fit's value tends to 0. */
static double reference_value(const rx_convergence *p, const rx_point *point) {
    return fmax(point->value, 1e-12 * p->first_value);
}

double rx_error_ratio(const rx_convergence *p, const rx_point *point, double decrement) {
    const rx_objective *o = p->curvature.objective;
    double allowed = o->is_pilot         ? PILOT_ERROR
                     : o->problem->inner ? INNER_ERROR
                                         : 10 * SIX_DIGITS * SMALL;
    return error_after_step(p) * sqrt(fmax(decrement, 0) / reference_value(p, point)) / allowed;
}

/* The largest change that a step makes to a coefficient as tables show it, over its size. */
static double relative_step(const rx_convergence *p, const rx_point *point, const double *step,
                            double small) {
    const rx_objective *o = p->curvature.objective;
    const double *scales = p->curvature.term_scales, *contrast = o->intercept_contrast;
    /* Two classes are shown as their difference, whatever the penalty. */
    bool against_reference =
        rx_family_of(o->loss)->multinomial && (p->fit->penalty.l2 == 0 || o->loss->outputs == 2);
    size_t base = against_reference ? o->loss->class_index * o->width : 0;
    double share = against_reference, least = small * sqrt(reference_value(p, point)), worst = 0;
    for (size_t start = 0; start < o->size; start += o->width) {
        double intercept = 0, intercept_step = 0;
        for (size_t j = 0; j < o->width; j++) {
            double size = point->x[start + j] - share * point->x[base + j];
            double change = step[start + j] - share * step[base + j];
            intercept += contrast[j] * size;
            intercept_step += contrast[j] * change;
            size = fabs(size) > least * scales[j] ? fabs(size) : least * scales[j];
            if (fabs(change) > worst * size)
                worst = fabs(change) / size;
        }
        worst = fmax(worst, fabs(intercept_step) / fmax(fabs(intercept), least * scales[0]));
    }
    return worst;
}

/* Under separation the loss levels off while the steps stay long. */
static bool diverges(const rx_convergence *p, const rx_point *point, const double *step) {
    const rx_objective *o = p->curvature.objective;
    if (p->fit->penalty.l2 > 0 || !rx_family_of(o->loss)->separable)
        return false;
    return point->value < NO_IMPROVEMENT ||
           (p->flat >= MOST_FLAT &&
            rx_largest_entry(o->size, step) > 1e-3 * fmax(rx_largest_entry(o->size, point->x), 1));
}

static bool is_precise(const rx_convergence *p, const rx_point *point, rx_proposed_step proposal) {
    const rx_objective *o = p->curvature.objective;
    if (o->is_pilot || o->problem->inner)
        return rx_error_ratio(p, point, proposal.decrement) <= 1;
    /* The first test is implied by the second where the step can be trusted, and much cheaper. */
    return proposal.decrement <= 1e-7 * reference_value(p, point) &&
           error_after_step(p) * relative_step(p, point, proposal.step, SMALL) <= SIX_DIGITS;
}

rx_stop_decision rx_decide_to_stop(const rx_convergence *p, const rx_point *point,
                                   rx_proposed_step proposal, bool stuck) {
    const rx_objective *o = p->curvature.objective;
    double tolerance = o->problem->options.tolerance;
    if (!isfinite(point->value) || !isfinite(proposal.decrement))
        return RX_NOT_CONVERGED;
    if (tolerance > 0 && rx_largest_entry(o->size, point->gradient) <= tolerance)
        return RX_CONVERGED;
    if (diverges(p, point, proposal.step))
        return RX_NOT_CONVERGED;
    bool out_of_iterations = p->fit->iterations >= p->most_iterations || rx_interrupted();
    stuck = stuck || p->idle >= MOST_IDLE;
    if (tolerance > 0)
        return out_of_iterations || stuck ? RX_NOT_CONVERGED : RX_CONTINUE;
    if (proposal.decrement <= DBL_EPSILON * DBL_EPSILON * reference_value(p, point))
        return RX_CONVERGED;
    if (is_precise(p, point, proposal))
        return RX_CONVERGED_AFTER_STEP;
    /* Rounding error prevents further progress, so coefficients near zero get a looser bound. */
    if (stuck)
        return relative_step(p, point, proposal.step, 1) <= SIX_DIGITS ? RX_CONVERGED
                                                                       : RX_NOT_CONVERGED;
    return out_of_iterations ? RX_NOT_CONVERGED : RX_CONTINUE;
}

void rx_finish_fit(rx_convergence *p, const rx_point *point, rx_stop_decision decision) {
    const rx_objective *o = p->curvature.objective;
    rx_linear_fit *fit = p->fit;
    memcpy(fit->beta, point->x, o->size * sizeof(double));
    rx_set_reference_class(o, fit->penalty.l2 > 0 ? RX_NONE : o->loss->class_index, fit->beta);
    fit->converged = decision != RX_NOT_CONVERGED;
    if (fit->penalty.l2 > 0 && p->curvature.hessian)
        fit->warm_start =
            rx_copy(p->arena, p->curvature.hessian, o->size * o->size, sizeof(double));
    rx_arena_free(p->curvature.arena);
    p->curvature.arena = NULL;
}
