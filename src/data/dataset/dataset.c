/* Runs the steps of loading, leaves out unusable rows, and gives views of the outcome. */
#include "base/parallel.h"
#include "data/dataset/loader.h"

#include <math.h>
#include <string.h>

static void report_dropped(rx_loader *loader, const char *name, rx_dropped cause, size_t count) {
    rx_check_data(loader->findings, RX_CHECK_DROPPED,
                  (rx_evidence){.name = name, .cause = cause, .count = count});
}

static rx_status require_rows(const rx_loader *loader, const char *why, rx_error *error) {
    const rx_table *table = &loader->table;
    size_t counts[] = {table->own_rows, table->rows - table->own_rows};
    for (size_t i = 0; i < table->file_count && i < RX_COUNT(counts); i++)
        if (!counts[i])
            return RX_INVALID_AT(error, (rx_place){.file = table->files[i].input.name}, "%s", why);
    return RX_OK;
}

static bool is_in_use(const rx_loader *loader, size_t column) {
    return rx_feeds_models(loader, column) || loader->roles[column] & RX_HAS_OTHER_ROLE ||
           loader->table.columns[column].storage == RX_STORAGE_SPARSE;
}

/* An `id` column is only copied, as the file spells it. */
static void check_cells(const rx_loader *loader) {
    for (size_t i = 0; i < loader->table.column_count; i++) {
        const rx_cells *cells = &loader->table.columns[i];
        if (is_in_use(loader, i) && (loader->roles[i] | RX_IS_BY) != (RX_IS_ID | RX_IS_BY))
            rx_check_data(loader->findings, RX_CHECK_CELLS,
                          (rx_evidence){&loader->table, cells->field.name, .cells = cells});
    }
}

/* Before the kinds are decided only columns with another role are sure to be needed. */
static rx_status require_in_second_file(const rx_loader *loader, bool features_too,
                                        rx_error *error) {
    const rx_table *table = &loader->table;
    for (size_t i = 0; table->file_count == 2 && i < table->column_count; i++)
        if (!table->columns[i].in_second_file &&
            (features_too ? is_in_use(loader, i) : loader->roles[i] & RX_HAS_OTHER_ROLE))
            return RX_INVALID_AT(error, (rx_place){.file = table->files[1].input.name},
                                 "no column is named \"%s\", as one in %s is; add it, or list it "
                                 "under `ignore`",
                                 table->columns[i].field.name, table->files[0].input.name);
    return RX_OK;
}

static void count_rows_by_file(const rx_table *table, size_t rows[2]) {
    rows[0] = table->own_rows;
    rows[1] = table->rows - table->own_rows;
}

static rx_status drop_rows_without_target(rx_loader *loader, bool *dropped, rx_error *error) {
    rx_table *table = &loader->table;
    const rx_cells *target = &table->columns[loader->target];
    size_t count = 0;
    RX_TRY(require_rows(loader, "the file has no rows of data; check the path", error));
    count_rows_by_file(table, loader->dataset->rows_read);
    for (size_t row = 0; !target->bytes && row < table->rows; row++)
        if (rx_cell_is_missing(target, row)) {
            dropped[row] = true;
            count++;
        }
    if (!count)
        return RX_OK;
    report_dropped(loader, target->field.name, RX_DROPPED_NO_TARGET, count);
    rx_table_drop(table, dropped);
    return require_rows(loader, "no row has a value in the target; choose another column", error);
}

static rx_cell_error flag_zero_weights(rx_loader *loader, bool *dropped) {
    const rx_table *table = &loader->table;
    const rx_cells *cells = &table->columns[rx_loader_column(loader, loader->options->weight)];
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double weight = rx_cell_number(cells, row);
        if (weight < 0)
            return (rx_cell_error){
                rx_format(loader->scratch,
                          "the weight %g in column \"%s\" is negative; weights are 0 "
                          "or more",
                          weight, cells->field.name),
                row, cells};
        count += weight == 0;
        dropped[row] |= weight == 0;
    }
    report_dropped(loader, cells->field.name, RX_DROPPED_NO_WEIGHT, count);
    return (rx_cell_error){0};
}

static void count_before_drop(rx_loader *loader) {
    const rx_table *table = &loader->table;
    rx_before_drop *files = loader->dataset->before_drop;
    for (size_t file = 0; file < 2; file++)
        files[file] = (rx_before_drop){file ? table->rows - table->own_rows : table->own_rows,
                                       RX_NEW(loader->arena, size_t, table->column_count + 1)};
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_cells *cells = &table->columns[i];
        if (!rx_feeds_models(loader, i) || !(cells->numbers || cells->codes))
            continue;
        for (size_t row = 0; row < table->rows; row++)
            files[row >= table->own_rows].missing[i] += rx_cell_is_missing(cells, row);
    }
}

static rx_status drop_incomplete_rows(rx_loader *loader, bool *dropped, rx_error *error) {
    rx_table *table = &loader->table;
    count_rows_by_file(table, loader->dataset->rows_with_target);
    rx_cell_error fault = {0};
    for (size_t i = 0; i < table->column_count + table->entries.wanted; i++) {
        const rx_cells *cells = i < table->column_count ? &table->columns[i] : NULL;
        bool needs_all = !cells || loader->roles[i] & RX_NEEDS_EVERY_CELL;
        if (!needs_all && !rx_feeds_models(loader, i))
            continue;
        size_t count;
        fault = rx_earlier_error(fault,
                                 rx_table_handle_missing(table, cells, needs_all, dropped, &count));
        report_dropped(loader, cells ? cells->field.name : RX_SPARSE_NAME,
                       needs_all ? RX_DROPPED_MISSING_REQUIRED : RX_DROPPED_MISSING_FEATURE, count);
    }
    if (loader->options->weight.text)
        fault = rx_earlier_error(fault, flag_zero_weights(loader, dropped));
    RX_TRY(rx_table_report(table, fault, error));
    if (table->options->missing == RX_MISSING_DROP)
        count_before_drop(loader);
    if (table->options->missing == RX_MISSING_DROP || loader->options->weight.text)
        rx_table_drop(table, dropped);
    return require_rows(
        loader,
        "every row has a missing value or a weight of 0, so none is left; `ignore` the "
        "columns with many missing values, or set `missing: impute`",
        error);
}

static void number_rows(rx_loader *loader) {
    const rx_table *table = &loader->table;
    rx_dataset *dataset = loader->dataset;
    dataset->rows = dataset->truth.rows = table->rows;
    dataset->own_rows = table->own_rows;
    bool has_strays = false;
    for (size_t i = 0; i < table->file_count; i++)
        has_strays |= table->files[i].strays.count > 0;
    if (!table->origins && !has_strays)
        return;
    uint32_t *numbers = RX_NEW(loader->arena, uint32_t, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        bool is_second = row >= table->own_rows;
        size_t read = rx_table_origin(table, row) - (is_second ? table->own_rows_read : 0);
        if (has_strays)
            read = rx_row_among_strays(&table->files[is_second].strays, read);
        numbers[row] = (uint32_t)read + 1;
    }
    dataset->row_numbers = numbers;
}

/* Dividing by the greatest weight first makes equal weights exactly 1. */
static void scale_to_mean_one(double *weights, size_t count) {
    double greatest = 0, sum = 0;
    for (size_t row = 0; row < count; row++)
        greatest = fmax(greatest, weights[row]);
    for (size_t row = 0; row < count; row++)
        sum += weights[row] /= greatest;
    for (size_t row = 0; row < count; row++)
        weights[row] *= (double)count / sum;
}

static void take_weights(rx_loader *loader) {
    const rx_table *table = &loader->table;
    const rx_cells *cells = &table->columns[rx_loader_column(loader, loader->options->weight)];
    double *weights = RX_NEW(loader->arena, double, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        weights[row] = rx_cell_number(cells, row);
        loader->dataset->whole_weights &= weights[row] == floor(weights[row]);
    }
    loader->dataset->truth.weights = weights;
    if (loader->options->weight_kind == RX_WEIGHT_KIND_UNSET)
        rx_check_data(loader->findings, RX_CHECK_WEIGHTS,
                      (rx_evidence){table, cells->field.name, .weights = weights});
    if (loader->options->weight_kind != RX_SAMPLING_WEIGHTS)
        return;
    loader->dataset->sampling_weights = true;
    loader->dataset->whole_weights = false;
    scale_to_mean_one(weights, table->own_rows);
    scale_to_mean_one(weights + table->own_rows, table->rows - table->own_rows);
}

/* Builds an id, fold or group column. It is separate from the dataset's own column, which may hold
 * the same cells as a feature. */
static const rx_column *side_column(rx_loader *loader, rx_name name, rx_column_kind kind) {
    size_t index = rx_loader_column(loader, name);
    rx_cells *cells = &loader->table.columns[index];
    const rx_column *own = &loader->dataset->columns[index];
    rx_column *column = RX_NEW(loader->arena, rx_column, 1);
    *column = (rx_column){own->name, kind, .role = own->role, .reason = own->reason};
    rx_levels levels = rx_column_set_levels(&loader->table, cells, true, column);
    rx_check_data(loader->findings, RX_CHECK_VALUES,
                  (rx_evidence){&loader->table, column->name, .levels = levels});
    return column;
}

static void take_side_columns(rx_loader *loader) {
    const rx_data_options *options = loader->options;
    rx_dataset *dataset = loader->dataset;
    dataset->ids = RX_NEW(loader->arena, const rx_column *, options->id.count);
    for (; dataset->id_count < options->id.count; dataset->id_count++)
        dataset->ids[dataset->id_count] =
            side_column(loader, options->id.items[dataset->id_count], RX_COLUMN_TEXT);
    if (options->fold.text)
        dataset->fold = side_column(loader, options->fold, RX_COLUMN_LEVELS);
    if (options->group.text) {
        const rx_column *groups = side_column(loader, options->group, RX_COLUMN_LEVELS);
        dataset->truth.groups = (const uint32_t *)groups->codes;
        dataset->group_count = groups->level_count;
    }
}

/* Records what a saved model needs in order to read new rows as its training rows were read. */
static void note_training_form(rx_loader *loader) {
    enum { HEADER_NAMES = 3 };
    const rx_table *table = &loader->table;
    rx_arena *arena = loader->arena;
    rx_read_options *read = &loader->dataset->read;
    rx_training_form *form = &read->training;
    bool is_csv = read->format == RX_FORMAT_CSV, has_header = is_csv && read->header != RX_NO;
    bool goes_by_position = is_csv && !has_header && !read->columns.count;
    form->knows_units = true;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_cells *cells = &table->columns[i];
        rx_name name = {.text = cells->field.name}, unit = {.text = cells->unit};
        if (goes_by_position)
            *RX_PUSH(arena, read->columns.items, read->columns.count) = name;
        if (has_header && i != loader->target && !cells->field.unnamed &&
            form->header.count < HEADER_NAMES)
            *RX_PUSH(arena, form->header.items, form->header.count) = name;
        if (unit.text)
            *RX_PUSH(arena, form->units.items, form->units.count) =
                (rx_name_entry){name, {rx_copy(arena, &unit, 1, sizeof unit), 1}};
    }
}

rx_status rx_dataset_load(rx_arena *arena, const rx_data_options *options, rx_findings *findings,
                          rx_dataset **dataset, rx_error *error) {
    *dataset = RX_NEW(arena, rx_dataset, 1);
    (*dataset)->read = options->read;
    (*dataset)->whole_weights = true;
    rx_loader loader = {.arena = arena,
                        .scratch = rx_arena_new(arena),
                        .options = options,
                        .findings = findings,
                        .table = {.arena = arena, .options = &options->read},
                        .dataset = *dataset};
    RX_TRY(rx_read_source(&loader, error));
    RX_TRY(require_in_second_file(&loader, false, error));
    rx_check_data(findings, RX_CHECK_FILE,
                  (rx_evidence){&loader.table, .target = &loader.table.columns[loader.target]});
    check_cells(&loader);
    bool *dropped = RX_NEW(loader.scratch, bool, loader.table.rows);
    RX_TRY(drop_rows_without_target(&loader, dropped, error));
    RX_TRY(rx_decide_kinds(&loader, error));
    note_training_form(&loader);
    RX_TRY(require_in_second_file(&loader, true, error));
    RX_TRY(drop_incomplete_rows(&loader, dropped, error));
    number_rows(&loader);
    if (options->weight.text)
        take_weights(&loader);
    RX_TRY(rx_build_outcome(&loader, error));
    rx_take_costs(&loader);
    if (options->time.count)
        RX_TRY(rx_rank_times(&loader, error));
    take_side_columns(&loader);
    RX_TRY(rx_take_subgroup_columns(&loader, error));
    RX_TRY(rx_build_columns(&loader, error));
    rx_arena_free(loader.scratch);
    return RX_OK;
}

static inline const void *take_rows(rx_arena *arena, const void *array, size_t size, rx_rows rows) {
    if (!array)
        return NULL;
    if (!rows.index)
        return (const char *)array + rows.first * size;
    char *taken = rx_alloc(arena, rows.count, size);
    for (size_t i = 0; i < rows.count; i++)
        memcpy(taken + i * size, (const char *)array + rows.index[i] * size, size);
    return taken;
}

rx_truth rx_dataset_truth(rx_arena *arena, const rx_dataset *dataset, rx_rows rows) {
    return rx_truth_of_rows(arena, &dataset->truth, rows);
}

rx_truth rx_truth_of_rows(rx_arena *arena, const rx_truth *all, rx_rows rows) {
    return (rx_truth){rows.count,
                      take_rows(arena, all->labels, sizeof *all->labels, rows),
                      take_rows(arena, all->values, sizeof *all->values, rows),
                      take_rows(arena, all->weights, sizeof *all->weights, rows),
                      take_rows(arena, all->groups, sizeof *all->groups, rows),
                      take_rows(arena, all->costs, sizeof *all->costs, rows)};
}

typedef struct {
    const rx_label *labels;
    atomic_size_t ones;
} label_count;

static void count_ones(void *context, rx_piece piece) {
    label_count *job = context;
    uint32_t ones = 0;
    for (size_t row = piece.first; row < piece.end; row++)
        ones += job->labels[row];
    job->ones += ones;
}

double *rx_class_totals(rx_arena *arena, const rx_truth *truth, size_t classes) {
    double *totals = RX_NEW(arena, double, classes);
    if (classes == 2 && !truth->weights) {
        label_count count = {truth->labels, 0};
        rx_parallel_pieces(truth->rows, count_ones, &count);
        size_t ones = count.ones;
        totals[0] = (double)(truth->rows - ones);
        totals[1] = (double)ones;
        return totals;
    }
    for (size_t row = 0; row < truth->rows; row++)
        totals[truth->labels[row]] += truth->weights ? truth->weights[row] : 1;
    return totals;
}

const char **rx_id_names(rx_arena *arena, const rx_dataset *dataset) {
    const char **names = RX_NEW(arena, const char *, dataset->id_count);
    for (size_t i = 0; i < dataset->id_count; i++)
        names[i] = dataset->ids[i]->name;
    return names;
}
