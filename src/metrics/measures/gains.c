/* Reads the gains off rows that are already sorted, in one walk over their ties. */
#include "metrics/measures/gains.h"

#include "base/parallel.h"
#include "metrics/measures/costs.h"

/* Where only the labels count, whole ties short of row `goal` are passed by adding up their marks,
 * with no need to find where each of them ends. */
static void skip_towards(const rx_sorted_scores *order, size_t goal, rx_tie *tie) {
    size_t end = rx_min(goal, order->count - 1);
    while (end > tie->end && order->rows[end - 1].key == order->rows[end].key)
        end--;
    double tp = tie->tp + (double)rx_count_positives(order, tie->end, end);
    *tie = (rx_tie){.end = end, .tp = tp, .fp = (double)end - tp};
}

const rx_gain *rx_gains(rx_arena *arena, const rx_truth *truth, const rx_sorted_scores *order) {
    rx_gain *gains = RX_NEW(arena, rx_gain, RX_GAIN_STEPS);
    rx_tie tie = {0};
    double saved = 0, saved_by_tie = 0;
    for (size_t step = 0; step < RX_GAIN_STEPS && order->count; step++) {
        double rows = (order->positives + order->negatives) * ((double)(step + 1) / RX_GAIN_STEPS);
        if (!order->weights && !truth->costs && tie.tp + tie.fp < rows)
            skip_towards(order, (size_t)rows, &tie);
        while (tie.tp + tie.fp < rows && rx_next_tie(order, &tie))
            if (truth->costs) {
                saved_by_tie = rx_saved_by_flagging(truth, order, &tie);
                saved += saved_by_tie;
            }
        /* The share of the last tie that lies beyond the wanted rows is given back. */
        double excess = tie.tp + tie.fp - rows;
        double beyond = excess > 0 ? excess / (tie.positives + tie.negatives) : 0;
        gains[step] =
            (rx_gain){rows, tie.tp - beyond * tie.positives, saved - beyond * saved_by_tie};
    }
    return gains;
}
