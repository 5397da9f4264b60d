/* Hands the table's cells over to the dataset's columns, and sets their reference levels. */
#include "base/parallel.h"
#include "data/dataset/loader.h"

/* Threads gather each column's evidence, and one thread then runs the checks in order. */
typedef struct {
    rx_loader *loader;
    rx_evidence *evidence; /* per column */
} column_job;

static bool has_one_code(const int32_t *codes, size_t rows) {
    for (size_t row = 1; row < rows; row++)
        if (codes[row] != codes[0])
            return false;
    return true;
}

static void build_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const column_job *self = context;
    const rx_table *table = &self->loader->table;
    rx_cells *cells = &table->columns[index];
    rx_column *column = &self->loader->dataset->columns[index];
    rx_evidence *found = &self->evidence[index];
    *found = (rx_evidence){table, column->name, .feature = column};
    if (column->kind == RX_COLUMN_NUMBER) {
        rx_column_set_numbers(cells, column);
        if (!rx_feeds_models(self->loader, index))
            return;
        found->numbers = rx_profile_numbers(table, cells);
        column->missing_count = found->numbers.missing;
        for (size_t row = table->own_rows; cells->numbers && row < table->rows; row++)
            column->missing_count += rx_cell_is_missing(cells, row);
    } else if (column->kind != RX_COLUMN_UNREAD) {
        found->levels = rx_column_set_levels(table, cells, false, column);
        found->numbers.is_constant = has_one_code(column->codes, table->own_rows);
    }
    if (column->kind != RX_COLUMN_NUMBER || cells->storage == RX_STORAGE_WORDS) {
        rx_release(cells->block);
        cells->block = NULL;
    }
}

static void check_column(rx_loader *loader, size_t index, rx_evidence found) {
    if (found.numbers.is_constant &&
        !(loader->roles[index] & (RX_IS_LISTED | RX_IS_NAMED_BY_MODEL))) {
        rx_leave_out(loader, index, RX_LEFT_OUT_CONSTANT, "one value in all rows");
        found = (rx_evidence){found.table, found.name, .cause = RX_LEFT_OUT_CONSTANT,
                              .numbers.is_constant = true};
    }
    rx_check_data(loader->findings, RX_CHECK_VALUES, found);
}

static rx_status set_references(rx_loader *loader, rx_error *error) {
    rx_name_map references = loader->options->reference;
    for (const rx_name_entry *entry = references.items; references.count--; entry++) {
        if (!entry->values.count)
            continue;
        rx_name level = entry->values.items[0];
        size_t index;
        if (!entry->key.text)
            return RX_INVALID_AT(error, level.place,
                                 "`reference` is a map; write it as {COLUMN: %s}", level.text);
        RX_TRY(rx_column_index_require(loader->index, entry->key, &index, error));
        rx_column *column = &loader->dataset->columns[index];
        if (column->kind == RX_COLUMN_UNREAD)
            continue;
        if (column->kind != RX_COLUMN_LEVELS)
            return RX_INVALID_AT(
                error, entry->key.place,
                "\"%s\" has no levels, so it has no reference level; list it under "
                "`categorical`",
                column->name);
        level = rx_label_for_code(&loader->table.columns[index].field, level);
        column->reference = rx_find_label(column->levels, column->level_count, level.text);
        if (column->reference == RX_NONE)
            return RX_INVALID_AT(error, level.place, "\"%s\" is no level of \"%s\"; it has %s",
                                 level.text, column->name,
                                 rx_list_some(column->levels, column->level_count).chars);
    }
    return RX_OK;
}

rx_status rx_build_columns(rx_loader *loader, rx_error *error) {
    rx_table *table = &loader->table;
    rx_dataset *dataset = loader->dataset;
    rx_keep_subject_columns(loader);
    column_job self = {loader, RX_NEW(loader->scratch, rx_evidence, table->column_count)};
    rx_parallel_for(table->column_count, build_column, &self);
    rx_cell_error fault = {0};
    for (size_t i = 0; i < table->column_count; i++)
        fault = rx_earlier_error(fault, self.evidence[i].levels.undeclared);
    RX_TRY(rx_table_report(table, fault, error));
    for (size_t i = 0; i < table->column_count; i++) {
        if (rx_feeds_models(loader, i))
            check_column(loader, i, self.evidence[i]);
        const char *label = table->columns[i].field.label;
        dataset->columns[i].label = label ? rx_strdup(loader->arena, label) : NULL;
    }
    if (loader->sparse_width) {
        dataset->columns[dataset->column_count++] =
            rx_entries_column(table, RX_SPARSE_NAME, loader->sparse_width, loader->sparse_names);
        rx_column_index_add(loader->index, RX_SPARSE_NAME);
    }
    return set_references(loader, error);
}
