/* Takes stock of a dataset for `init`: its classes, its kinds of features, and any column that
 * separates the classes. */
#include "cli/advice.h"

#include "base/parallel.h"

#include <math.h>

enum { MOST_CODES = 10, ROWS_PER_CODE = 5 };

bool rx_target_looks_like_classes(const rx_dataset *dataset) {
    double values[MOST_CODES];
    size_t distinct = 0;
    bool whole = true;
    for (size_t row = 0; row < dataset->rows; row++) {
        double value = dataset->truth.values[row];
        size_t at = 0;
        while (at < distinct && values[at] != value)
            at++;
        if (at == MOST_CODES)
            return false;
        if (at == distinct)
            values[distinct++] = value;
        whole &= value == floor(value);
    }
    return distinct <= 2 || (whole && dataset->rows >= ROWS_PER_CODE * distinct);
}

static rx_separation separation_by_levels(rx_arena *arena, const rx_dataset *dataset,
                                          const rx_column *column) {
    size_t classes = dataset->outcome.classes, slots = column->level_count + 1;
    /* With this many levels some must lack a class, and by chance each could hold only one. */
    if (column->level_count * classes > dataset->rows)
        return RX_VALUES_LACK_A_CLASS;
    bool *met = RX_NEW(arena, bool, (slots * classes));
    size_t *classes_met = RX_NEW(arena, size_t, slots);
    for (size_t row = 0; row < dataset->rows; row++) {
        size_t slot = (size_t)(column->codes[row] - RX_MISSING_LEVEL);
        bool *pair = &met[slot * classes + dataset->truth.labels[row]];
        classes_met[slot] += !*pair;
        *pair = true;
    }
    bool all_pure = classes_met[0] <= 1, some_lack = false;
    for (size_t slot = 1; slot < slots; slot++) {
        all_pure &= classes_met[slot] <= 1;
        some_lack |= classes_met[slot] > 0 && classes_met[slot] < classes;
    }
    if (all_pure)
        return RX_CLASSES_SEPARATE;
    return some_lack ? RX_VALUES_LACK_A_CLASS : RX_CLASSES_OVERLAP;
}

static rx_separation separation_by_numbers(rx_arena *arena, const rx_dataset *dataset,
                                           const rx_column *column) {
    size_t classes = dataset->outcome.classes;
    double *low = RX_NEW(arena, double, classes), *high = RX_NEW(arena, double, classes);
    for (size_t c = 0; c < classes; c++) {
        low[c] = INFINITY;
        high[c] = -INFINITY;
    }
    for (size_t row = 0; row < dataset->rows; row++) {
        rx_label label = dataset->truth.labels[row];
        low[label] = fmin(low[label], rx_number_at(column, row));
        high[label] = fmax(high[label], rx_number_at(column, row));
    }
    bool touch = column->missing_count > 0;
    for (size_t a = 0; a < classes; a++)
        for (size_t b = 0; b < a; b++) {
            if (high[a] > low[b] && high[b] > low[a])
                return RX_CLASSES_OVERLAP;
            touch |= high[a] == low[b] || high[b] == low[a];
        }
    return touch ? RX_VALUES_LACK_A_CLASS : RX_CLASSES_SEPARATE;
}

static void note_separation(rx_arena *arena, const rx_dataset *dataset, const rx_column *column,
                            rx_advice *advice) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_separation found = column->kind == RX_COLUMN_LEVELS
                              ? separation_by_levels(scratch, dataset, column)
                              : separation_by_numbers(scratch, dataset, column);
    rx_arena_free(scratch);
    if (found > advice->separation) {
        advice->separation = found;
        advice->separating_column = column->name;
    }
}

static void note_feature(rx_arena *arena, const rx_dataset *dataset, const rx_column *column,
                         rx_advice *advice) {
    if (column->kind == RX_COLUMN_TEXT || column->kind == RX_COLUMN_LEVELS)
        *RX_PUSH(arena, advice->counted_columns, advice->counted_column_count) = column->name;
    if (column->kind == RX_COLUMN_TEXT) {
        advice->has_text = true;
        return;
    }
    if (column->kind == RX_COLUMN_SPARSE) {
        advice->has_sparse = true;
        advice->terms += column->sparse.width;
        return;
    }
    *RX_PUSH(arena, advice->tree_columns, advice->tree_column_count) = column->name;
    advice->number_count += column->kind == RX_COLUMN_NUMBER;
    advice->terms += column->kind == RX_COLUMN_NUMBER
                         ? 1
                         : rx_max(column->level_count, 1) - 1 + (column->missing_count > 0);
    if (dataset->outcome.kind != RX_REGRESSION)
        note_separation(arena, dataset, column, advice);
}

rx_advice rx_advise(rx_arena *arena, const rx_dataset *dataset) {
    rx_advice advice = {.smallest = dataset->rows, .largest = dataset->rows};
    size_t classes = dataset->outcome.classes;
    if (dataset->outcome.kind != RX_REGRESSION) {
        size_t *rows = RX_NEW(arena, size_t, classes);
        for (size_t row = 0; row < dataset->rows; row++)
            rows[dataset->truth.labels[row]]++;
        advice.largest = 0;
        for (size_t c = 0; c < classes; c++) {
            advice.smallest = rx_min(advice.smallest, rows[c]);
            advice.largest = rx_max(advice.largest, rows[c]);
        }
        advice.positives =
            dataset->outcome.kind == RX_TWO_CLASSES ? rows[dataset->outcome.positive] : 0;
    }
    for (size_t i = 0; i < dataset->column_count; i++)
        if (dataset->columns[i].is_feature)
            note_feature(arena, dataset, &dataset->columns[i], &advice);
    return advice;
}
