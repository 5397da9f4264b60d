/* What the logistic, softmax and one-against-rest types share. */
#ifndef RX_MODEL_TYPES_CLASSIFIER_H
#define RX_MODEL_TYPES_CLASSIFIER_H

#include "model/glm/loss.h"
#include "model/types/linear_model.h"

enum {
    RX_CLASSIFIER_ABILITIES = RX_FOR_TWO_CLASSES | RX_GIVES_PROBABILITIES | RX_LINEAR_ABILITIES |
                              RX_TAKES_BASIS | RX_TAKES_MINIMIZER
};

/* The logistic model of one class against all others. */
rx_status rx_fit_one_class(rx_arena *arena, const rx_linear_problem *problem, size_t class_index,
                           const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                           rx_error *error);

/* Fits for training rows of one class: the given intercepts, and no other term. They count as
 * separated, since no finite intercept is the best. */
void rx_fit_constant(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                     const double *intercepts, const rx_penalty *penalties, size_t count,
                     rx_linear_fit *fits);

static inline double rx_log_sigmoid(double log_odds) {
    return fmin(log_odds, 0) - log1p(exp(-fabs(log_odds)));
}

/* Scores from logarithms of numbers that are in proportion to the classes' probabilities. */
void rx_scores_from_log_weights(rx_arena *arena, const rx_outcome *outcome,
                                const double *log_weights, rx_scores *scores);
/* From such logarithms with many classes, log-odds with two, or a regression's predictions. */
void rx_scores_from_margins(rx_arena *arena, const rx_outcome *outcome, const double *margins,
                            rx_scores *scores);

/* A model with a margin for each class, each of which is a sum over the columns. */
typedef struct {
    const rx_predictor *predictor;
    const rx_scores *scores;
    const double *mean_margins; /* in the training rows */
    size_t columns, outputs;
} rx_margin_explainer;

/* Carries a row's shares of the margins, at [column * outputs + output], over to its score. */
rx_row_explanation rx_explain_margins(rx_arena *arena, const rx_margin_explainer *e,
                                      const double *shares, size_t position);

#endif
