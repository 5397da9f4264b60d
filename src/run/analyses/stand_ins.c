/* Measures the association of pairs of columns, and joins close pairs into sets. */
#include "run/analyses/stand_ins.h"

#include "base/parallel.h"
#include "run/analyses/sampling.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { SAMPLE_ROWS = 2000, FEWEST_ROWS = 10, MOST_CELLS = 1 << 16 };

/* From about here on, collinearity distorts a model's estimates (Dormann and others, 2013). */
static const double CLOSE = 0.7;

/* The rows that have both cells. A level is given by its code. */
typedef struct {
    double *a, *b, *weights, total;
    size_t count;
} cell_pairs;

/* The share of the variance that is explained, and the degrees of freedom that this took. */
typedef struct {
    double share, df;
} explained;

static double cell_of(const rx_column *column, size_t row) {
    if (column->kind == RX_COLUMN_NUMBER)
        return rx_number_at(column, row);
    return column->codes[row] == RX_MISSING_LEVEL ? NAN : (double)column->codes[row];
}

/* Returns the weighted sum of squares that is left. */
static double centre(const cell_pairs *pairs, double *values) {
    double mean = gsl_stats_wmean(pairs->weights, 1, values, 1, pairs->count), squares = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        values[i] -= mean;
        squares += pairs->weights[i] * values[i] * values[i];
    }
    return squares;
}

static double *level_weights(rx_arena *arena, const cell_pairs *pairs, const double *codes,
                             size_t levels, double *present) {
    double *weights = RX_NEW(arena, double, levels);
    *present = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        *present += weights[(size_t)codes[i]] == 0;
        weights[(size_t)codes[i]] += pairs->weights[i];
    }
    return weights;
}

static explained number_by_number(const cell_pairs *pairs) {
    double squares = centre(pairs, pairs->a) * centre(pairs, pairs->b), products = 0;
    for (size_t i = 0; i < pairs->count; i++)
        products += pairs->weights[i] * pairs->a[i] * pairs->b[i];
    return (explained){products * products / squares, 1};
}

static explained number_by_levels(rx_arena *arena, const cell_pairs *pairs, size_t levels) {
    double squares = centre(pairs, pairs->a), present, between = 0;
    const double *weights = level_weights(arena, pairs, pairs->b, levels, &present);
    double *sums = RX_NEW(arena, double, levels);
    for (size_t i = 0; i < pairs->count; i++)
        sums[(size_t)pairs->b[i]] += pairs->weights[i] * pairs->a[i];
    for (size_t level = 0; level < levels; level++)
        between += weights[level] > 0 ? sums[level] * sums[level] / weights[level] : 0;
    return (explained){between / squares, present - 1};
}

static explained levels_by_levels(rx_arena *arena, const cell_pairs *pairs, size_t a_levels,
                                  size_t b_levels) {
    double a_present, b_present, sum = 0;
    const double *of_a = level_weights(arena, pairs, pairs->a, a_levels, &a_present);
    const double *of_b = level_weights(arena, pairs, pairs->b, b_levels, &b_present);
    double *table = RX_NEW(arena, double, (a_levels * b_levels));
    for (size_t i = 0; i < pairs->count; i++)
        table[(size_t)pairs->a[i] * b_levels + (size_t)pairs->b[i]] += pairs->weights[i];
    for (size_t i = 0; i < pairs->count; i++) {
        size_t a = (size_t)pairs->a[i], b = (size_t)pairs->b[i];
        sum += pairs->weights[i] * table[a * b_levels + b] / (of_a[a] * of_b[b]);
    }
    double fewer = fmin(a_present, b_present) - 1;
    return (explained){fewer > 0 ? (sum - 1) / fewer : 0, fmax(a_present, b_present) - 1};
}

double rx_association(rx_arena *scratch, const rx_dataset *dataset, rx_rows rows,
                      const rx_column *a, const rx_column *b) {
    if (!rx_holds_numbers_or_levels(a) || !rx_holds_numbers_or_levels(b) ||
        a->level_count * b->level_count > MOST_CELLS)
        return 0;
    const rx_column *first = a->kind == RX_COLUMN_NUMBER ? a : b, *second = first == a ? b : a;
    rx_arena *arena = rx_arena_new(scratch);
    cell_pairs pairs = {RX_NEW(arena, double, rows.count), RX_NEW(arena, double, rows.count),
                        .weights = RX_NEW(arena, double, rows.count)};
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i), at = pairs.count;
        pairs.a[at] = cell_of(first, row);
        pairs.b[at] = cell_of(second, row);
        pairs.weights[at] = rx_row_weight(&dataset->truth, row);
        if (!isnan(pairs.a[at]) && !isnan(pairs.b[at]))
            pairs.total += pairs.weights[pairs.count++];
    }
    explained found =
        second->kind == RX_COLUMN_NUMBER ? number_by_number(&pairs)
        : first->kind == RX_COLUMN_NUMBER
            ? number_by_levels(arena, &pairs, second->level_count)
            : levels_by_levels(arena, &pairs, first->level_count, second->level_count);
    rx_arena_free(arena);
    double n = rx_weights_are_copies(dataset) ? pairs.total : (double)pairs.count;
    double adjusted = 1 - (1 - found.share) * (n - 1) / (n - 1 - found.df); /* as R² is */
    return n - found.df >= FEWEST_ROWS && adjusted > 0 ? sqrt(fmin(adjusted, 1)) : 0;
}

size_t rx_find_stand_ins(rx_arena *arena, const rx_dataset *dataset,
                         const rx_column *const *columns, size_t count, rx_stand_ins **sets) {
    rx_rows rows = rx_sample_rows(arena, dataset, SAMPLE_ROWS, false);
    size_t *leader = RX_NEW(arena, size_t, count); /* the first column of each column's set */
    double *closest = RX_NEW(arena, double, count);
    for (size_t b = 0; b < count; b++) {
        leader[b] = b;
        for (size_t a = 0; a < b; a++) {
            double association = rx_association(arena, dataset, rows, columns[a], columns[b]);
            if (association < CLOSE)
                continue;
            size_t kept = rx_min(leader[a], leader[b]), joined = rx_max(leader[a], leader[b]);
            closest[kept] = fmax(association, fmax(closest[kept], closest[joined]));
            for (size_t c = 0; c <= b; c++)
                leader[c] = leader[c] == joined ? kept : leader[c];
        }
    }
    size_t found = 0;
    *sets = RX_NEW(arena, rx_stand_ins, count);
    for (size_t first = 0; first < count; first++) {
        rx_stand_ins set = {.closest = closest[first]};
        for (size_t c = first; c < count; c++)
            if (leader[c] == first)
                *RX_PUSH(arena, set.names, set.count) = columns[c]->name;
        if (set.count > 1)
            (*sets)[found++] = set;
    }
    return found;
}
