/* Fills the loader's table from the data files or the generator of synthetic data. */
#include "base/parallel.h"
#include "base/system/memory.h"
#include "data/dataset/loader.h"
#include "data/table/stray_rows.h"

#include <string.h>

/* Sparse rows become ordinary columns where those are small or mostly filled anyway. */
static bool suits_columns(size_t columns, size_t rows, size_t entries, size_t few_columns) {
    double cells = (double)columns * (double)rows;
    return cells <= 2 * (double)entries || (columns <= few_columns && cells <= 8e6);
}

/* The second file has its own format. The keys that describe the first hold for it only if that is
 * the same. */
static const rx_read_options *second_file_options(rx_loader *loader) {
    rx_read_options *options = rx_copy(loader->scratch, &loader->options->read, 1, sizeof *options);
    rx_data_file *files = loader->table.files;
    options->format = (rx_data_format)(files[0].format - rx_file_formats);
    options->for_other_formats = rx_options_for_other_formats(loader->scratch, options);
    files[1].sheet_is_hint = options->format == RX_FORMAT_XLSX;
    return options;
}

/* Weights, times, scores and costs stay numbers even if they all have value labels. */
static void expect_numbers(rx_loader *loader, rx_data_file *file) {
    const rx_data_options *options = loader->options;
    const rx_costs *costs = &options->costs;
    rx_name singles[] = {options->weight, costs->tp.column, costs->fp.column, costs->fn.column,
                         costs->tn.column};
    const rx_names lists[] = {{singles, RX_COUNT(singles)}, options->time, options->score_columns};
    rx_field *fields = NULL;
    for (size_t list = 0; list < RX_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            if (lists[list].items[i].text)
                *RX_PUSH(loader->scratch, fields, file->expected_count) =
                    (rx_field){.name = lists[list].items[i].text, .type = RX_DECLARED_NUMERIC};
    file->expected = fields;
}

static rx_status open_files(rx_loader *loader, rx_error *error) {
    const rx_data_options *options = loader->options;
    rx_table *table = &loader->table;
    rx_name target = options->target, paths[] = {options->path, options->test_path};
    table->files = RX_NEW(loader->scratch, rx_data_file, 2);
    for (size_t i = 0; i < RX_COUNT(paths) && paths[i].text; i++) {
        rx_data_file *file = &table->files[table->file_count++];
        if (i && table->files[0].format->read_head != rx_read_csv_head) {
            file->expected = table->files[0].fields;
            file->expected_count = table->files[0].field_count;
        } else {
            expect_numbers(loader, file);
        }
        RX_TRY(rx_data_file_open(loader->scratch, paths[i],
                                 i ? second_file_options(loader) : &options->read,
                                 (rx_names){&target, target.text != NULL}, file, error));
        RX_TRY(rx_find_all_chunks(loader->scratch, file, error));
        rx_find_stray_headers(file);
        loader->dataset->sources[loader->dataset->source_count++] = (rx_source){
            paths[i].text, file->input.file_bytes ? file->input.file_bytes : file->length,
            file->checksum};
    }
    return RX_OK;
}

static rx_status require_one_format(const rx_loader *loader, rx_error *error) {
    const rx_data_file *files = loader->table.files;
    if (loader->table.file_count == 1 || files[0].format == files[1].format)
        return RX_OK;
    return RX_INVALID_AT(error, (rx_place){.file = files[1].input.name},
                         "this file is not in the format of %s; with sparse rows both files need "
                         "the same one",
                         files[0].input.name);
}

static rx_field lasting_copy(rx_arena *arena, rx_field field) {
    const char **levels = RX_NEW(arena, const char *, field.level_count);
    for (size_t i = 0; i < field.level_count; i++)
        levels[i] = rx_strdup(arena, field.levels[i]);
    field.levels = levels;
    field.name = rx_strdup(arena, field.name);
    return field;
}

static bool may_join_entries(const rx_loader *loader, size_t column) {
    const rx_cells *cells = &loader->table.columns[column];
    return cells->field.type == RX_DECLARED_NUMERIC && !loader->roles[column] &&
           loader->dataset->columns[column].is_feature && !cells->missing_codes.text_count;
}

static void gather_sparse_attributes(rx_loader *loader) {
    rx_table *table = &loader->table;
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++)
        count += may_join_entries(loader, i);
    if (suits_columns(count, table->files[0].row_room, table->files[0].entry_room, SIZE_MAX))
        return;
    table->entries.wanted = true;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!may_join_entries(loader, i))
            continue;
        table->columns[i].storage = RX_STORAGE_SPARSE;
        table->columns[i].sparse_index = (uint32_t)loader->sparse_width;
        *RX_PUSH(loader->arena, loader->sparse_names, loader->sparse_width) =
            table->columns[i].field.name;
        loader->dataset->columns[i].is_feature = false;
        loader->dataset->columns[i].reason = "a number among " RX_SPARSE_NAME;
    }
}

/* CSV and ARFF: the head names the columns. */
static rx_status read_named_columns(rx_loader *loader, rx_error *error) {
    rx_table *table = &loader->table;
    rx_data_file *file = &table->files[0];
    if (!file->format->target_is_last && !loader->options->target.text)
        return RX_INVALID_AT(error, loader->options->path.place,
                             "%s is a table, so it needs a target; set `data.target` to the column "
                             "to predict",
                             file->input.name);
    for (size_t i = 0; i < file->field_count; i++) {
        file->fields[i].column = i;
        rx_table_add(table, lasting_copy(loader->arena, file->fields[i]));
    }
    loader->target = file->field_count - 1;
    RX_TRY(rx_assign_roles(loader, error));
    rx_request_columns(loader);
    if (file->format->entry_byte)
        gather_sparse_attributes(loader);
    if (table->entries.wanted || (table->file_count == 2 && table->files[1].format->is_indexed))
        RX_TRY(require_one_format(loader, error));
    if (table->file_count == 2)
        RX_TRY(rx_table_match(table, &table->files[1], error));
    RX_TRY(rx_table_read(table, error));
    RX_TRY(rx_leave_out_totals(table, NULL, error));
    rx_check_data(loader->findings, RX_CHECK_STRAYS, (rx_evidence){.table = table});
    return RX_OK;
}

/* One flag per index below `width`: whether the experiment names it. */
static void flag_named_indices(const rx_data_options *options, size_t width, bool *flags) {
    rx_name singles[] = {options->weight, options->group, options->fold};
    const rx_names lists[] = {
        {singles, RX_COUNT(singles)}, options->features, options->ignore, options->id,
        options->categorical,         options->text,     options->time,   options->score_columns,
        options->model_features,      options->by};
    for (size_t list = 0; list < RX_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++) {
            size_t index = rx_index_named(lists[list].items[i].text);
            if (index < width)
                flags[index] = true;
        }
    for (size_t i = 0; i < options->read.missing_values.count; i++) {
        size_t index = rx_index_named(options->read.missing_values.items[i].key.text);
        if (index < width)
            flags[index] = true;
    }
}

/* The indices that the experiment names become ordinary columns, and in a narrow file all do. */
static rx_status spread_indices(rx_loader *loader, rx_error *error) {
    enum { FEW_COLUMNS = 256 };
    rx_table *table = &loader->table;
    rx_index_range own = loader->dataset->read.training.indices =
        rx_entries_range(table, 0, table->own_rows);
    rx_check_data(loader->findings, RX_CHECK_NEW_ROWS,
                  (rx_evidence){table, RX_SPARSE_NAME, .trained = own,
                                .met = rx_entries_range(table, table->own_rows, table->rows)});
    size_t width = own.end, own_entries = table->entries.starts[table->own_rows];
    RX_TRY(rx_require_memory((double)width * sizeof(double), "a model of so many features", error));
    bool *is_column = RX_NEW(loader->scratch, bool, width);
    bool is_narrow = suits_columns(width, table->own_rows, own_entries, FEW_COLUMNS);
    flag_named_indices(loader->options, width, is_column);
    for (size_t entry = 0; is_narrow && entry < own_entries; entry++)
        is_column[table->entries.indices[entry]] = true;
    uint32_t *indices = NULL;
    size_t count = 0;
    for (const bool *flag = is_column;
         (flag = memchr(flag, true, width - (size_t)(flag - is_column))); flag++) {
        *RX_PUSH(loader->scratch, indices, count) = (uint32_t)(flag - is_column);
        rx_table_add(table, (rx_field){.name = rx_format(loader->arena, "%td", flag - is_column)});
    }
    bool stays_sparse =
        !is_narrow && !loader->options->features.count && !loader->options->features_unused;
    loader->sparse_width = stays_sparse ? width : 0;
    return rx_entries_spread(table, indices, count, 1, loader->sparse_width, error);
}

/* libsvm: only the rows tell which columns there are. */
static rx_status read_indexed_columns(rx_loader *loader, rx_error *error) {
    const rx_data_options *options = loader->options;
    rx_table *table = &loader->table;
    RX_TRY(require_one_format(loader, error));
    const char *name = options->target.text ? options->target.text : "label";
    if (rx_index_named(name) != RX_NONE)
        return RX_INVALID_AT(error, options->target.place,
                             "a libsvm file's target is the label that starts each row; remove "
                             "`target`");
    rx_cells *labels = rx_table_add(table, (rx_field){.name = name});
    rx_cells_request(labels, !rx_wants_values(options));
    labels->in_second_file = true;
    table->entries.wanted = true;
    RX_TRY(rx_table_read(table, error));
    RX_TRY(spread_indices(loader, error));
    RX_TRY(rx_assign_roles(loader, error));
    for (size_t i = 0; i < table->column_count; i++) {
        rx_cells_apply_missing_codes(table, &table->columns[i]);
        loader->dataset->columns[i].never_scaled = true;
    }
    return RX_OK;
}

static rx_status generate(rx_loader *loader, rx_error *error) {
    const rx_data_options *options = loader->options;
    if (options->test_path.text)
        return RX_INVALID_AT(error, options->test_path.place,
                             "synthetic data has no second file; use another validation method");
    RX_TRY(rx_table_synthesize(&loader->table, &options->synthetic, options->seed, error));
    loader->target = loader->table.column_count - 1;
    return rx_assign_roles(loader, error);
}

rx_status rx_read_source(rx_loader *loader, rx_error *error) {
    rx_table *table = &loader->table;
    if (loader->options->synthetic.shape != RX_SHAPE_NONE)
        return generate(loader, error);
    if (!loader->options->path.text)
        return RX_INVALID_AT(error, RX_NOWHERE, "there is no data; set `data.path`");
    RX_TRY(open_files(loader, error));
    const rx_file_format *format = table->files[0].format;
    rx_read_options *found = &loader->dataset->read;
    found->format = (rx_data_format)(format - rx_file_formats);
    table->decimal = rx_first_decimal(&table->files[0]);
    if (format->is_indexed)
        return read_indexed_columns(loader, error);
    RX_TRY(read_named_columns(loader, error));
    if (format->convert) {
        /* A saved model reads every binary format alike, unless one needs `encoding`. */
        bool keeps_encoding = found->encoding.text && found->format != RX_FORMAT_XLSX;
        found->needs_format_2 |= keeps_encoding;
        found->format = keeps_encoding ? found->format : RX_FORMAT_AUTO;
        found->encoding = keeps_encoding ? found->encoding : (rx_name){0};
        found->decimal = table->decimal;
    }
    if (format->has_dialect) {
        found->separator = table->files[0].dialect.separator;
        found->decimal = table->decimal;
    }
    return RX_OK;
}
