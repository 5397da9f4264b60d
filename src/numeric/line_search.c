/* Finds the root of a convex function's slope along a line. */
#include "numeric/line_search.h"

#include <math.h>

enum { MAX_TRIALS = 80 };

/* Newton's method, which is exact once it is in the right piece, kept within a bracket. */
double rx_line_minimum(rx_line_slope slope_at, const void *context) {
    double low = 0, high = INFINITY, step = 1;
    for (int trial = 0; trial < MAX_TRIALS; trial++) {
        double curvature = 0, slope = slope_at(context, step, &curvature);
        if (fabs(slope) <= 1e-4 * step * curvature || high - low <= 1e-9 * low)
            break;
        *(slope < 0 ? &low : &high) = step;
        step -= slope / curvature;
        if (!(step > low && step < high))
            step = isinf(high) ? 2 * low : (low + high) / 2;
    }
    return step;
}
