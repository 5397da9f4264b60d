/* Evaluates the penalised objective, at several points in one pass over the rows. */
#include "model/glm/smooth/objective.h"

#include "model/glm/fit_helpers.h"
#include "model/glm/solver_rules.h"

#include <string.h>

rx_objective rx_objective_make(rx_arena *arena, const rx_linear_problem *problem,
                               const rx_loss *loss, const bool *held, size_t most_points) {
    size_t width = rx_design_width(problem->sample.design), size = loss->outputs * width;
    size_t gathered = most_points > 1 ? most_points * size : 0;
    size_t rows = problem->sample.truth.rows;
    /* An inner fit that starts from its neighbour uses that one's Hessian, as a rule. */
    bool keeps_margins = loss->outputs == 1 && !(problem->inner && problem->neighbours) &&
                         !rx_family_of(loss)->quadratic &&
                         rx_auto_rules.kept_margin_entries * (double)(most_points * rows) <=
                             rx_design_entries(problem->sample.design);
    return (rx_objective){
        .problem = problem,
        .loss = loss,
        .width = width,
        .size = size,
        .held = held,
        .total_weight = rx_total_weight(&problem->sample.truth),
        .intercept_contrast = rx_intercept_contrast(arena, problem->transform),
        .most_points = most_points,
        .sums = RX_NEW(arena, double, most_points * loss->outputs),
        .betas = RX_NEW(arena, double, keeps_margins ? most_points *size : gathered),
        .gradients = RX_NEW(arena, double, gathered),
        .margins = keeps_margins ? RX_NEW(arena, double, most_points *rows) : NULL};
}

double rx_objective_penalty(const rx_objective *o, double l2, const double *beta) {
    double squares = 0;
    for (const double *run = beta; l2 > 0 && run < beta + o->size; run += o->width)
        squares += rx_inner_product(o->width - 1, run + 1, run + 1);
    return l2 * squares / (2 * o->total_weight);
}

typedef struct {
    const rx_objective *objective;
    size_t points;
} pass_job;

static void add_losses(void *context, size_t first, size_t count, double *values, double *sums) {
    const pass_job *job = context;
    const rx_loss *loss = job->objective->loss;
    const rx_truth *truth = &job->objective->problem->sample.truth;
    double *kept = job->objective->margins;
    for (size_t i = 0; kept && i < job->points; i++)
        memcpy(kept + i * truth->rows + first, values + i * count, count * sizeof *values);
    for (size_t output = 0; output < job->points * loss->outputs; output += loss->outputs)
        sums[output] += rx_loss_block(loss, truth, first, count, values + output * count, NULL);
}

static void add_penalty(const rx_objective *o, double l2, double summed_loss,
                        const double *loss_gradient, rx_point *point) {
    double share = 1 / o->total_weight;
    point->value = summed_loss * share + rx_objective_penalty(o, l2, point->x);
    for (size_t start = 0; start < o->size; start += o->width)
        for (size_t j = 0, i = start; j < o->width; j++, i++) {
            double shrinkage = j > 0 ? l2 * point->x[i] : 0;
            point->gradient[i] = o->held[j] ? 0 : (loss_gradient[i] + shrinkage) * share;
        }
}

void rx_objective_evaluate(const rx_objective *o, const double *l2, rx_point *const *points,
                           size_t count) {
    size_t outputs = o->loss->outputs;
    double *betas = count > 1 ? o->betas : points[0]->x;
    double *gradients = count > 1 ? o->gradients : points[0]->gradient;
    for (size_t i = 0; (count > 1 || o->margins) && i < count; i++)
        memcpy(o->betas + i * o->size, points[i]->x, o->size * sizeof(double));
    memset(o->sums, 0, count * outputs * sizeof(double));
    rx_design_pass(o->problem->sample.design, betas, count * outputs, add_losses,
                   &(pass_job){o, count}, o->sums, gradients);
    for (size_t i = 0; i < count; i++)
        add_penalty(o, l2[i], o->sums[i * outputs], gradients + i * o->size, points[i]);
}

/* Reuses the margins of a point in `betas`. Before the first pass both are 0, so they agree then
 * too. */
double *rx_objective_curvature(rx_arena *arena, const rx_objective *o, const double *beta,
                               double damping) {
    const rx_sample *sample = &o->problem->sample;
    for (size_t i = 0; o->margins && i < o->most_points; i++)
        if (memcmp(o->betas + i * o->size, beta, o->size * sizeof *beta) == 0)
            return rx_curvature_at_margins(arena, o->loss, &sample->truth,
                                           o->margins + i * sample->truth.rows, damping);
    return rx_damped_curvature(arena, o->loss, sample, beta, damping);
}

static double mean_target(const rx_objective *o, const double *targets, double *beta) {
    const rx_truth *truth = &o->problem->sample.truth;
    beta[0] = rx_weighted_mean(truth, targets);
    double squares = 0;
    for (size_t row = 0; row < truth->rows; row++)
        squares += rx_row_weight(truth, row) * (targets[row] - beta[0]) * (targets[row] - beta[0]);
    return squares / (2 * o->total_weight);
}

double rx_objective_intercepts(rx_arena *scratch, const rx_objective *o, double *beta) {
    const rx_truth *truth = &o->problem->sample.truth;
    memset(beta, 0, o->size * sizeof(double));
    if (truth->values)
        return mean_target(o, truth->values, beta);
    const double *totals = rx_class_totals(scratch, truth, o->problem->outcome->classes);
    const rx_family *family = rx_family_of(o->loss);
    double value = 0;
    for (size_t output = 0; output < o->loss->outputs; output++) {
        size_t own = family->multinomial ? output : o->loss->class_index;
        double share = totals[own] / o->total_weight, rest = 0;
        for (size_t k = 0; k < o->problem->outcome->classes; k++)
            rest += k == own ? 0 : totals[k] / o->total_weight;
        beta[output * o->width] = family->link(share, rest);
        value += family->null_loss(share, rest);
    }
    rx_set_reference_class(o, RX_NONE, beta);
    return value;
}

void rx_set_reference_class(const rx_objective *o, size_t reference, double *beta) {
    size_t outputs = o->loss->outputs;
    for (size_t j = 0; rx_family_of(o->loss)->multinomial && j < o->width; j++) {
        double base = reference == RX_NONE ? 0 : beta[reference * o->width + j];
        for (size_t k = 0; reference == RX_NONE && k < outputs; k++)
            base += beta[k * o->width + j] / (double)outputs;
        for (size_t k = 0; k < outputs; k++)
            beta[k * o->width + j] -= base;
    }
}
