/* Divides the rows into levels by each column of `report.by`. It works on a copy of the column's
 * description, so whatever else the column is used for stays as it would be without the key. */
#include "base/number.h"
#include "data/dataset/loader.h"
#include "numeric/radix_sort.h"

#include <math.h>

enum { FEW_NUMBERS = 10, QUARTERS = 4 };

static const char *number_text(rx_arena *arena, double value) {
    char text[RX_NUMBER_SIZE];
    rx_format_number(value + 0.0, text);
    return rx_strdup(arena, text);
}

/* The value that would stand at `position` if each row were repeated as often as its weight says.
 * `sorted` runs from the highest value down, and positions count from the lowest. */
static double value_at(const rx_sorted_row *sorted, size_t count, const double *weights,
                       double position) {
    double passed = 0;
    while (--count && (passed += weights ? weights[sorted[count].row] : 1) <= position)
        continue;
    return rx_sorted_value(sorted[count]);
}

/* Sets the distinct quartiles and the maximum, and returns their number. Quartiles are interpolated
 * as R's quantile() does by default. */
static size_t find_quartiles(const rx_sorted_row *sorted, size_t count, const double *weights,
                             double *bounds) {
    double total = 0;
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        total += weights ? weights[sorted[i].row] : 1;
    for (int quarter = 1; quarter <= QUARTERS; quarter++) {
        double position = (total - 1) * quarter / QUARTERS, part = position - floor(position);
        double below = value_at(sorted, count, weights, floor(position));
        double above = value_at(sorted, count, weights, ceil(position));
        double bound = below == above ? below : (1 - part) * below + part * above;
        if (!found || bound > bounds[found - 1])
            bounds[found++] = bound;
    }
    return found;
}

static void divide_numbers(rx_loader *loader, const rx_cells *cells, rx_subgroup_column *column,
                           uint16_t *level_of_row) {
    const rx_dataset *dataset = loader->dataset;
    rx_arena *arena = loader->arena, *scratch = rx_arena_new(loader->scratch);
    double *values = RX_NEW(scratch, double, dataset->rows), bounds[FEW_NUMBERS + 1];
    for (size_t row = 0; row < dataset->rows; row++)
        values[row] = rx_cell_number(cells, row) + 0.0;
    rx_sorted_row *sorted = RX_NEW(scratch, rx_sorted_row, dataset->rows);
    size_t filled =
        rx_radix_sort(scratch, (rx_sort_input){values, .step = 1, .rows = dataset->rows}, sorted);
    size_t count = 0;
    for (size_t i = filled; i-- > 0 && count <= FEW_NUMBERS;)
        if (!count || rx_sorted_value(sorted[i]) > bounds[count - 1])
            bounds[count++] = rx_sorted_value(sorted[i]);
    column->is_cut = count > FEW_NUMBERS;
    if (column->is_cut)
        count = find_quartiles(sorted, filled,
                               dataset->whole_weights ? dataset->truth.weights : NULL, bounds);
    for (size_t i = 0; i < count; i++) {
        const char *upper = number_text(arena, bounds[i]);
        *RX_PUSH(arena, column->levels, column->level_count) =
            column->is_cut ? rx_format(arena, "(%s, %s]",
                                       i ? number_text(arena, bounds[i - 1]) : "-inf", upper)
                           : upper;
    }
    for (size_t row = 0; row < dataset->rows; row++) {
        size_t level = 0;
        for (size_t i = 0; i < count; i++)
            level += !(values[row] <= bounds[i]); /* a missing value passes them all */
        level_of_row[row] = (uint16_t)level;
    }
    rx_arena_free(scratch);
}

static bool is_labels(const rx_loader *loader, size_t index) {
    return loader->roles[index] & (RX_IS_CATEGORICAL | RX_IS_TEXT | RX_IS_GROUP | RX_IS_FOLD) ||
           loader->table.columns[index].field.type > RX_DECLARED_NUMERIC ||
           loader->dataset->columns[index].kind == RX_COLUMN_LEVELS ||
           (index == loader->target && loader->dataset->outcome.kind != RX_REGRESSION);
}

static rx_status divide_rows(rx_loader *loader, rx_name name, rx_subgroup_column *column,
                             rx_error *error) {
    const rx_table *table = &loader->table;
    size_t index = rx_loader_column(loader, name);
    rx_cells cells = table->columns[index];
    if (table->file_count == 2 && !cells.in_second_file)
        return RX_INVALID_AT(error, name.place,
                             "%s has no column \"%s\"; add it there, or remove it from `by`",
                             table->files[1].input.name, cells.field.name);
    uint16_t *level_of_row = RX_NEW(loader->arena, uint16_t, table->rows);
    *column = (rx_subgroup_column){cells.field.name, .level_of_row = level_of_row};
    rx_cell_error fault = {0};
    if (!is_labels(loader, index)) {
        fault = rx_cells_to_numbers(table, &cells, "remove the column from `by`");
        if (!fault.message) {
            divide_numbers(loader, &cells, column, level_of_row);
            return RX_OK;
        }
    }
    rx_levels levels = rx_levels_of_labels(table, &cells);
    if (levels.count > RX_MOST_SUBGROUPS) {
        rx_text_profile profile = rx_profile_text(table, &cells);
        if (rx_is_nearly_all(profile.numbers, profile.filled))
            RX_TRY(rx_table_report(table, fault, error));
        return RX_INVALID_AT(error, name.place,
                             "\"%s\" has %zu levels, and `by` takes at most %d; name a column that "
                             "puts the rows into fewer subgroups",
                             column->name, levels.count, RX_MOST_SUBGROUPS);
    }
    for (size_t i = 0; i < levels.count; i++)
        *RX_PUSH(loader->arena, column->levels, column->level_count) =
            rx_strdup(loader->arena, levels.names[i]);
    for (size_t row = 0; row < table->rows; row++) {
        int32_t level = levels.of_word[rx_word_at(&cells, row)];
        level_of_row[row] = (uint16_t)(level == RX_MISSING_LEVEL ? levels.count : (size_t)level);
    }
    return RX_OK;
}

rx_status rx_take_subgroup_columns(rx_loader *loader, rx_error *error) {
    rx_dataset *dataset = loader->dataset;
    rx_names names = loader->options->by;
    for (size_t i = 0; i < names.count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++)
            if (rx_loader_column(loader, names.items[earlier]) ==
                rx_loader_column(loader, names.items[i]))
                return RX_INVALID_AT(error, names.items[i].place,
                                     "`by` names the column \"%s\" twice; keep one",
                                     names.items[i].text);
        rx_subgroup_column *column =
            RX_PUSH(loader->arena, dataset->subgroup_columns, dataset->subgroup_column_count);
        RX_TRY(divide_rows(loader, names.items[i], column, error));
        *RX_PUSH(loader->arena, column->levels, column->level_count) = "(missing)";
    }
    return RX_OK;
}
