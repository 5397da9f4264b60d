/* Learns each column's bins from training rows, and turns cells into bins. */
#include "base/dictionary.h"
#include "base/parallel.h"
#include "base/random.h"
#include "features/transform/evaluate.h"
#include "model/trees/forest.h"
#include "numeric/radix_sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CUTS = RX_TREE_BINS - 2, FEWEST_SHARED_BINS = 64, SAMPLED_ROWS = 100000 };

/* A distinct number, or a level's code, with the weight of its rows. */
typedef struct {
    double value, weight;
} frequency;

/* Rising. Of very many rows it takes one from each of equal stretches, at a scrambled place, since
 * a fixed stride could fall in step with the order of the file. */
static frequency *distinct_numbers(rx_arena *scratch, const rx_dataset *dataset,
                                   const rx_column *column, rx_rows rows, size_t *count) {
    size_t size = rx_min(rows.count, SAMPLED_ROWS);
    double *values = RX_NEW(scratch, double, size), *weights = RX_NEW(scratch, double, size);
    for (size_t i = 0; i < size; i++) {
        size_t first = i * rows.count / size, length = (i + 1) * rows.count / size - first;
        size_t row = rx_row_at(rows, first + (length > 1 ? rx_hash(&i, sizeof i, 0) % length : 0));
        values[i] = rx_number_at(column, row);
        weights[i] = rx_row_weight(&dataset->truth, row);
    }
    rx_sorted_row *sorted = RX_NEW(scratch, rx_sorted_row, size);
    size =
        rx_radix_sort(scratch, (rx_sort_input){.values = values, .step = 1, .rows = size}, sorted);
    frequency *distinct = RX_NEW(scratch, frequency, size);
    *count = 0;
    for (size_t i = size; i-- > 0;) {
        if (!*count || values[sorted[i].row] != distinct[*count - 1].value)
            distinct[(*count)++].value = values[sorted[i].row];
        distinct[*count - 1].weight += weights[sorted[i].row];
    }
    return distinct;
}

/* Each value gets a bin of its own if there are enough. Otherwise each bin gets an equal share of
 * the weight that is left, and a value with more than that share stands alone. Shared bins are as
 * many as the root of the rows, since finer ones would cost each node more than its rows do. */
static size_t place_cuts(const frequency *distinct, size_t count, size_t rows,
                         bool weights_count_rows, double *cuts) {
    double left = 0, in_bin = 0;
    for (size_t i = 0; i < count; i++)
        left += distinct[i].weight;
    double shared_bins = fmax(sqrt(weights_count_rows ? left : (double)rows), FEWEST_SHARED_BINS);
    size_t most = count > MOST_CUTS + 1 ? (size_t)fmin(shared_bins - 1, MOST_CUTS) : MOST_CUTS;
    size_t placed = 0;
    for (size_t i = 0; i + 1 < count && placed < most; i++) {
        in_bin += distinct[i].weight;
        double share = left / (double)(most + 1 - placed);
        if (count - 1 - i > most - placed && in_bin < share && distinct[i + 1].weight < share)
            continue;
        double middle = distinct[i].value / 2 + distinct[i + 1].value / 2;
        cuts[placed++] = middle < distinct[i + 1].value ? middle : distinct[i].value;
        left -= in_bin;
        in_bin = 0;
    }
    return placed;
}

static int commonest_first(const void *left, const void *right) {
    const frequency *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static const char **list_levels(rx_arena *arena, rx_arena *scratch, const rx_dataset *dataset,
                                const rx_column *column, rx_rows rows, size_t *count) {
    frequency *levels = RX_NEW(scratch, frequency, column->level_count);
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i);
        int32_t code = column->codes[row];
        if (code != RX_MISSING_LEVEL)
            levels[code] =
                (frequency){code, levels[code].weight + rx_row_weight(&dataset->truth, row)};
    }
    qsort(levels, column->level_count, sizeof *levels, commonest_first);
    const char **names = RX_NEW(arena, const char *, column->level_count);
    for (*count = 0; *count < column->level_count && levels[*count].weight > 0; ++*count)
        names[*count] = column->levels[(size_t)levels[*count].value];
    return names;
}

rx_binning rx_binning_learn(rx_arena *arena, const rx_dataset *dataset, const rx_column *column,
                            rx_rows rows) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_binning binning = {.name = column->name};
    if (column->kind == RX_COLUMN_NUMBER) {
        size_t count;
        const frequency *distinct = distinct_numbers(scratch, dataset, column, rows, &count);
        double cuts[MOST_CUTS];
        binning.count = place_cuts(distinct, count, rows.count, dataset->whole_weights, cuts);
        binning.cuts = rx_copy(arena, cuts, binning.count, sizeof *cuts);
    } else {
        binning.levels = list_levels(arena, scratch, dataset, column, rows, &binning.count);
    }
    rx_arena_free(scratch);
    return binning;
}

rx_binner rx_binner_new(rx_arena *arena, const rx_binning *binning, const rx_column *column) {
    if (binning->cuts) {
        double *cuts = RX_NEW(arena, double, RX_TREE_BINS - 1);
        for (size_t i = 0; i < RX_TREE_BINS - 1; i++)
            cuts[i] = i < binning->count ? binning->cuts[i] : INFINITY;
        return (rx_binner){column, .cuts = cuts};
    }
    rx_dictionary *known = rx_dictionary_new(arena);
    for (size_t i = 0; i < binning->count; i++)
        rx_dictionary_add(known, binning->levels[i], strlen(binning->levels[i]));
    size_t *of_level = RX_NEW(arena, size_t, column->level_count);
    for (size_t i = 0; i < column->level_count; i++)
        of_level[i] = rx_dictionary_find(known, column->levels[i], strlen(column->levels[i]));
    return (rx_binner){column, .of_level = of_level};
}

/* A binary search without branches, for several rows at once so that their loads overlap. */
static void bin_numbers(const rx_binner *binner, rx_rows rows, size_t first, size_t count,
                        uint8_t *bins) {
    enum { BLOCK = 512, AT_ONCE = 8 };
    const rx_column *column = binner->column;
    const double *cuts = binner->cuts;
    double values[BLOCK] = {0};
    for (size_t done = 0; done < count; done += AT_ONCE) {
        if (done % BLOCK == 0)
            rx_read_centred(rx_cells_of(column, 0), column->bytes,
                            rx_rows_slice(rows, first + done, rx_min(BLOCK, count - done)), values);
        const double *own = values + done % BLOCK;
        size_t below[AT_ONCE] = {0};
#pragma GCC unroll 8
        for (size_t step = RX_TREE_BINS / 2; step; step /= 2)
#pragma GCC unroll 8
            for (size_t i = 0; i < AT_ONCE; i++)
                below[i] += step * (own[i] > cuts[below[i] + step - 1]);
        uint8_t found[AT_ONCE];
#pragma GCC unroll 8
        for (size_t i = 0; i < AT_ONCE; i++)
            found[i] = (uint8_t)(isnan(own[i]) ? RX_MISSING_BIN : below[i] + 1);
        if (count - done >= AT_ONCE)
            memcpy(bins + done, found, AT_ONCE);
        else
            memcpy(bins + done, found, count - done);
    }
}

void rx_bin_cells(const rx_binner *binner, rx_rows rows, size_t first, size_t count,
                  uint8_t *bins) {
    if (binner->cuts) {
        bin_numbers(binner, rows, first, count, bins);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        int32_t code = binner->column->codes[rx_row_at(rows, first + i)];
        size_t place = code == RX_MISSING_LEVEL ? RX_NONE : binner->of_level[code];
        bins[i] = (uint8_t)(place < RX_TREE_BINS - 1 ? place + 1 : RX_MISSING_BIN);
    }
}
