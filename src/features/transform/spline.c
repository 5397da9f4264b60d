/* Evaluates cubic splines and places their knots. GSL's B-splines cannot serve, because they
 * refuse points beyond the boundary knots, and held-out rows have such points. */
#include "features/transform/spline.h"

#include "base/parallel.h"
#include "numeric/radix_sort.h"

#include <gsl/gsl_interp.h>
#include <math.h>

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

/* Returns the total of the copies. */
static double sort_values(rx_arena *arena, rx_weighted_value *values, size_t count) {
    rx_sorted_row *falling = RX_NEW(arena, rx_sorted_row, count);
    double *copies = RX_NEW(arena, double, count), total = 0;
    rx_radix_sort(arena,
                  (rx_sort_input){&values->value, sizeof *values / sizeof(double), .rows = count},
                  falling);
    for (size_t i = 0; i < count; i++)
        total += copies[i] = values[i].copies;
    for (size_t i = 0; i < count; i++)
        values[count - 1 - i] =
            (rx_weighted_value){rx_sorted_value(falling[i]), copies[falling[i].row]};
    rx_release(copies);
    rx_release(falling);
    return total;
}

/* Reads sorted values at rising ranks. */
typedef struct {
    const rx_weighted_value *values;
    size_t count, at;
    double before; /* the copies of the values before `at` */
} rank_reader;

/* Ranks count the copies from 0, and a fractional one is interpolated. */
static double value_at_rank(rank_reader *r, double rank) {
    while (r->before + r->values[r->at].copies <= rank && r->at + 1 < r->count)
        r->before += r->values[r->at++].copies;
    double through = r->before + r->values[r->at].copies;
    double here = r->values[r->at].value, next = r->values[rx_min(r->at + 1, r->count - 1)].value;
    return fmin(here + fmax(rank - (through - 1), 0) * (next - here), next);
}

size_t rx_spline_knots(rx_arena *arena, rx_weighted_value *values, size_t value_count,
                       double *knots, size_t count) {
    double total = sort_values(arena, values, value_count);
    double least = values[0].value, greatest = values[value_count - 1].value;
    rank_reader reader = {.values = values, .count = value_count};
    size_t kept = 0;
    knots[kept++] = least;
    for (size_t k = 1; k + 1 < count; k++) {
        double knot = value_at_rank(&reader, (total - 1) * (double)k / (double)(count - 1));
        if (knot > least && knot < greatest)
            knots[kept++] = knot;
    }
    knots[kept++] = greatest;
    return kept;
}

/* Distances are shares of the knots' range, so that no cube overflows. Beyond the last knot the
 * cubes would cancel and lose their digits, so the tangent is added instead. The values come in no
 * order, so the loop clamps them and does not branch. */
void rx_restricted_spline(const double *knots, size_t knot_count, size_t which, double *x,
                          size_t count) {
    double own = knots[which - 1], last = knots[knot_count - 1], before = knots[knot_count - 2];
    double range = last - knots[0], weight = (last - own) / (last - before);
    for (size_t i = 0; i < count; i++) {
        double from_own = x[i] > own ? x[i] : own, within = from_own < last ? from_own : last;
        double from_before = within > before ? within : before;
        double u = (within - own) / range, v = (from_before - before) / range;
        x[i] = range * (u * u * u - v * v * v * weight) + 3 * u * (u - v) * (from_own - within);
    }
}

double rx_restricted_spline_at(const double *knots, size_t knot_count, size_t which, double x) {
    rx_restricted_spline(knots, knot_count, which, &x, 1);
    return x;
}

size_t rx_restricted_knots(rx_arena *arena, rx_weighted_value *values, size_t value_count,
                           double *knots, size_t count) {
    double total = sort_values(arena, values, value_count);
    size_t distinct = 1, kept = 0;
    for (size_t i = 1; i < value_count; i++)
        distinct += values[i].value != values[i - 1].value;
    if (distinct < RX_LEAST_RESTRICTED_KNOTS)
        return 0;
    /* The outer knots' distance from the ends, in thousandths. With whole numbers until the last
     * division, a rank that should be whole is, and equal quantiles are exactly equal. */
    size_t outer = count == RX_LEAST_RESTRICTED_KNOTS ? 100
                   : count < RX_MOST_RESTRICTED_KNOTS ? 50
                                                      : 25;
    rank_reader reader = {.values = values, .count = value_count};
    for (size_t k = 0; k < count; k++) {
        size_t part = outer * (count - 1) + k * (1000 - 2 * outer), whole = 1000 * (count - 1);
        double knot = value_at_rank(&reader, (total - 1) * (double)part / (double)whole);
        if (kept == 0 || knot > knots[kept - 1])
            knots[kept++] = knot;
    }
    return kept < RX_LEAST_RESTRICTED_KNOTS ? 0 : kept;
}
