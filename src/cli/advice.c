/* Judges from a dataset whether `init` should propose classes, a penalty and class weights. */
#include "cli/advice.h"

#include "base/parallel.h"

#include <math.h>

enum {
    MOST_CODES = 10,
    ROWS_PER_CODE = 5,
    ROWS_PER_TERM = 10, /* of the smallest class: the usual rule of events per variable */
    MOST_FREE_TERMS = 25,
    IMBALANCE = 5
};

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

/* Whether some level occurs in one of the two classes alone. */
static bool levels_separate(rx_arena *arena, const rx_dataset *dataset, const rx_column *column) {
    enum { BOTH = 3 };
    unsigned *classes = RX_NEW(arena, unsigned, column->level_count);
    for (size_t row = 0; row < dataset->rows; row++)
        if (column->codes[row] != RX_MISSING_LEVEL)
            classes[column->codes[row]] |= 1U << dataset->truth.labels[row];
    for (size_t level = 0; level < column->level_count; level++)
        if (classes[level] && classes[level] != BOTH)
            return true;
    return false;
}

/* Whether the two classes' ranges at most touch. */
static bool numbers_separate(const rx_dataset *dataset, const rx_column *column) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t row = 0; row < dataset->rows; row++) {
        rx_label label = dataset->truth.labels[row];
        low[label] = fmin(low[label], rx_number_at(column, row));
        high[label] = fmax(high[label], rx_number_at(column, row));
    }
    return high[0] <= low[1] || high[1] <= low[0];
}

static const char *reason_for_penalty(rx_arena *arena, const rx_dataset *dataset, size_t smallest) {
    size_t terms = 0;
    bool separated = false, two_classes = dataset->outcome.kind == RX_TWO_CLASSES;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        if (!column->is_feature)
            continue;
        if (column->kind == RX_COLUMN_TEXT)
            return "text makes a term of every word";
        if (column->kind == RX_COLUMN_SPARSE) {
            terms += column->sparse.width;
        } else if (column->kind == RX_COLUMN_LEVELS) {
            terms += rx_max(column->level_count, 1) - 1 + (column->missing_count > 0);
            separated |= two_classes && levels_separate(arena, dataset, column);
        } else {
            terms++;
            separated |= two_classes && numbers_separate(dataset, column);
        }
    }
    if (separated)
        return "a column separates the classes";
    if (terms > MOST_FREE_TERMS || terms * ROWS_PER_TERM > smallest)
        return "there are many terms to fit";
    return dataset->outcome.kind == RX_MANY_CLASSES ? "one of several classes is often separated"
                                                    : NULL;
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
    advice.imbalanced = advice.smallest * IMBALANCE < advice.largest;
    advice.needs_penalty = reason_for_penalty(arena, dataset, advice.smallest);
    return advice;
}
