/* The table of basis functions: the kinds of factor that a term can make of a numeric column. */
#include "base/parallel.h"
#include "features/transform/products.h"
#include "features/transform/spline.h"

#include <math.h>

/* A row's value, with the training mean in place of a missing one. */
static double imputed(const rx_feature_input *input, const rx_column *column, size_t row) {
    double cell = rx_number_at(column, row);
    return isnan(cell) ? input->mean : cell;
}

/* High powers call pow(), since the rounding errors of repeated products would cost a digit. */
static double power_of(double x, size_t n) {
    return n == 1 ? x : n == 2 ? x * x : n == 3 ? x * x * x : pow(x, (double)n);
}

static void times_power(const rx_feature_input *input, size_t index, const rx_column *column,
                        rx_rows rows, double *values) {
    for (size_t i = 0; i < rows.count; i++)
        values[i] *= power_of(imputed(input, column, rx_row_at(rows, i)), index);
}

static void times_log(const rx_feature_input *input, size_t index, const rx_column *column,
                      rx_rows rows, double *values) {
    for (size_t i = 0; i < rows.count; i++)
        values[i] *= power_of(log(imputed(input, column, rx_row_at(rows, i))), index);
}

static void times_bspline(const rx_feature_input *input, size_t index, const rx_column *column,
                          rx_rows rows, double *values) {
    for (size_t i = 0; i < rows.count; i++)
        values[i] *= rx_spline_at(input->knots, input->knot_count, index,
                                  imputed(input, column, rx_row_at(rows, i)));
}

static void times_continued_cubic(const rx_feature_input *input, size_t index,
                                  const rx_column *column, rx_rows rows, double *values) {
    for (size_t i = 0; i < rows.count; i++)
        values[i] *= rx_spline_cubic_at(input->knots, input->knot_count, index,
                                        imputed(input, column, rx_row_at(rows, i)));
}

static void times_restricted(const rx_feature_input *input, size_t index, const rx_column *column,
                             rx_rows rows, double *values) {
    enum { BLOCK = 256 };
    double spline[BLOCK];
    for (size_t first = 0; first < rows.count; first += BLOCK) {
        size_t count = rx_min(BLOCK, rows.count - first);
        for (size_t i = 0; i < count; i++)
            spline[i] = imputed(input, column, rx_row_at(rows, first + i));
        rx_restricted_spline(input->knots, input->knot_count, index, spline, count);
        for (size_t i = 0; i < count; i++)
            values[first + i] *= spline[i];
    }
}

static void times_missing(const rx_feature_input *input, size_t index, const rx_column *column,
                          rx_rows rows, double *values) {
    (void)input;
    (void)index;
    for (size_t i = 0; i < rows.count; i++)
        values[i] *= isnan(rx_number_at(column, rx_row_at(rows, i))) ? 1 : 0;
}

static size_t count_indicators(const rx_feature_input *input) {
    return !input->seldom_missing;
}

static size_t count_restricted(const rx_feature_input *input) {
    return input->knot_count ? input->knot_count - 2 : 0;
}

static size_t count_bsplines(const rx_feature_input *input) {
    return input->knot_count ? input->knot_count - 2 + RX_SPLINE_DEGREE : 0;
}

const rx_basis rx_bases[RX_BASIS_KINDS] = {
    [RX_BASIS_POWER] = {.saved_key = "power", .multiply = times_power},
    [RX_BASIS_LOG] = {"log_power", "log", times_log, .needs_positive = true},
    [RX_BASIS_BSPLINE] = {"tangent_spline", "bs", times_bspline, .count = count_bsplines,
                          .needs_format_2 = true},
    [RX_BASIS_CONTINUED_CUBIC] = {"spline", "bs", times_continued_cubic, .count = count_bsplines},
    [RX_BASIS_RESTRICTED] = {"restricted_spline", NULL, times_restricted, .count = count_restricted,
                             .primed = true, .needs_format_2 = true},
    [RX_BASIS_MISSING] = {"missing", NULL, times_missing, .count = count_indicators,
                          .needs_format_2 = true},
};
