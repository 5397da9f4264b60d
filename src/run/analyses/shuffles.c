/* Lays the rows around a circle in random order, each as long as its weight. A shuffle gives every
 * row the donor that lies a certain share of the way round, and the shuffles' shares are evenly
 * spaced, which makes their mean steadier than that of independent shuffles. */
#include "run/analyses/shuffles.h"

#include "base/parallel.h"
#include "base/random.h"

#include <gsl/gsl_interp.h>
#include <math.h>

rx_shuffles rx_make_shuffles(rx_arena *arena, const rx_truth *truth, bool copies, size_t most,
                             uint64_t key) {
    size_t rows = truth->rows, count = truth->weights ? most : rx_min(most, rows - 1);
    rx_shuffles shuffles = {count, RX_NEW(arena, uint32_t, (count * rows))};
    uint32_t *order = RX_NEW(arena, uint32_t, rows);
    for (size_t k = 0; k < rows; k++)
        order[k] = (uint32_t)k;
    rx_shuffle(rx_random_new(arena, key), order, rows);
    double *starts = RX_NEW(arena, double, rows + 1);
    for (size_t k = 0; k < rows; k++)
        starts[k + 1] = starts[k] + rx_row_weight(truth, order[k]);

    for (size_t s = 0; s < count; s++) {
        /* At the middle of each step, the rows of one shuffle would be the donors of their own
         * donors in another. */
        double share = ((double)s + 0.25) / (double)count;
        for (size_t k = 0; k < rows; k++) {
            double own = rx_row_weight(truth, order[k]);
            double place = starts[k + 1] + share * (starts[rows] - (copies ? fmin(own, 1) : own));
            size_t donor = truth->weights
                               ? gsl_interp_bsearch(starts, fmod(place, starts[rows]), 0, rows)
                               : (k + 1 + (size_t)(share * (double)(rows - 1))) % rows;
            shuffles.donors[s * rows + order[k]] = order[donor];
        }
    }
    rx_release(order);
    rx_release(starts);
    return shuffles;
}
