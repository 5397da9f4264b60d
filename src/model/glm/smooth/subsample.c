/* Systematic sampling of rows with unequal probabilities, and the weights that correct for them. */
#include "model/glm/smooth/subsample.h"

#include "model/glm/fit_helpers.h"

#include <math.h>

/* The importance from which a row is certain to be taken. A probability cannot exceed 1, so each
 * round gives the excess of such rows to the others. */
static double certain_importance(size_t rows, const double *importance, size_t count) {
    double level = INFINITY;
    for (size_t round = 0, certain_before = 0; round < 4; round++) {
        double others = 0;
        size_t certain = 0;
        for (size_t row = 0; row < rows; row++) {
            certain += importance[row] >= level;
            others += importance[row] >= level ? 0 : importance[row];
        }
        if (certain >= count || !(others > 0) || (round > 0 && certain == certain_before))
            break;
        certain_before = certain;
        level = others / (double)(count - certain);
    }
    return level;
}

rx_sample rx_subsample_by_importance(rx_arena *arena, const rx_sample *sample,
                                     const double *weights, const double *importance,
                                     size_t count) {
    const rx_truth *truth = &sample->truth;
    double level = certain_importance(truth->rows, importance, count);
    size_t room = count + 2, taken = 0;
    uint32_t *positions = RX_NEW(arena, uint32_t, room);
    double *new_weights = RX_NEW(arena, double, room);
    rx_label *labels = RX_NEW(arena, rx_label, room);
    /* One row for each unit of summed chance, from the first row on. Its place within the unit
     * moves by the golden ratio, since files often repeat a pattern of rows. */
    double accumulated = 0, place = 0;
    for (size_t row = 0; row < truth->rows && taken < room; row++) {
        bool certain = importance[row] >= level;
        double chance = certain ? 1 : importance[row] / level;
        if (!certain) {
            accumulated += chance;
            if (accumulated < place)
                continue;
            accumulated -= 1;
            place = fmod(place + 0.6180339887498949, 1);
        }
        positions[taken] = (uint32_t)row;
        new_weights[taken] = chance > 0 ? (weights ? weights[row] : 1) / chance : 0;
        labels[taken++] = truth->labels ? truth->labels[row] : 0;
    }
    return (rx_sample){.design = rx_design_subset(arena, sample->design, positions, taken),
                       .truth = {.rows = taken, .labels = labels, .weights = new_weights}};
}

rx_sample rx_subsample_by_class(rx_arena *arena, const rx_sample *sample, size_t classes,
                                size_t singled_out, size_t count) {
    const rx_truth *truth = &sample->truth;
    double *totals = rx_class_totals(arena, truth, classes);
    if (singled_out != RX_NONE) {
        double rest = 0;
        for (size_t k = 0; k < classes; k++)
            rest += k == singled_out ? 0 : totals[k];
        for (size_t k = 0; k < classes; k++)
            totals[k] = k == singled_out ? totals[k] : rest;
    }
    double *importance = RX_NEW(arena, double, truth->rows);
    for (size_t row = 0; row < truth->rows; row++)
        importance[row] = rx_row_weight(truth, row) / totals[truth->labels[row]];
    rx_sample subsample =
        rx_subsample_by_importance(arena, sample, truth->weights, importance, count);
    rx_release(importance);
    return subsample;
}
