/* Sums over rows, loss curves and the set-up of a fit, which all the linear solvers share. */
#include "model/glm/fit_helpers.h"

#include "model/glm/degeneracy/collinearity.h"

#include <math.h>

double rx_total_weight(const rx_truth *truth) {
    if (!truth->weights)
        return (double)truth->rows;
    double total = 0;
    for (size_t i = 0; i < truth->rows; i++)
        total += truth->weights[i];
    return total;
}

double rx_weighted_mean(const rx_truth *truth, const double *values) {
    /* Measured from the first value, so that equal values give exactly that value. */
    double sum = 0;
    for (size_t i = 0; i < truth->rows; i++)
        sum += rx_row_weight(truth, i) * (values[i] - values[0]);
    return values[0] + sum / rx_total_weight(truth);
}

const double *rx_numeric_targets(rx_arena *arena, const rx_outcome *outcome,
                                 const rx_truth *truth) {
    if (outcome->kind == RX_REGRESSION)
        return truth->values;
    double *targets = RX_NEW(arena, double, truth->rows);
    for (size_t i = 0; i < truth->rows; i++)
        targets[i] = truth->labels[i] == outcome->positive;
    return targets;
}

double *rx_margins_of(rx_arena *arena, const rx_design *design, const double *beta,
                      size_t outputs) {
    double *margins = RX_NEW(arena, double, outputs *rx_design_rows(design));
    rx_design_multiply(design, beta, outputs, margins);
    return margins;
}

typedef struct {
    const rx_loss *loss;
    const rx_truth *truth;
} loss_job;

static void add_block_loss(void *context, size_t first, size_t count, double *values,
                           double *sums) {
    const loss_job *job = context;
    sums[0] += rx_loss_block(job->loss, job->truth, first, count, values, NULL);
}

double rx_summed_loss(rx_arena *scratch, const rx_loss *loss, const rx_sample *sample,
                      const double *beta, double *gradient) {
    loss_job job = {loss, &sample->truth};
    double *sums = RX_NEW(scratch, double, loss->outputs);
    rx_design_pass(sample->design, beta, loss->outputs, add_block_loss, &job, sums, gradient);
    double sum = sums[0];
    rx_release(sums);
    return sum;
}

double rx_held_out_loss(rx_arena *scratch, const rx_linear_problem *problem, const rx_loss *loss,
                        const double *beta) {
    return problem->held_out ? rx_summed_loss(scratch, loss, problem->held_out, beta, NULL) : NAN;
}

void rx_extend_curve(rx_arena *arena, const rx_linear_problem *problem, rx_linear_fit *fit,
                     double loss, double held_out_loss, double gradient) {
    double total = rx_total_weight(&problem->sample.truth);
    *RX_PUSH(arena, fit->curve, fit->curve_length) = (rx_loss_point){
        .iteration = fit->iterations,
        .train_loss = loss / total,
        .test_loss =
            problem->held_out ? held_out_loss / rx_total_weight(&problem->held_out->truth) : NAN,
        .objective = fit->objective,
        .gradient_norm = gradient / total};
}

rx_sample rx_subsample_evenly(rx_arena *arena, const rx_sample *sample, size_t count) {
    const rx_truth *truth = &sample->truth;
    size_t stride = truth->rows / count;
    uint32_t *positions = RX_NEW(arena, uint32_t, count);
    rx_label *labels = truth->labels ? RX_NEW(arena, rx_label, count) : NULL;
    double *weights = truth->weights ? RX_NEW(arena, double, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        /* The offset varies, since files often repeat a pattern of rows. */
        size_t row = i * stride + (i * 2654435761U >> 8) % stride;
        positions[i] = (uint32_t)row;
        if (labels)
            labels[i] = truth->labels[row];
        if (weights)
            weights[i] = truth->weights[row];
    }
    return (rx_sample){.design = rx_design_subset(arena, sample->design, positions, count),
                       .truth = {.rows = count, .labels = labels, .weights = weights}};
}

bool *rx_dropped_terms(rx_arena *arena, const rx_linear_fit *fit) {
    bool *dropped = RX_NEW(arena, bool, fit->outputs * fit->width);
    for (size_t j = 0; fit->states && j < fit->outputs * fit->width; j++)
        dropped[j] = fit->states[j] == RX_TERM_DROPPED;
    return dropped;
}

rx_status rx_begin_fit(rx_arena *arena, const rx_linear_problem *problem, rx_penalty penalty,
                       rx_linear_fit *fit, rx_error *error) {
    size_t width = rx_design_width(problem->sample.design);
    *fit = (rx_linear_fit){.outputs = 1,
                           .width = width,
                           .beta = RX_NEW(arena, double, width),
                           .states = RX_NEW(arena, rx_term_state, width),
                           .penalty = penalty};
    bool *dropped = RX_NEW(arena, bool, width);
    for (size_t j = 0; problem->excluded && j < width; j++)
        dropped[j] = problem->excluded[j];
    if (penalty.l1 == 0 && penalty.l2 == 0)
        RX_TRY(rx_find_collinear(arena, problem, dropped, error));
    for (size_t j = 0; j < width; j++)
        fit->states[j] = dropped[j] ? RX_TERM_DROPPED : RX_TERM_FITTED;
    return RX_OK;
}

double *rx_intercept_contrast(rx_arena *arena, const rx_transform *transform) {
    size_t width = rx_transform_width(transform);
    double *contrast = RX_NEW(arena, double, width);
    contrast[0] = 1;
    for (size_t j = 1; j < width; j++) {
        rx_term term = rx_transform_term(transform, j);
        contrast[j] = -term.centre / term.scale;
    }
    return contrast;
}

void rx_score_margins(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                      const double *margins, rx_scores *scores) {
    (void)arena, (void)fit, (void)outcome;
    scores->width = 1;
    scores->raw = margins;
    scores->probability = scores->log_odds = NULL;
}

bool rx_has_one_output(const rx_linear_fit *fit, const rx_outcome *outcome) {
    return fit->outputs == 1 && outcome->kind != RX_MANY_CLASSES;
}
