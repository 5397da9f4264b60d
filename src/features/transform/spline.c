/* Evaluates cubic B-splines and places their knots. GSL's B-splines cannot serve, because they
 * refuse points beyond the boundary knots, and held-out rows have such points. */
#include "features/transform/spline.h"

#include "base/parallel.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>

double rx_spline_cubic_at(const double *knots, size_t knot_count, size_t which, double x) {
    size_t last = knot_count - 1, at = gsl_interp_bsearch(knots, x, 0, last);
    if (which < at || which > at + RX_SPLINE_DEGREE || knots[0] == knots[last])
        return 0;
    /* The Cox-de Boor recurrence for the functions at .. at + 3, with the end knots repeated. */
    double basis[RX_SPLINE_DEGREE + 1] = {1};
    for (size_t degree = 1; degree <= RX_SPLINE_DEGREE; degree++) {
        double carried = 0;
        for (size_t r = 0; r < degree; r++) {
            size_t upper = at + r + 1;
            double right = knots[rx_min(upper, last)],
                   left = knots[upper > degree ? upper - degree : 0];
            double share = basis[r] / (right - left);
            basis[r] = carried + (right - x) * share;
            carried = (x - left) * share;
        }
        basis[degree] = carried;
    }
    return basis[which - at];
}

/* At a boundary knot the outermost B-spline is 1 and all others are 0. Only it and its neighbour
 * have a slope there, and the two slopes cancel. */
double rx_spline_at(const double *knots, size_t knot_count, size_t which, double x) {
    size_t last = knot_count - 1, outermost = last - 1 + RX_SPLINE_DEGREE;
    if (knots[0] == knots[last] || (x >= knots[0] && x <= knots[last]))
        return rx_spline_cubic_at(knots, knot_count, which, x);
    if (x < knots[0])
        return which == 1 ? RX_SPLINE_DEGREE * (x - knots[0]) / (knots[1] - knots[0]) : 0;
    double rise = RX_SPLINE_DEGREE * (x - knots[last]) / (knots[last] - knots[last - 1]);
    return which == outermost ? 1 + rise : which + 1 == outermost ? -rise : 0;
}

static int by_value(const void *left, const void *right) {
    double a = ((const rx_weighted_value *)left)->value,
           b = ((const rx_weighted_value *)right)->value;
    return (a > b) - (a < b);
}

size_t rx_spline_knots(rx_weighted_value *values, size_t value_count, double *knots, size_t count) {
    qsort(values, value_count, sizeof *values, by_value);
    double total = 0, least = values[0].value, greatest = values[value_count - 1].value;
    for (size_t i = 0; i < value_count; i++)
        total += values[i].copies;

    size_t kept = 0, at = 0;
    double through = values[0].copies; /* the copies of values[0 .. at] */
    knots[kept++] = least;
    for (size_t k = 1; k + 1 < count; k++) {
        double rank = (total - 1) * (double)k / (double)(count - 1);
        while (through <= rank && at + 1 < value_count)
            through += values[++at].copies;
        double here = values[at].value, next = values[rx_min(at + 1, value_count - 1)].value;
        double knot = fmin(here + fmax(rank - (through - 1), 0) * (next - here), next);
        if (knot > least && knot < greatest)
            knots[kept++] = knot;
    }
    knots[kept++] = greatest;
    return kept;
}
