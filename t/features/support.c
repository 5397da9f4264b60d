#include "features/support.h"

#include "base/random.h"
#include "data/table/column_index.h"
#include "tap.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

rx_dataset *sample_dataset(rx_arena *arena, size_t rows) {
    rx_dataset dataset = {.rows = rows, .own_rows = rows, .whole_weights = true};
    dataset.truth.rows = rows;
    dataset.column_index = rx_column_index_new(arena);
    return rx_copy(arena, &dataset, 1, sizeof dataset);
}

static rx_column *add_column(rx_arena *arena, rx_dataset *dataset, rx_column column) {
    column.is_feature = true;
    column.role = "feature";
    rx_column *added = RX_PUSH(arena, dataset->columns, dataset->column_count);
    *added = column;
    rx_column_index_add(dataset->column_index, column.name);
    return added;
}

rx_column *add_numbers(rx_arena *arena, rx_dataset *dataset, const char *name,
                       const double *cells) {
    rx_column column = {.name = name, .kind = RX_COLUMN_NUMBER, .numbers = cells};
    for (size_t i = 0; i < dataset->rows; i++)
        column.missing_count += isnan(cells[i]) != 0;
    return add_column(arena, dataset, column);
}

rx_column *add_bytes(rx_arena *arena, rx_dataset *dataset, const char *name, const uint8_t *cells) {
    return add_column(arena, dataset,
                      (rx_column){.name = name, .kind = RX_COLUMN_NUMBER, .bytes = cells});
}

static int by_bytes(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

rx_column *add_levels(rx_arena *arena, rx_dataset *dataset, const char *name,
                      const char *const *cells) {
    const char **levels = RX_NEW(arena, const char *, dataset->rows);
    int32_t *codes = RX_NEW(arena, int32_t, dataset->rows);
    size_t filled = 0, count = 0;
    for (size_t i = 0; i < dataset->rows; i++)
        if (cells[i])
            levels[filled++] = cells[i];
    qsort(levels, filled, sizeof *levels, by_bytes);
    for (size_t i = 0; i < filled; i++)
        if (count == 0 || strcmp(levels[count - 1], levels[i]) != 0)
            levels[count++] = levels[i];
    for (size_t i = 0; i < dataset->rows; i++) {
        const char **level =
            cells[i] ? bsearch(&cells[i], levels, count, sizeof *levels, by_bytes) : NULL;
        codes[i] = level ? (int32_t)(level - levels) : RX_MISSING_LEVEL;
    }
    rx_column column = {.name = name,
                        .kind = RX_COLUMN_LEVELS,
                        .missing_count = dataset->rows - filled,
                        .codes = codes,
                        .levels = levels,
                        .level_count = count};
    return add_column(arena, dataset, column);
}

rx_column *add_text(rx_arena *arena, rx_dataset *dataset, const char *name,
                    const char *const *cells) {
    rx_column *column = add_levels(arena, dataset, name, cells);
    column->kind = RX_COLUMN_TEXT;
    return column;
}

rx_column *add_sparse(rx_arena *arena, rx_dataset *dataset, const char *name, size_t width,
                      const double *cells) {
    size_t *starts = RX_NEW(arena, size_t, dataset->rows + 1), count = 0;
    uint32_t *indices = RX_NEW(arena, uint32_t, dataset->rows * width);
    double *values = RX_NEW(arena, double, dataset->rows *width);
    for (size_t i = 0; i < dataset->rows; starts[++i] = count)
        for (size_t j = 0; j < width; j++)
            if (cells[i * width + j] != 0) {
                indices[count] = (uint32_t)j;
                values[count++] = cells[i * width + j];
            }
    rx_column column = {.name = name, .kind = RX_COLUMN_SPARSE, .never_scaled = true};
    column.sparse =
        (rx_sparse){.width = width, .starts = starts, .indices = indices, .values = values};
    return add_column(arena, dataset, column);
}

rx_rows all_rows(const rx_dataset *dataset) {
    return (rx_rows){.count = dataset->rows};
}

rx_names name_list(rx_arena *arena, const char *words) {
    rx_names names = {0};
    while (*words) {
        size_t length = strcspn(words, ",");
        RX_PUSH(arena, names.items, names.count)->text = rx_strndup(arena, words, length);
        words += length + (words[length] == ',');
    }
    return names;
}

rx_transform *learn(rx_arena *arena, const rx_dataset *dataset, rx_feature_options options,
                    rx_rows rows, bool all_levels) {
    rx_error error;
    rx_feature_plan *plan;
    rx_transform *transform;
    must(rx_feature_plan_make(arena, dataset, &options, &plan, &error), &error);
    must(rx_transform_learn(arena, plan, rows, all_levels, &transform, &error), &error);
    return transform;
}

rx_design *design_of(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                     rx_rows rows) {
    rx_error error;
    rx_design *design;
    must(rx_design_make(arena, transform, dataset, rows, &design, &error), &error);
    return design;
}

rx_design *dense_design(rx_arena *arena, size_t rows, size_t columns, const double *cells,
                        bool scale, rx_transform **transform) {
    rx_dataset *dataset = sample_dataset(arena, rows);
    for (size_t j = 0; j < columns; j++) {
        double *column = RX_NEW(arena, double, rows);
        for (size_t i = 0; i < rows; i++)
            column[i] = cells[i * columns + j];
        add_numbers(arena, dataset, rx_format(arena, "x%zu", j + 1), column);
    }
    rx_transform *learned =
        learn(arena, dataset, (rx_feature_options){.scale = scale}, all_rows(dataset), false);
    if (transform)
        *transform = learned;
    return design_of(arena, learned, dataset, all_rows(dataset));
}

double *design_cells(rx_arena *arena, const rx_design *design) {
    double *cells = RX_NEW(arena, double, rx_design_rows(design) * rx_design_width(design));
    rx_design_copy_rows(design, 0, rx_design_rows(design), cells);
    return cells;
}

const char *term_names(rx_arena *arena, const rx_transform *transform) {
    rx_text names = rx_text_new(arena);
    for (size_t term = 1; term < rx_transform_width(transform); term++)
        rx_text_printf(&names, "%s%s", term > 1 ? " " : "",
                       rx_transform_term_name(arena, transform, term));
    return names.chars;
}

double *normal_numbers(rx_arena *arena, size_t count, uint64_t seed) {
    gsl_rng *random = rx_random_new(arena, seed);
    double *numbers = RX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = gsl_ran_gaussian_ziggurat(random, 1);
    return numbers;
}

double largest_difference(const double *got, const double *want, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        double difference = fabs(got[i] - want[i]) / fmax(1, fabs(want[i]));
        largest = isnan(difference) ? INFINITY : fmax(largest, difference);
    }
    return largest;
}
