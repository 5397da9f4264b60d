/* Every operation of a design against the same sums over its written-out rows. */
#include "base/parallel.h"
#include "features/design/storage.h"
#include "features/support.h"
#include "tap.h"

#include <math.h>
#include <string.h>

/* Numbers, bytes, missing values, a constant, levels, text and sparse input, interleaved. */
static rx_dataset *mixed_dataset(rx_arena *arena, size_t rows) {
    static const char *const levels[] = {"a", "b", "c", NULL, "d"};
    static const char *const texts[] = {"red fish", "blue fish fish", NULL, "one two", "Red"};
    rx_dataset *dataset = sample_dataset(arena, rows);
    double *numbers = normal_numbers(arena, 9 * rows, 1), *constant = RX_NEW(arena, double, rows);
    uint8_t *bytes = RX_NEW(arena, uint8_t, 2 * rows);
    const char **cells = RX_NEW(arena, const char *, 2 * rows);
    for (size_t i = 0; i < rows; i++) {
        numbers[i] += 1e6;
        numbers[rows + i] = i % 9 == 4 ? NAN : numbers[rows + i];
        constant[i] = 0.1;
        bytes[i] = (uint8_t)(i * i % 251);
        bytes[rows + i] = 7;
        cells[i] = levels[i * i / 3 % 5];
        cells[rows + i] = texts[i % 5];
    }
    for (size_t i = 3 * rows; i < 9 * rows; i++)
        numbers[i] = numbers[i] > 0.5 ? numbers[i] : 0;
    add_numbers(arena, dataset, "far", numbers);
    add_levels(arena, dataset, "kind", cells);
    add_bytes(arena, dataset, "pixel", bytes);
    add_text(arena, dataset, "note", cells + rows);
    add_numbers(arena, dataset, "gaps", numbers + rows);
    add_sparse(arena, dataset, "wide", 6, numbers + 3 * rows);
    add_numbers(arena, dataset, "same", constant);
    add_bytes(arena, dataset, "seven", bytes + rows);
    add_numbers(arena, dataset, "x", numbers + 2 * rows);
    return dataset;
}

static uint32_t *all_but_every(rx_arena *arena, size_t rows, size_t period, size_t *count) {
    uint32_t *index = RX_NEW(arena, uint32_t, rows);
    *count = 0;
    for (uint32_t i = 0; i < rows; i++)
        if (i % period != 1)
            index[(*count)++] = i;
    return index;
}

static void sine_of_margins(void *context, size_t first, size_t count, double *values,
                            double *sums) {
    size_t outputs = *(const size_t *)context;
    for (size_t k = 0; k < outputs; k++)
        for (size_t i = 0; i < count; i++) {
            sums[k] += values[k * count + i];
            values[k * count + i] = sin(values[k * count + i] + (double)(first + i));
        }
}

static double pass_error(rx_arena *arena, const rx_design *design, const double *x,
                         size_t outputs) {
    size_t rows = rx_design_rows(design), width = rx_design_width(design), size = width * outputs;
    double *beta = normal_numbers(arena, size, 2), *margins = RX_NEW(arena, double, rows *outputs);
    double *slopes = RX_NEW(arena, double, rows *outputs);
    double *want = RX_NEW(arena, double, size + outputs),
           *got = RX_NEW(arena, double, size + outputs);
    for (size_t k = 0; k < outputs; k++)
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < width; j++)
                margins[k * rows + i] += x[i * width + j] * beta[k * width + j];
            slopes[k * rows + i] = sin(margins[k * rows + i] + (double)i);
            want[size + k] += margins[k * rows + i];
            for (size_t j = 0; j < width; j++)
                want[k * width + j] += x[i * width + j] * slopes[k * rows + i];
        }
    rx_design_pass(design, beta, outputs, sine_of_margins, &outputs, got + size, got);
    double error = largest_difference(got, want, size + outputs);
    rx_design_transpose_multiply(design, slopes, outputs, got);
    rx_design_multiply(design, beta, outputs, slopes);
    return error + largest_difference(got, want, size) +
           largest_difference(slopes, margins, rows * outputs);
}

static double gram_error(rx_arena *arena, const rx_design *design, const double *x,
                         const double *weights) {
    size_t rows = rx_design_rows(design), width = rx_design_width(design);
    double *want = RX_NEW(arena, double, width *width),
           *got = normal_numbers(arena, width * width, 3);
    for (size_t i = 0; i < rows; i++)
        for (size_t a = 0; a < width * width; a++)
            want[a] +=
                (weights ? weights[i] : 1) * x[i * width + a / width] * x[i * width + a % width];
    rx_design_gram(design, weights, got);
    double error = largest_difference(got, want, width * width);
    rx_design_moments(design, weights, got, got + width);
    for (size_t j = 0; j < width; j++)
        want[width + j] = want[j * width + j];
    return error + largest_difference(got, want, 2 * width);
}

/* Whether the matrix holds just the entries that are not zero, by rising index. */
static bool matches(rx_compressed matrix, const double *x, size_t length, size_t line_step,
                    size_t step) {
    for (size_t line = 0; line < matrix.count; line++) {
        size_t entry = matrix.starts[line];
        for (size_t i = 0; i < length; i++) {
            double value = x[line * line_step + i * step];
            if (value == 0)
                continue;
            if (matrix.indices[entry] != i || matrix.values[entry] != value)
                return false;
            entry++;
        }
        if (entry != matrix.starts[line + 1])
            return false;
    }
    return matrix.count > 0;
}

static void test_operations(rx_arena *arena, const rx_design *design, const char *name) {
    size_t rows = rx_design_rows(design), width = rx_design_width(design);
    const double *x = design_cells(arena, design);
    is_near(pass_error(arena, design, x, 1) + pass_error(arena, design, x, 15), 0, 1e-9,
            "%s: passes", name);
    is_near(gram_error(arena, design, x, NULL) +
                gram_error(arena, design, x, normal_numbers(arena, rows, 4)),
            0, 1e-9, "%s: cross products, with negative weights too", name);
    ok(matches(rx_design_by_row(arena, design), x, width, width, 1), "%s: by row", name);
    ok(matches(rx_design_by_term(arena, design), x, rows, 1, width), "%s: by term", name);
}

static void test_subset(rx_arena *arena, const rx_design *design, size_t step) {
    size_t count = rx_design_rows(design) / step, width = rx_design_width(design);
    const double *x = design_cells(arena, design);
    uint32_t *positions = RX_NEW(arena, uint32_t, count);
    double *want = RX_NEW(arena, double, count *width);
    for (size_t i = 0; i < count; i++) {
        positions[i] = (uint32_t)(i * step + 1);
        memcpy(want + i * width, x + positions[i] * width, width * sizeof *x);
    }
    const rx_design *subset = rx_design_subset(arena, design, positions, count);
    ok(largest_difference(design_cells(arena, subset), want, count * width) == 0,
       "a subset of one row in %zu has those rows", step);
    test_operations(arena, subset, "that subset");
}

/* A pass, a Gram matrix, moments and scores, one after the other. */
static double *results(rx_arena *arena, const rx_dataset *dataset, rx_feature_options options,
                       size_t threads, size_t *count) {
    rx_set_threads(threads);
    const rx_transform *transform = learn(arena, dataset, options, all_rows(dataset), true);
    const rx_design *design = design_of(arena, transform, dataset, all_rows(dataset));
    size_t outputs = 3, width = rx_design_width(design), rows = dataset->rows;
    *count = outputs + (outputs + 2 + width) * width + outputs * rows;
    double *all = RX_NEW(arena, double, *count), *beta = normal_numbers(arena, outputs * width, 5);
    double *moments = all + outputs * (1 + width), *gram = moments + 2 * width;
    rx_error error;
    rx_design_pass(design, beta, outputs, sine_of_margins, &outputs, all, all + outputs);
    rx_design_moments(design, NULL, moments, moments + width);
    rx_design_gram(design, normal_numbers(arena, rows, 6), gram);
    must(rx_transform_apply(transform, dataset, all_rows(dataset), beta, outputs,
                            gram + width * width, NULL, arena, &error),
         &error);
    return all;
}

static void test_apply(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                       rx_rows rows) {
    enum { OUTPUTS = 7 };
    size_t size = OUTPUTS * rows.count;
    double *beta = normal_numbers(arena, OUTPUTS * rx_transform_width(transform), 7);
    double *got = RX_NEW(arena, double, size), *want = RX_NEW(arena, double, size);
    rx_error error;
    must(rx_transform_apply(transform, dataset, rows, beta, OUTPUTS, got, NULL, arena, &error),
         &error);
    rx_design_multiply(design_of(arena, transform, dataset, rows), beta, OUTPUTS, want);
    is_near(largest_difference(got, want, size), 0, 1e-12,
            "scores agree with the design's margins");
    for (size_t i = 0; i < rows.count; i++)
        must(rx_transform_apply(transform, dataset,
                                (rx_rows){.first = rx_row_at(rows, i), .count = 1}, beta, 1,
                                want + i, NULL, arena, &error),
             &error);
    ok(largest_difference(got, want, rows.count) == 0,
       "a row alone, with one output, has the same bits");
}

void run_tests(rx_arena *arena) {
    rx_feature_options options = {.scale = true,
                                  .terms = name_list(arena, "x^2,kind*x,pixel*gaps")};
    rx_dataset *dataset = mixed_dataset(arena, 1777);
    rx_rows fold = {0};
    fold.index = all_but_every(arena, dataset->rows, 7, &fold.count);
    const rx_transform *transform = learn(arena, dataset, options, fold, false);
    const rx_design *design = design_of(arena, transform, dataset, fold);
    test_operations(arena, design, "a fold");
    test_operations(arena, design_of(arena, transform, dataset, (rx_rows){.first = 9, .count = 70}),
                    "a range");
    test_operations(arena, design_of(arena, transform, dataset, (rx_rows){.count = 1}), "one row");
    test_subset(arena, design, 2);
    test_subset(arena, design, 5);
    test_apply(arena, transform, dataset, fold);
    test_operations(
        arena, dense_design(arena, 150, 70, normal_numbers(arena, 10500, 8), true, NULL), "dense");
    rx_dataset *many = sample_dataset(arena, 30);
    for (size_t j = 0; j < 40; j++)
        add_numbers(arena, many, rx_format(arena, "x%zu", j), normal_numbers(arena, 30, j + 1));
    test_apply(arena, learn(arena, many, (rx_feature_options){0}, all_rows(many), false), many,
               all_rows(many));
    uint32_t thrice[1500];
    for (uint32_t i = 0; i < RX_COUNT(thrice); i++)
        thrice[i] = i / 3;
    test_operations(arena, rx_design_select(arena, design, thrice, RX_COUNT(thrice)),
                    "repeated rows");
    design = dense_design(arena, 530, 2100, normal_numbers(arena, 1113000, 9), true, NULL);
    is_near(pass_error(arena, design, design_cells(arena, design), 2), 0, 1e-9,
            "a pass over rows too wide for the cache");

    size_t count;
    dataset = mixed_dataset(arena, 40000);
    const double *alone = results(arena, dataset, options, 1, &count);
    for (size_t threads = 2; threads <= 3; threads++) {
        const double *together = results(arena, dataset, options, threads, &count);
        ok(largest_difference(together, alone, count) == 0, "%zu threads give one thread's bits",
           threads);
    }
}
