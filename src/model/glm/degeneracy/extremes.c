/* Looks for extreme values and weights, without a pass over the design. */
#include "model/glm/degeneracy/extremes.h"

#include "model/glm/fit_helpers.h"

size_t rx_most_extreme_term(const rx_transform *transform) {
    double least = RX_EXTREME_STRETCH;
    size_t found = RX_NONE;
    for (size_t term = 1; term < rx_transform_width(transform); term++) {
        double stretch = rx_transform_term(transform, term).stretch;
        if (stretch > least) {
            least = stretch;
            found = term;
        }
    }
    return found;
}

/* They are extreme if most rows weigh next to nothing beside the mean. */
bool rx_has_extreme_weights(const rx_truth *truth) {
    if (!truth->weights)
        return false;
    double slight = rx_total_weight(truth) / (double)truth->rows / RX_EXTREME_STRETCH;
    size_t light = 0;
    for (size_t row = 0; row < truth->rows; row++)
        light += truth->weights[row] < slight;
    return 2 * light > truth->rows;
}

bool rx_needs_strict_rule(const rx_linear_problem *problem) {
    return !(problem->options.tolerance > 0) &&
           (rx_most_extreme_term(problem->transform) != RX_NONE ||
            rx_has_extreme_weights(&problem->sample.truth));
}
