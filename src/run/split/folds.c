/* Makes the folds of each validation method, and the inner folds that tuning uses. */
#include "run/split/folds.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/system/memory.h"
#include "run/split/fold_assignment.h"

#include <math.h>

static rx_fold *add_fold(rx_arena *arena, rx_folds *folds, size_t repeat, size_t number) {
    rx_fold *fold = RX_PUSH(arena, folds->items, folds->count);
    fold->repeat = repeat;
    fold->label = rx_format(arena, "%zu", number);
    return fold;
}

/* Sorts `rows` by their parts. The buckets hold rows of the dataset, not positions in `rows`. */
static rx_buckets sort_into_parts(rx_arena *arena, rx_rows rows, const uint32_t *parts) {
    rx_buckets buckets = rx_bucket(arena, parts, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        buckets.positions[i] = (uint32_t)rx_row_at(rows, buckets.positions[i]);
    return buckets;
}

static rx_rows rows_of_part(rx_buckets buckets, size_t part) {
    return (rx_rows){.index = buckets.positions + buckets.starts[part],
                     .count = buckets.starts[part + 1] - buckets.starts[part]};
}

static void add_stratified_folds(rx_arena *arena, const rx_truth *truth, size_t classes,
                                 rx_rows rows, rx_split_shape shape, size_t repeat, uint64_t key,
                                 rx_folds *folds) {
    uint32_t *parts = rx_assign_parts(arena, truth, classes, shape, rx_random_new(arena, key));
    rx_buckets buckets = sort_into_parts(arena, rows, parts);
    rx_release(parts);
    for (size_t part = 0; part < (shape.test_share > 0 ? 1 : shape.parts); part++)
        add_fold(arena, folds, repeat, part + 1)->test = rows_of_part(buckets, part);
}

/* Splits the rows in time order into at most `*blocks` blocks, and returns each row's block. Rows
 * with one time stay together, so a block ends at the change of time that comes nearest to equal
 * sizes while leaving a distinct time for each later block. */
static uint32_t *split_into_blocks(rx_arena *arena, const rx_dataset *dataset, rx_rows rows,
                                   size_t *blocks) {
    uint32_t *times = RX_NEW(arena, uint32_t, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        times[i] = dataset->time_ranks ? dataset->time_ranks[rx_row_at(rows, i)] : (uint32_t)i;
    rx_buckets order = rx_bucket(arena, times, rows.count);
    size_t *changes = order.starts, count = 0; /* where each distinct time starts */
    for (size_t key = 0; key < order.keys; key++)
        if (order.starts[key + 1] > order.starts[key])
            changes[count++] = order.starts[key];
    changes[count] = rows.count;

    *blocks = rx_min(*blocks, count);
    for (size_t block = 0, from = 0; block < *blocks; block++) {
        double ideal = (double)((block + 1) * rows.count) / (double)*blocks;
        size_t to = from + 1, latest = count - (*blocks - block - 1);
        while (to < latest &&
               fabs((double)changes[to + 1] - ideal) < fabs((double)changes[to] - ideal))
            to++;
        for (size_t i = changes[from]; i < changes[to]; i++)
            times[order.positions[i]] = (uint32_t)block;
        from = to;
    }
    return times;
}

static void add_time_folds(rx_arena *arena, const rx_dataset *dataset, rx_rows rows, size_t count,
                           rx_folds *folds) {
    size_t block_count = count + 1;
    const uint32_t *blocks = split_into_blocks(arena, dataset, rows, &block_count);
    rx_buckets buckets = sort_into_parts(arena, rows, blocks);
    for (size_t block = 1; block < block_count; block++) {
        uint32_t *earlier = RX_NEW(arena, uint32_t, buckets.starts[block]);
        for (size_t i = 0, used = 0; i < rows.count; i++)
            if (blocks[i] < block)
                earlier[used++] = (uint32_t)rx_row_at(rows, i);
        rx_fold *fold = add_fold(arena, folds, 0, block);
        fold->train = (rx_rows){.index = earlier, .count = buckets.starts[block]};
        fold->test = rows_of_part(buckets, block);
    }
}

static void add_column_folds(rx_arena *arena, const rx_dataset *dataset, rx_folds *folds) {
    rx_buckets buckets =
        sort_into_parts(arena, rx_own_rows(dataset), (const uint32_t *)dataset->fold->codes);
    for (size_t level = 0; level < buckets.keys; level++)
        if (rows_of_part(buckets, level).count)
            *RX_PUSH(arena, folds->items, folds->count) = (rx_fold){
                .label = dataset->fold->levels[level], .test = rows_of_part(buckets, level)};
}

static rx_status add_random_folds(rx_arena *arena, const rx_experiment *experiment,
                                  const rx_dataset *dataset, rx_folds *folds, rx_error *error) {
    const rx_validation *validation = &experiment->validation;
    rx_split_shape shape = validation->method == RX_VALIDATE_KFOLD
                               ? (rx_split_shape){validation->folds, 0}
                               : (rx_split_shape){2, validation->test_share};
    rx_rows rows = rx_own_rows(dataset);
    rx_truth truth = rx_dataset_truth(arena, dataset, rows);
    size_t units = rx_count_units(arena, &truth);
    if (units < shape.parts)
        return RX_INVALID_AT(error, validation->place,
                             "%zu %s cannot be split into %zu parts; use fewer folds or more data",
                             units, truth.groups ? "groups" : "rows", shape.parts);
    double bytes_per_row =
        32.0 * (double)(experiment->model_count * rx_score_columns(&dataset->outcome));
    RX_TRY(rx_require_memory(bytes_per_row * (double)validation->repeats * (double)rows.count,
                             "the held-out scores of all repeats", error));
    for (size_t repeat = 0; repeat < validation->repeats; repeat++)
        add_stratified_folds(arena, &truth, dataset->outcome.classes, rows, shape, repeat,
                             rx_random_key(experiment->seed, "folds", repeat, 0), folds);
    return RX_OK;
}

rx_status rx_make_folds(rx_arena *arena, const rx_experiment *experiment, const rx_dataset *dataset,
                        rx_folds *folds, rx_error *error) {
    const rx_validation *validation = &experiment->validation;
    rx_rows own = rx_own_rows(dataset), second = {NULL, own.count, dataset->rows - own.count};
    *folds = (rx_folds){0};
    switch (validation->method) {
    case RX_VALIDATE_KFOLD:
    case RX_VALIDATE_HOLDOUT:
        return add_random_folds(arena, experiment, dataset, folds, error);
    case RX_VALIDATE_TIME:
        RX_TRY(rx_require_memory(2.0 * (double)own.count *
                                     (double)rx_min(validation->folds, own.count),
                                 "the folds", error));
        add_time_folds(arena, dataset, own, validation->folds, folds);
        if (folds->count < validation->folds)
            return RX_INVALID_AT(error, validation->place,
                                 "%zu folds in time need %zu different times, and the data has "
                                 "%zu; use fewer folds",
                                 validation->folds, validation->folds + 1, folds->count + 1);
        break;
    case RX_VALIDATE_COLUMN:
        add_column_folds(arena, dataset, folds);
        if (folds->count < 2)
            return RX_INVALID_AT(error, validation->place,
                                 "the column '%s' names one fold, which leaves no rows to train "
                                 "on; give it at least two values",
                                 dataset->fold->name);
        break;
    case RX_VALIDATE_FILE:
    case RX_VALIDATE_NONE:
        add_fold(arena, folds, 0, 1)->train = own;
        folds->items->test = validation->method == RX_VALIDATE_FILE ? second : own;
        if (!folds->items->test.count)
            return RX_INVALID_AT(error, validation->place,
                                 "the second file has no row with a target; give one that has");
    }
    return RX_OK;
}

rx_folds rx_make_inner_folds(rx_arena *arena, const rx_experiment *experiment,
                             const rx_dataset *dataset, rx_rows rows, size_t count, uint64_t key) {
    rx_folds folds = {0};
    if (experiment->validation.method == RX_VALIDATE_TIME) {
        add_time_folds(arena, dataset, rows, count, &folds);
        return folds;
    }
    rx_truth truth = rx_dataset_truth(arena, dataset, rows);
    rx_split_shape shape = {rx_min(count, rx_count_units(arena, &truth)), 0};
    if (shape.parts > 1)
        add_stratified_folds(arena, &truth, dataset->outcome.classes, rows, shape, 0, key, &folds);
    return folds;
}

rx_rows rx_fold_training_rows(rx_arena *arena, const rx_fold *fold, rx_rows all) {
    if (fold->train.count)
        return fold->train;
    bool *is_tested = RX_NEW(arena, bool, rx_row_at(all, all.count - 1) + 1);
    for (size_t i = 0; i < fold->test.count; i++)
        is_tested[rx_row_at(fold->test, i)] = true;
    /* Every row is written, and a tested one is overwritten, which leaves no branch to predict. */
    uint32_t *rest = RX_NEW(arena, uint32_t, all.count - fold->test.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        size_t row = rx_row_at(all, i);
        rest[count] = (uint32_t)row;
        count += !is_tested[row];
    }
    rx_release(is_tested);
    return (rx_rows){.index = rest, .count = count};
}

const char *rx_describe_validation(rx_arena *arena, const rx_experiment *experiment,
                                   const rx_dataset *dataset, rx_folds folds) {
    const rx_validation *validation = &experiment->validation;
    const char *stratified = dataset->outcome.kind == RX_REGRESSION ? "" : "stratified ";
    rx_text text = rx_text_new(arena);
    switch (validation->method) {
    case RX_VALIDATE_KFOLD:
        rx_text_printf(&text, "%zu-fold %scross-validation", validation->folds, stratified);
        break;
    case RX_VALIDATE_HOLDOUT:
        rx_text_printf(&text, "a %sholdout of %g%%", stratified, 100 * validation->test_share);
        break;
    case RX_VALIDATE_TIME:
        return rx_format(arena, "%zu folds in time order", folds.count);
    case RX_VALIDATE_COLUMN:
        return rx_format(arena, "the %zu folds in the column '%s'", folds.count,
                         dataset->fold->name);
    case RX_VALIDATE_FILE:
        return rx_format(arena, "the separate file %s",
                         rx_path_name(arena, experiment->data.test_path.text));
    case RX_VALIDATE_NONE:
        return "all rows, with none held out";
    }
    if (experiment->data.group.text)
        rx_text_printf(&text, " that keeps each '%s' whole", experiment->data.group.text);
    if (validation->repeats > 1)
        rx_text_printf(&text, ", repeated %zu times", validation->repeats);
    return text.chars;
}
