/* Helps the logistic, softmax and one-against-rest types. It fits one class against the rest, fits
 * a constant, and turns unnormalised log-probabilities into scores. */
#include "model/types/classifier.h"

#include "base/parallel.h"
#include "minimize/point.h"
#include "model/glm/fit_helpers.h"

void rx_fit_constant(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                     const double *intercepts, const rx_penalty *penalties, size_t count,
                     rx_linear_fit *fits) {
    size_t width = rx_design_width(problem->sample.design), size = loss->outputs * width;
    double *gradient = RX_NEW(arena, double, size);
    for (rx_linear_fit *fit = fits; fit < fits + count; fit++) {
        *fit = (rx_linear_fit){.outputs = loss->outputs,
                               .width = width,
                               .beta = RX_NEW(arena, double, size),
                               .penalty = penalties[fit - fits],
                               .solver = "none",
                               .separated = true};
        for (size_t iteration = problem->trace ? 0 : 1; iteration <= 1; iteration++) {
            for (size_t k = 0; iteration == 1 && k < loss->outputs; k++)
                fit->beta[k * width] = intercepts[k];
            fit->iterations = iteration;
            fit->objective = rx_summed_loss(arena, loss, &problem->sample, fit->beta, gradient);
            if (problem->trace)
                rx_extend_curve(arena, problem, fit, fit->objective,
                                rx_held_out_loss(arena, problem, loss, fit->beta),
                                rx_largest_entry(size, gradient));
        }
    }
    rx_release(gradient);
}

rx_status rx_fit_one_class(rx_arena *arena, const rx_linear_problem *problem, size_t class_index,
                           const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                           rx_error *error) {
    rx_loss loss = {RX_LOSS_LOGISTIC, 1, class_index};
    const rx_truth *truth = &problem->sample.truth;
    bool has_class = false, has_others = false;
    for (size_t row = 0; row < truth->rows && !(has_class && has_others); row++)
        if (rx_row_weight(truth, row) > 0)
            *(truth->labels[row] == class_index ? &has_class : &has_others) = true;
    if (has_class && has_others)
        return rx_fit_loss(arena, problem, &loss, penalties, count, fits, error);
    double intercept = has_class ? -RX_ABSENT_MARGIN : RX_ABSENT_MARGIN;
    rx_fit_constant(arena, problem, &loss, &intercept, penalties, count, fits);
    return RX_OK;
}

/* Sums are taken relative to the highest weight, and for that class's own odds relative to the
 * second highest, so that none overflows or loses its digits to a subtraction. */
static void find_log_odds(size_t classes, size_t stride, const double *log_weights,
                          double *log_odds) {
    size_t end = classes * stride, top = 0;
    double second = -INFINITY, others = 0;
    for (size_t at = stride; at < end; at += stride) {
        second = fmax(second, fmin(log_weights[at], log_weights[top]));
        top = log_weights[at] > log_weights[top] ? at : top;
    }
    for (size_t at = 0; at < end; at += stride)
        others += log_odds[at] = at == top ? 0 : exp(log_weights[at] - second);
    double highest = log_weights[top], shrink = exp(second - highest);
    for (size_t at = 0; at < end; at += stride)
        log_odds[at] = log_weights[at] - highest - log1p((others - log_odds[at]) * shrink);
    /* A class that ties with the first keeps the very same odds. */
    for (size_t at = 0; at < end; at += stride)
        if (log_weights[at] == highest)
            log_odds[at] = highest - second - log(others);
}

enum { ROWS_A_JOB = 1024 };

typedef struct {
    size_t classes, rows;
    const double *log_weights;
    double *log_odds;
} odds_job;

static void find_block_log_odds(void *context, size_t block, size_t worker) {
    (void)worker;
    const odds_job *job = context;
    for (size_t row = block * ROWS_A_JOB; row < rx_min(job->rows, (block + 1) * ROWS_A_JOB); row++)
        find_log_odds(job->classes, job->rows, job->log_weights + row, job->log_odds + row);
}

void rx_scores_from_log_weights(rx_arena *arena, const rx_outcome *outcome,
                                const double *log_weights, rx_scores *scores) {
    size_t rows = scores->rows;
    scores->width = rx_score_columns(outcome);
    double *log_odds = RX_NEW(arena, double, scores->width *rows);
    if (outcome->kind == RX_TWO_CLASSES) {
        const double *positive = log_weights + outcome->positive * rows;
        const double *negative = log_weights + (1 - outcome->positive) * rows;
        for (size_t row = 0; row < rows; row++)
            log_odds[row] = positive[row] - negative[row];
    } else {
        rx_parallel_for(rx_blocks(rows, ROWS_A_JOB), find_block_log_odds,
                        &(odds_job){outcome->classes, rows, log_weights, log_odds});
    }
    rx_scores_from_log_odds(arena, log_odds, scores);
}

void rx_scores_from_margins(rx_arena *arena, const rx_outcome *outcome, const double *margins,
                            rx_scores *scores) {
    if (outcome->kind == RX_MANY_CLASSES)
        rx_scores_from_log_weights(arena, outcome, margins, scores);
    else if (outcome->kind == RX_TWO_CLASSES)
        rx_scores_from_log_odds(arena, margins, scores);
    else
        scores->raw = margins;
}
