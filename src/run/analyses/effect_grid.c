/* Chooses the values of a column at which its effect is computed. */
#include "run/analyses/effect_grid.h"

#include "numeric/radix_sort.h"

#include <gsl/gsl_sort.h>
#include <math.h>

static const double TAIL = 0.025;

static rx_effect_grid level_grid(rx_arena *arena, const rx_dataset *dataset,
                                 const rx_column *column) {
    rx_effect_grid grid = {.values = RX_NEW(arena, double, column->level_count),
                           .shares = RX_NEW(arena, double, column->level_count)};
    double total = 0;
    for (size_t row = 0; row < dataset->own_rows; row++)
        if (column->codes[row] != RX_MISSING_LEVEL) {
            grid.shares[column->codes[row]] += rx_row_weight(&dataset->truth, row);
            total += rx_row_weight(&dataset->truth, row);
        }
    for (size_t level = 0; level < column->level_count; level++)
        if (grid.shares[level] > 0) {
            grid.values[grid.count] = (double)level;
            grid.shares[grid.count++] = grid.shares[level] / total;
        }
    return grid;
}

/* Lists the distinct numbers, but stops at one more than RX_MOST_DISTINCT_NUMBERS. */
static size_t distinct_numbers(const rx_dataset *dataset, const rx_column *column, double *values) {
    size_t count = 0;
    for (size_t row = 0; row < dataset->own_rows && count <= RX_MOST_DISTINCT_NUMBERS; row++) {
        double value = rx_number_at(column, row);
        size_t at = 0;
        while (at < count && values[at] != value)
            at++;
        if (at == count && !isnan(value))
            values[count++] = value;
    }
    gsl_sort(values, 1, count);
    return count;
}

/* The rows at one end of a column. The values of the lower end are negated. */
typedef struct {
    double *values, *weights, weight;
    size_t count;
} tail;

static void add_to_tail(rx_arena *arena, tail *to, double value, double weight) {
    to->values = rx_grow(arena, to->values, to->count + 1, sizeof value);
    to->values[to->count] = value;
    *RX_PUSH(arena, to->weights, to->count) = weight;
    to->weight += weight;
}

/* The value at `place`, counted from 0 at the tail's end, with a row of weight w taking w places.
 * Between two places it is interpolated, as R's quantile() does by default. */
static double value_at(rx_arena *arena, const tail *from, double place) {
    rx_sorted_row *sorted = RX_NEW(arena, rx_sorted_row, from->count);
    rx_radix_sort(arena, (rx_sort_input){from->values, 1, .rows = from->count}, sorted);
    double neighbours[2], passed = 0;
    for (size_t side = 0, at = 0; side < 2; side++) {
        while (at + 1 < from->count &&
               passed + from->weights[sorted[at].row] <= floor(place) + (double)side)
            passed += from->weights[sorted[at++].row];
        neighbours[side] = rx_sorted_value(sorted[at]);
    }
    return neighbours[0] + (place - floor(place)) * (neighbours[1] - neighbours[0]);
}

/* Finds the two quantiles by sorting only the rows at or beyond `bounds`. False if those are too
 * few to hold the quantiles. */
static bool quantiles_beyond(rx_arena *arena, const rx_dataset *dataset, const rx_column *column,
                             const double bounds[2], double range[2]) {
    size_t rows = dataset->own_rows;
    /* Weights that do not count rows are scaled to a mean of 1. */
    double unit = dataset->whole_weights ? 1 : 0, total = 0;
    for (size_t row = 0; !dataset->whole_weights && row < rows; row++)
        unit += rx_row_weight(&dataset->truth, row) / (double)rows;
    tail tails[2] = {0};
    for (size_t row = 0; row < rows; row++) {
        double value = rx_number_at(column, row);
        double weight = dataset->truth.weights ? dataset->truth.weights[row] / unit : 1;
        total += isnan(value) ? 0 : weight;
        if (value <= bounds[0])
            add_to_tail(arena, &tails[0], -value, weight);
        if (value >= bounds[1])
            add_to_tail(arena, &tails[1], value, weight);
    }
    double place = TAIL * fmax(total - 1, 0);
    if (bounds[0] < INFINITY && fmin(tails[0].weight, tails[1].weight) < place + 2)
        return false;
    range[0] = 0 - value_at(arena, &tails[0], place);
    range[1] = value_at(arena, &tails[1], place);
    return true;
}

/* A few hundred rows tell roughly where the tails begin, which spares sorting the whole column. */
static void central_range(rx_arena *arena, const rx_dataset *dataset, const rx_column *column,
                          double range[2]) {
    enum { PROBES = 800 };
    const size_t in_a_tail = PROBES / 20;
    double probes[PROBES];
    size_t count = 0;
    for (size_t i = 0; dataset->own_rows > PROBES && i < PROBES; i++) {
        probes[count] = rx_number_at(column, i * (dataset->own_rows / (size_t)PROBES));
        if (!isnan(probes[count]))
            count++;
    }
    gsl_sort(probes, 1, count);
    rx_arena *scratch = rx_arena_new(arena);
    if (count <= in_a_tail ||
        !quantiles_beyond(scratch, dataset, column,
                          (double[]){probes[in_a_tail], probes[count - 1 - in_a_tail]}, range))
        quantiles_beyond(scratch, dataset, column, (double[]){INFINITY, -INFINITY}, range);
    rx_arena_free(scratch);
}

/* Each row counts for the nearest value. One that lies over `reach` beyond the ends counts for
 * none, lest the tails look like crowds. */
static void measure_shares(const rx_dataset *dataset, const rx_column *column, rx_rows sample,
                           double reach, rx_effect_grid *grid) {
    double total = 0;
    for (size_t i = 0; i < sample.count; i++) {
        size_t row = rx_row_at(sample, i), at = 0;
        double value = rx_number_at(column, row), weight = rx_row_weight(&dataset->truth, row);
        for (size_t k = 1; k < grid->count; k++)
            at += value > grid->values[k - 1] / 2 + grid->values[k] / 2;
        total += isnan(value) ? 0 : weight;
        if (fabs(value - grid->values[at]) <= reach)
            grid->shares[at] += weight;
    }
    for (size_t at = 0; total > 0 && at < grid->count; at++)
        grid->shares[at] /= total;
}

rx_effect_grid rx_effect_grid_of(rx_arena *arena, const rx_dataset *dataset,
                                 const rx_column *column, rx_rows sample) {
    if (column->kind == RX_COLUMN_LEVELS)
        return level_grid(arena, dataset, column);
    rx_effect_grid grid = {.values = RX_NEW(arena, double, RX_EFFECT_STEPS),
                           .shares = RX_NEW(arena, double, RX_EFFECT_STEPS)};
    grid.count = distinct_numbers(dataset, column, grid.values);
    double reach = 0;
    if (grid.count > RX_MOST_DISTINCT_NUMBERS) {
        double range[2] = {0};
        central_range(arena, dataset, column, range);
        double step = (range[1] - range[0]) / (RX_EFFECT_STEPS - 1);
        grid.count = step > 0 ? RX_EFFECT_STEPS : 1;
        for (size_t at = 0; at < grid.count; at++)
            grid.values[at] = at + 1 == grid.count ? range[1] : range[0] + (double)at * step;
        reach = 0.501 * step;
    }
    measure_shares(dataset, column, sample, reach, &grid);
    return grid;
}
