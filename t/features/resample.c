/* Oversampling, undersampling and SMOTE: class sizes, distributions, and neighbours by brute
 * force. */
#include "base/parallel.h"
#include "features/resample/smote.h"
#include "features/support.h"
#include "tap.h"

#include <math.h>

enum { CLASSES = 4 };

/* Of twenty rows, 15 are of class 0 and 4 of class 1; class 2 is absent and class 3 has one. */
static rx_sample make_sample(rx_arena *arena, size_t rows) {
    rx_dataset *data = sample_dataset(arena, rows);
    double *numbers = normal_numbers(arena, 10 * rows, 1);
    rx_label *labels = RX_NEW(arena, rx_label, rows);
    const char **levels = RX_NEW(arena, const char *, rows);
    for (size_t i = 0; i < rows; i++) {
        labels[i] = i % 5 == 0 ? 1 : i % 20 == 1 ? 3 : 0;
        levels[i] = i % 3 ? "a" : "b";
        numbers[i] *= 1000;
    }
    for (size_t i = 2 * rows; i < 10 * rows; i++)
        numbers[i] = numbers[i] > 1 ? numbers[i] : 0;
    add_numbers(arena, data, "large", numbers);
    add_levels(arena, data, "kind", levels);
    add_sparse(arena, data, "wide", 8, numbers + 2 * rows);
    add_numbers(arena, data, "small", numbers + rows);
    const rx_transform *t =
        learn(arena, data, (rx_feature_options){.scale = true}, all_rows(data), true);
    return (rx_sample){design_of(arena, t, data, all_rows(data)), {.rows = rows, .labels = labels}};
}

static rx_sample resampled(rx_arena *arena, rx_sample sample, rx_resampling method, uint64_t key) {
    rx_error error;
    must(rx_resample(arena, method, CLASSES, key, &sample, &error), &error);
    return sample;
}

static void has_sizes(rx_sample sample, double size, const char *name) {
    double sizes[CLASSES] = {0};
    for (size_t i = 0; i < rx_design_rows(sample.design); i++)
        sizes[sample.truth.labels[i]] += sample.truth.weights ? sample.truth.weights[i] : 1;
    is_near(largest_difference(sizes, (double[]){size, size, 0, size}, CLASSES), 0, 1e-9, "%s",
            name);
}

static double distance(const double *a, const double *b, size_t width) {
    double squares = 0;
    for (size_t j = 0; j < width; j++)
        squares += (a[j] - b[j]) * (a[j] - b[j]);
    return sqrt(squares);
}

/* How many other rows of its class are nearer to row `from` than row `to` is. */
static size_t rank_of(const double *x, size_t width, const rx_truth *truth, size_t from,
                      size_t to) {
    size_t nearer = 0;
    double bound = distance(x + from * width, x + to * width, width);
    for (size_t i = 0; i < truth->rows; i++)
        nearer += i != from && truth->labels[i] == truth->labels[from] &&
                  distance(x + from * width, x + i * width, width) < bound;
    return nearer;
}

/* Counts the new rows that are an old one of their class, and those between near neighbours. */
static void trace_rows(rx_arena *arena, rx_sample old, rx_sample made, size_t *copies,
                       size_t *synthetic) {
    const double *x = design_cells(arena, old.design), *y = design_cells(arena, made.design);
    size_t width = rx_design_width(old.design), rows = old.truth.rows;
    *copies = *synthetic = 0;
    for (size_t i = 0; i < made.truth.rows; i++, y += width) {
        bool copy = false, blend = false;
        for (size_t a = 0; a < rows; a++)
            copy |= old.truth.labels[a] == made.truth.labels[i] &&
                    distance(x + a * width, y, width) == 0;
        for (size_t pair = 0; !copy && pair < rows * rows; pair++) {
            size_t a = pair / rows, b = pair % rows;
            if (old.truth.labels[a] != made.truth.labels[i] ||
                old.truth.labels[b] != made.truth.labels[i])
                continue;
            double detour = distance(x + a * width, y, width) + distance(y, x + b * width, width) -
                            distance(x + a * width, x + b * width, width);
            blend |= detour < 1e-12 && rank_of(x, width, &old.truth, a, b) < RX_NEIGHBOURS;
        }
        *copies += copy;
        *synthetic += blend;
    }
}

static void test_methods(rx_arena *arena) {
    rx_sample sample = make_sample(arena, 100);
    size_t copies, synthetic;
    rx_sample over = resampled(arena, sample, RX_RESAMPLE_OVER, 1);
    has_sizes(over, 75, "over: all classes grow to the largest");
    trace_rows(arena, sample, over, &copies, &synthetic);
    ok(copies == 225, "by copies of their own rows");
    rx_sample under = resampled(arena, sample, RX_RESAMPLE_UNDER, 1);
    has_sizes(under, 5, "under: all shrink to the smallest");
    trace_rows(arena, sample, under, &copies, &synthetic);
    ok(copies == 15, "to rows of their own");
    rx_sample smote = resampled(arena, sample, RX_RESAMPLE_SMOTE, 1);
    has_sizes(smote, 75, "smote: all grow to the largest");
    trace_rows(arena, sample, smote, &copies, &synthetic);
    ok(copies == 100 && synthetic == 125, "by rows between one and its five nearest of the class");
    ok(rx_design_entries(smote.design) < 225 * 7, "which stay sparse");

    size_t size = 225 * rx_design_width(sample.design);
    const double *cells = design_cells(arena, smote.design);
    ok(largest_difference(
           design_cells(arena, resampled(arena, sample, RX_RESAMPLE_SMOTE, 1).design), cells,
           size) == 0 &&
           largest_difference(
               design_cells(arena, resampled(arena, sample, RX_RESAMPLE_SMOTE, 2).design), cells,
               size) > 0,
       "the key decides the draws");
    has_sizes(resampled(arena, make_sample(arena, 20), RX_RESAMPLE_SMOTE, 1), 15,
              "a class of one row is repeated");
}

static void test_weights(rx_arena *arena) {
    const double units[] = {1, 1e9, 0.37};
    rx_sample sample = make_sample(arena, 20);
    double weights[20];
    sample.truth.weights = weights;
    for (size_t u = 0; u < RX_COUNT(units); u++) {
        for (size_t i = 0; i < 20; i++)
            weights[i] = units[u] * (i == 0 ? 27 : i == 1 ? 6 : 1);
        has_sizes(resampled(arena, sample, RX_RESAMPLE_OVER, 1), 30 * units[u],
                  "over evens out weights");
        has_sizes(resampled(arena, sample, RX_RESAMPLE_UNDER, 1), 6 * units[u], "so does under");
        has_sizes(resampled(arena, sample, RX_RESAMPLE_SMOTE, 1), 30 * units[u], "and smote");
    }

    for (size_t i = 0; i < 20; i++)
        weights[i] = i == 0 ? 27 : i == 1 ? 6 : 1;
    uint32_t groups[20] = {1};
    sample.truth.groups = groups;
    double kept = 0;
    for (uint64_t key = 0; key < 400; key++) {
        rx_truth truth = resampled(arena, sample, RX_RESAMPLE_UNDER, key).truth;
        kept += truth.groups[0] * truth.weights[0];
    }
    is_near(kept / 400, 6 * 27.0 / 30, 0.03, "a row of weight 27 is thinned as 27 rows are");
}

static void test_neighbours(rx_arena *arena) {
    enum { ROWS = 1300, STEP = 4 };
    rx_set_threads(2);
    rx_sample sample = make_sample(arena, ROWS);
    sample.truth.labels = RX_NEW(arena, rx_label, ROWS);
    uint32_t rows[ROWS / STEP];
    for (uint32_t i = 0; i < RX_COUNT(rows); i++)
        rows[i] = STEP * i;
    const rx_neighbours *found = rx_find_neighbours(arena, sample.design, rows, RX_COUNT(rows));
    const double *x = design_cells(arena, sample.design);
    size_t right = 0;
    for (size_t i = 0; i < RX_COUNT(rows); i++)
        for (size_t k = 0; k < found[i].count; k++)
            right += rank_of(x, rx_design_width(sample.design), &sample.truth, rows[i],
                             found[i].rows[k]) == k;
    ok(right == RX_NEIGHBOURS * RX_COUNT(rows), "the search by blocks agrees with brute force");
}

/* Class 0 is the first row. Class 1 has three rows at the corners of a right triangle. */
static rx_sample triangle(rx_arena *arena, const double *weights) {
    static const double cells[] = {9, 9, 0, 0, 1, 0, 0, 2};
    static const rx_label labels[] = {0, 1, 1, 1};
    static const uint32_t groups[] = {0, 1, 2, 3};
    return (rx_sample){dense_design(arena, 4, 2, cells, false, NULL),
                       {.rows = 4, .labels = labels, .weights = weights, .groups = groups}};
}

static void test_distributions(rx_arena *arena) {
    rx_truth over =
        resampled(arena, triangle(arena, (double[]){4010, 8, 1, 1}), RX_RESAMPLE_OVER, 1).truth;
    double heavy = 0;
    for (size_t i = 4; i < over.rows; i++)
        heavy += over.groups[i] == 1;
    is_near(heavy / 4000, 0.8, 0.03, "rows are drawn in proportion to their weights");

    rx_truth under =
        resampled(arena, triangle(arena, (double[]){1000, 7e6, 3e6, 1e6}), RX_RESAMPLE_UNDER, 1)
            .truth;
    ok(under.rows == 4 && largest_difference(under.weights, (double[]){1000, 636, 273, 91}, 4) == 0,
       "large counts shrink in proportion, to whole counts");

    /* Each side of the triangle gets a third of the new rows, spread evenly along it. */
    rx_sample smote =
        resampled(arena, triangle(arena, (double[]){4003, 1, 1, 1}), RX_RESAMPLE_SMOTE, 1);
    const double *cells = design_cells(arena, smote.design), *corner = cells + 3;
    double on_base = 0, near_corner = 0;
    for (size_t i = 4; i < smote.truth.rows; i++)
        if (cells[3 * i + 2] == corner[2]) {
            on_base++;
            near_corner += cells[3 * i + 1] - corner[1] < 0.25;
        }
    is_near(on_base / 4000, 1.0 / 3, 0.03, "SMOTE chooses evenly among the neighbours");
    is_near(near_corner / on_base, 0.25, 0.04, "and among the points on the way to one");
}

void run_tests(rx_arena *arena) {
    test_distributions(arena);
    test_methods(arena);
    test_weights(arena);
    test_neighbours(arena);
}
