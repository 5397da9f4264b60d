#include "run/analyses/sampling.h"

#include "base/random.h"

#include <math.h>

enum { MOST_DOTS = 1200 };

typedef struct {
    size_t rows, quota; /* that the class has, and that the sample takes */
    size_t seen, taken, next;
} stratum;

/* One row from each of `quota` equal stretches. Its place there is scrambled, since a fixed stride
 * could fall in step with the order of the file. */
static void choose_next(stratum *from) {
    if (from->taken == from->quota) {
        from->next = RX_NONE;
        return;
    }
    size_t first = from->taken * from->rows / from->quota;
    size_t end = (from->taken + 1) * from->rows / from->quota;
    from->next = first + rx_random_key(0, "picture", from->taken, 0) % (end - first);
}

rx_rows rx_picture_sample(rx_arena *arena, const rx_dataset *dataset, size_t most, bool by_class) {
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

double rx_picture_target(const rx_dataset *dataset, size_t row) {
    const rx_truth *truth = &dataset->truth;
    return dataset->outcome.classes ? truth->labels[row] == dataset->outcome.positive
                                    : truth->values[row];
}

rx_dots rx_picture_dots(const rx_subject *subject, rx_rows *rows) {
    const rx_dataset *dataset = subject->results->dataset;
    bool classes = dataset->outcome.classes > 0;
    rx_rows sample = rx_picture_sample(subject->scratch, dataset, MOST_DOTS, classes);
    uint32_t *index = RX_NEW(subject->scratch, uint32_t, sample.count);
    rx_dots dots = {.sampled = sample.count < dataset->own_rows,
                    .x = RX_NEW(subject->arena, double, sample.count),
                    .y = RX_NEW(subject->arena, double, sample.count),
                    .labels = classes ? RX_NEW(subject->arena, rx_label, sample.count) : NULL};
    for (size_t i = 0; i < sample.count; i++) {
        size_t row = rx_row_at(sample, i);
        double x = rx_number_at(subject->features[0], row);
        double y = subject->feature_count == 2 ? rx_number_at(subject->features[1], row)
                                               : rx_picture_target(dataset, row);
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

bool rx_picture_range(const double *values, size_t count, double range[2]) {
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        range[0] = fmin(range[0], values[i]);
        range[1] = fmax(range[1], values[i]);
    }
    return range[0] < range[1] && isfinite(range[1] - range[0]);
}

/* A dataset like the real one, with other cells in the only columns that the model reads. */
rx_status rx_picture_score(const rx_subject *subject, rx_arena *arena, const double *const *values,
                           size_t count, rx_scores *scores, rx_error *error) {
    const rx_dataset *real = subject->results->dataset;
    rx_dataset grid = {
        .rows = count,
        .own_rows = count,
        .columns = rx_copy(subject->scratch, real->columns, real->column_count, sizeof(rx_column)),
        .column_count = real->column_count,
        .column_index = real->column_index,
        .outcome = real->outcome,
        .read = real->read};
    for (size_t i = 0; i < subject->feature_count; i++) {
        rx_column *column = &grid.columns[subject->features[i] - real->columns];
        *column = (rx_column){.name = column->name, .kind = RX_COLUMN_NUMBER, .numbers = values[i]};
    }
    return rx_predict(arena, subject->model->predictor, &grid, (rx_rows){.count = count}, NULL,
                      scores, error);
}

static void find_features(rx_subject *subject) {
    const rx_model_spec *spec = subject->model->spec;
    size_t count = 0;
    if (rx_model_can(spec->type, RX_TAKES_FEATURES))
        subject->features = rx_feature_plan_columns(spec->plan, &count);
    for (size_t i = 0; i < count; i++)
        if (i == 2 || subject->features[i]->kind != RX_COLUMN_NUMBER)
            return;
    subject->feature_count = count;
}

rx_status rx_pictures_make(rx_arena *arena, const rx_results *results, const rx_model_result *model,
                           const rx_pictures **pictures, rx_error *error) {
    rx_subject subject = {
        .arena = arena, .scratch = rx_arena_new(arena), .results = results, .model = model};
    find_features(&subject);
    rx_pictures *made = RX_NEW(arena, rx_pictures, 1);
    rx_picture_margins(&subject, made);
    RX_TRY(rx_picture_fit(&subject, made, error));
    RX_TRY(rx_picture_boundary(&subject, made, error));
    RX_TRY(rx_picture_residuals(&subject, made, error));
    rx_arena_free(subject.scratch);
    *pictures = made;
    return RX_OK;
}
