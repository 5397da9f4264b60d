/* Samples rows for the figures, and scores grids of feature values. */
#include "run/analyses/sampling.h"

#include "base/random.h"

#include <math.h>

enum { MOST_DOTS = 1200 };

typedef struct {
    size_t rows, quota; /* that the class has, and that the sample takes */
    size_t seen, taken, next;
} stratum;

/* Systematic sampling takes one row from each of `quota` equal blocks. Its place in the block is
 * random, because a fixed stride could match a period in the order of the file. */
static void choose_next(stratum *from) {
    if (from->taken == from->quota) {
        from->next = RX_NONE;
        return;
    }
    size_t first = from->taken * from->rows / from->quota;
    size_t end = (from->taken + 1) * from->rows / from->quota;
    from->next = first + rx_random_key(0, "picture", from->taken, 0) % (end - first);
}

rx_rows rx_sample_rows(rx_arena *arena, const rx_dataset *dataset, size_t most, bool by_class) {
    size_t rows = dataset->own_rows;
    if (rows <= most)
        return (rx_rows){.count = rows};
    const rx_label *labels = by_class ? dataset->truth.labels : NULL;
    size_t count = labels ? dataset->outcome.classes : 1;
    stratum *strata = RX_NEW(arena, stratum, count);
    for (size_t row = 0; row < rows; row++)
        strata[labels ? labels[row] : 0].rows++;
    for (stratum *each = strata; each < strata + count; each++) {
        size_t least = most / (3 * count) + 1, share = most * each->rows / rows;
        each->quota = share > least ? share : each->rows < least ? each->rows : least;
        choose_next(each);
    }
    uint32_t *index = NULL;
    size_t taken = 0;
    for (size_t row = 0; row < rows; row++) {
        stratum *from = &strata[labels ? labels[row] : 0];
        if (from->seen++ != from->next)
            continue;
        *RX_PUSH(arena, index, taken) = (uint32_t)row;
        from->taken++;
        choose_next(from);
    }
    return (rx_rows){.index = index, .count = taken};
}

double rx_target_as_number(const rx_dataset *dataset, size_t row) {
    const rx_truth *truth = &dataset->truth;
    return dataset->outcome.kind == RX_REGRESSION ? truth->values[row]
                                                  : truth->labels[row] == dataset->outcome.positive;
}

rx_dots rx_sample_dots(const rx_gathering *gathering, rx_axis_features features, rx_rows *rows) {
    const rx_dataset *dataset = gathering->results->dataset;
    bool classes = dataset->outcome.kind != RX_REGRESSION;
    rx_rows sample = rx_sample_rows(gathering->scratch, dataset, MOST_DOTS, classes);
    uint32_t *index = RX_NEW(gathering->scratch, uint32_t, sample.count);
    rx_dots dots = {.sampled = sample.count < dataset->own_rows,
                    .x = RX_NEW(gathering->arena, double, sample.count),
                    .y = RX_NEW(gathering->arena, double, sample.count),
                    .labels = classes ? RX_NEW(gathering->arena, rx_label, sample.count) : NULL};
    for (size_t i = 0; i < sample.count; i++) {
        size_t row = rx_row_at(sample, i);
        double x = rx_number_at(features.columns[0], row);
        double y = features.count == 2 ? rx_number_at(features.columns[1], row)
                                       : rx_target_as_number(dataset, row);
        if (isnan(x) || isnan(y))
            continue;
        if (classes)
            dots.labels[dots.count] = dataset->truth.labels[row];
        dots.x[dots.count] = x;
        dots.y[dots.count] = y;
        index[dots.count++] = (uint32_t)row;
    }
    *rows = (rx_rows){.index = index, .count = dots.count};
    return dots;
}

bool rx_value_range(const double *values, size_t count, double range[2]) {
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        range[0] = fmin(range[0], values[i]);
        range[1] = fmax(range[1], values[i]);
    }
    return range[0] < range[1] && isfinite(range[1] - range[0]);
}

/* The grid is a dataset like the real one, with other cells in the columns that the model reads. */
rx_status rx_score_grid(rx_arena *arena, const rx_results *results, const rx_model_result *model,
                        const double *const *values, size_t count, rx_scores *scores,
                        rx_error *error) {
    const rx_dataset *real = results->dataset;
    rx_axis_features features = rx_axis_features_of(results->experiment, model->spec);
    rx_dataset grid = {.rows = count,
                       .own_rows = count,
                       .columns =
                           rx_copy(arena, real->columns, real->column_count, sizeof(rx_column)),
                       .column_count = real->column_count,
                       .column_index = real->column_index,
                       .outcome = real->outcome,
                       .read = real->read};
    for (size_t i = 0; i < features.count; i++) {
        rx_column *column = &grid.columns[features.columns[i] - real->columns];
        *column = (rx_column){.name = column->name, .kind = RX_COLUMN_NUMBER, .numbers = values[i]};
    }
    return rx_predict(arena, model->predictor, &grid, (rx_rows){.count = count}, NULL, scores,
                      error);
}

/* False if the model, or a member of it, reads more than the axes can show. */
static bool add_axes(const rx_experiment *experiment, const rx_model_spec *spec,
                     rx_axis_features *axes) {
    for (size_t m = 0; m < spec->of.count; m++)
        if (!add_axes(experiment, &experiment->models[spec->members[m]], axes))
            return false;
    if (!spec->plan)
        return spec->of.count > 0;
    size_t count;
    const rx_column *const *columns = rx_feature_plan_columns(spec->plan, &count);
    for (size_t i = 0; i < count; i++) {
        if (columns[i] == axes->columns[0] || columns[i] == axes->columns[1])
            continue;
        if (axes->count == RX_COUNT(axes->columns) || columns[i]->kind != RX_COLUMN_NUMBER)
            return false;
        axes->columns[axes->count++] = columns[i];
    }
    return true;
}

rx_axis_features rx_axis_features_of(const rx_experiment *experiment, const rx_model_spec *spec) {
    rx_axis_features axes = {0};
    return add_axes(experiment, spec, &axes) ? axes : (rx_axis_features){0};
}
