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

/* Scores from logarithms of numbers that are in proportion to the classes' probabilities. */
void rx_scores_from_log_weights(rx_arena *arena, const rx_outcome *outcome,
                                const double *log_weights, rx_scores *scores);

#endif
