/* Every kernel against the plain one. The vector body is also built here with eight lanes for no
 * particular processor, so that its widest form runs on any machine. */
#include "base/random.h"
#include "features/support.h"
#include "numeric/elementwise.h"
#include "tap.h"

#include <math.h>

#pragma GCC diagnostic ignored "-Wpsabi"
#define KERNEL eight_lanes
#define KERNEL_NAME "eight lanes"
#define KERNEL_TARGET
#define LANES 8
#include "numeric/kernels/simd.h"

static bool runs_here(void) {
    return true;
}

SIMD_INLINE vector fmadd(vector a, vector b, vector c) {
    for (size_t lane = 0; lane < LANES; lane++)
        c[lane] = fma(a[lane], b[lane], c[lane]);
    return c;
}

SIMD_INLINE vector load_bytes(const uint8_t *from) {
    return (vector){from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]};
}

SIMD_INLINE vector load_int32(const void *from) {
    int32_t n[LANES];
    memcpy(n, from, sizeof n);
    return (vector){n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]};
}

SIMD_INLINE vector permute(const void *window, vector_offsets offsets) {
    vector x = {0};
    for (size_t lane = 0; lane < LANES; lane++)
        x[lane] = ((const double *)window)[offsets[lane]];
    return x;
}

SIMD_INLINE vector permute_int32(const void *window, vector_offsets offsets) {
    vector x = {0};
    for (size_t lane = 0; lane < LANES; lane++)
        x[lane] = ((const int32_t *)window)[offsets[lane]];
    return x;
}

SIMD_INLINE vector in_register(vector x) {
    return x;
}

#include "numeric/kernels/simd_kernel.h"

enum { COUNT = 20011 };

/* In units of the last place; what is not finite must agree exactly. */
static double largest_error(const double *got, const double *want, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (got[i] == want[i] || (isnan(got[i]) && isnan(want[i])))
            continue;
        double error = fabs(got[i] - want[i]) / fmax(fabs(want[i]) * DBL_EPSILON, DBL_TRUE_MIN);
        largest = isnan(error) ? INFINITY : fmax(largest, error);
    }
    return largest;
}

static double *arguments(rx_arena *arena) {
    static const double edges[] = {0,       -0.0,     1,         -1,        0.5,
                                   NAN,     INFINITY, -INFINITY, DBL_MAX,   -DBL_MAX,
                                   DBL_MIN, 5e-324,   1e-310,    709.78,    709.79,
                                   -708.5,  -745.1,   -745.2,    1 - 1e-16, 0.5 + 1e-15};
    double *x = normal_numbers(arena, COUNT, 1);
    for (size_t i = 0; i < COUNT; i++) {
        double kinds[] = {x[i], 250 * x[i], exp(150 * x[i]), 0.5 + x[i] / 8, 1 + 1e-6 * x[i]};
        x[i] = kinds[i % RX_COUNT(kinds)];
    }
    memcpy(x, edges, sizeof edges);
    return x;
}

static void test_function(rx_arena *arena, const char *kernel, const char *name, rx_elementwise f,
                          rx_elementwise plain) {
    double *x = arguments(arena), *got = RX_NEW(arena, double, COUNT);
    double *want = RX_NEW(arena, double, COUNT);
    f(COUNT, x, got);
    plain(COUNT, x, want);
    is_near(largest_error(got, want, COUNT), 0, 4, "%s: %s to 4 units in the last place", kernel,
            name);
    for (size_t first = 0; first < COUNT; first += 3)
        f(rx_min(3, COUNT - first), x + first, x + first);
    ok(largest_error(x, got, COUNT) == 0, "%s: %s in place, at any position", kernel, name);
}

static void test_cross_entropy(rx_arena *arena, const rx_kernel *kernel) {
    enum { ROWS = 1003 };
    double *got = normal_numbers(arena, 2 * (size_t)ROWS, 2), targets[ROWS], weights[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        got[i] *= i % 7 ? 3 : 400;
        targets[i] = (double)(i % 3) / 2;
        weights[i] = (double)(i % 4);
    }
    double *want = rx_copy(arena, got, 2 * (size_t)ROWS, sizeof *got);
    is_near(kernel->cross_entropy(ROWS, got, targets, weights, got + ROWS),
            rx_plain_kernel.cross_entropy(ROWS, want, targets, weights, want + ROWS), 1e-13,
            "%s: weighted cross-entropy", kernel->name);
    is_near(largest_difference(got, want, 2 * (size_t)ROWS), 0, 1e-14, "%s: its derivatives",
            kernel->name);

    memcpy(want, got, ROWS * sizeof *got);
    is_near(kernel->cross_entropy(ROWS, got, targets, NULL, NULL),
            rx_plain_kernel.cross_entropy(ROWS, want, targets, NULL, NULL), 1e-13,
            "%s: cross-entropy without weights", kernel->name);
    is_near(largest_difference(got, want, ROWS), 0, 1e-14, "%s: its slopes", kernel->name);
    double certain[ROWS], ones[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        certain[i] = 50;
        ones[i] = 1;
    }
    is_near(kernel->cross_entropy(ROWS, certain, ones, NULL, NULL) / (ROWS * exp(-50)), 1, 1e-13,
            "%s: many tiny losses keep their digits", kernel->name);

    double sums[4] = {1, 2, 1, 2};
    rx_dense_column column = {.cells = want, .centre = 0.5};
    kernel->add_deviations(&column, (rx_rows){.count = ROWS}, weights, sums);
    rx_plain_kernel.add_deviations(&column, (rx_rows){.count = ROWS}, weights, sums + 2);
    is_near(largest_difference(sums, sums + 2, 2), 0, 1e-13, "%s: weighted moments", kernel->name);

    double margins[] = {50, -50, 0};
    is_near(kernel->cross_entropy(2, margins, (double[]){1, 0}, NULL, NULL) / (2 * exp(-50)), 1,
            1e-14, "%s: a tiny loss keeps its digits", kernel->name);
    is_near(margins[0] / exp(-50), -1, 1e-14, "%s: and so does its slope", kernel->name);
    is_near(kernel->cross_entropy(1, margins + 2, (double[]){1}, NULL, NULL), M_LN2, 1e-15,
            "%s: an even guess costs ln 2", kernel->name);
}

/* The sums of the powers of 1 to n have closed forms. */
static void test_summaries(const rx_kernel *kernel) {
    enum { ROWS = 101 };
    const double n = ROWS, squares = n * (n + 1) * (2 * n + 1) / 6;
    const double want[] = {n, n * (n + 1) / 2, squares, n * n * (n + 1) * (n + 1) / 4,
                           squares * (3 * n * n + 3 * n - 1) / 5};
    double x[ROWS], plain[5] = {0}, weighted[5] = {0};
    for (size_t i = 0; i < ROWS; i++)
        x[i] = (double)(i + 1);
    kernel->add_powers(ROWS, x, NULL, plain);
    kernel->add_powers(ROWS, x, x, weighted);
    ok(largest_difference(plain, want, 5) == 0 && largest_difference(weighted, want + 1, 4) == 0,
       "%s: sums of powers, with weights and without", kernel->name);

    size_t right = 0;
    for (size_t i = 0; i < ROWS; i++) {
        x[i] = NAN;
        rx_extremes found = kernel->extremes(ROWS, x);
        right += found.has_nan && found.least == (i ? 1 : 2) && found.most == n - (i + 1 == ROWS);
        x[i] = -INFINITY;
        found = kernel->extremes(ROWS, x);
        right += !found.has_nan && found.least == -INFINITY;
        x[i] = (double)(i + 1);
    }
    ok(right == 2 * (size_t)ROWS, "%s: finds extremes and NaN at any position", kernel->name);
}

static void test_softmax(rx_arena *arena, const rx_kernel *kernel) {
    enum { CLASSES = 5, ROWS = 301, STRIDE = 304, SIZE = CLASSES * STRIDE };
    double *got = normal_numbers(arena, SIZE + ROWS, 7), weights[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        got[i % CLASSES * STRIDE + i] *= i % 7 ? 3 : 900;
        weights[i] = (double)(i % 4);
    }
    double *want = rx_copy(arena, got, SIZE + ROWS, sizeof *got);
    kernel->softmax(CLASSES, ROWS, STRIDE, weights, got, got + SIZE);
    rx_plain_kernel.softmax(CLASSES, ROWS, STRIDE, weights, want, want + SIZE);
    is_near(largest_difference(got, want, SIZE + ROWS), 0, 1e-14, "%s: softmax", kernel->name);
}

static double product_error(rx_arena *arena, rx_tile_product f, rx_tile_product plain,
                            const rx_tile *tile) {
    double largest = 0;
    for (size_t outputs = 1; outputs <= 13; outputs++) {
        size_t size = tile->rows * outputs;
        double *from = normal_numbers(arena, size, 3), *got = normal_numbers(arena, size, 4);
        double *want = rx_copy(arena, got, size, sizeof *got);
        f(tile, from, outputs, got);
        plain(tile, from, outputs, want);
        largest = fmax(largest, largest_difference(got, want, size));
    }
    return largest;
}

static void test_products(rx_arena *arena, const rx_kernel *kernel) {
    enum { ROWS = 128, STRIDE = 136, COLUMNS = 37, FILLED = STRIDE * COLUMNS, ROOM = STRIDE * 40 };
    const rx_kernel *plain = &rx_plain_kernel;
    double *numbers = normal_numbers(arena, ROOM, 5);
    uint8_t bytes[ROOM];
    for (size_t i = 0; i < ROOM; i++) {
        numbers[i] = i < FILLED ? numbers[i] : 0;
        bytes[i] = (uint8_t)(int)(1000 * numbers[i]);
    }
    rx_tile tiles[] = {{numbers, false, ROWS, COLUMNS, STRIDE, NULL},
                       {bytes, true, ROWS, COLUMNS, STRIDE, NULL}};
    for (const rx_tile *tile = tiles; tile < tiles + 2; tile++) {
        const char *type = tile->bytes ? "bytes" : "doubles";
        is_near(product_error(arena, kernel->multiply, plain->multiply, tile), 0, 1e-11,
                "%s: X b of %s", kernel->name, type);
        is_near(product_error(arena, kernel->transpose_multiply, plain->transpose_multiply, tile),
                0, 1e-11, "%s: X' r of %s", kernel->name, type);
    }
    ok(product_error(arena, kernel->multiply_in_order, plain->multiply, tiles) == 0,
       "%s: X b in order has the plain kernel's bits", kernel->name);
}

static void test_products_in_place(rx_arena *arena, const rx_kernel *kernel) {
    enum { ROWS = 75, COLUMNS = 7 };
    const double *numbers = normal_numbers(arena, (size_t)ROWS * COLUMNS, 8);
    rx_dense_column columns[COLUMNS];
    for (size_t j = 0; j < COLUMNS; j++)
        columns[j] = (rx_dense_column){.cells = numbers + j * ROWS, .centre = numbers[j]};
    rx_rows range = {.first = 4, .count = ROWS - 4};
    double *got = normal_numbers(arena, ROWS, 9), *want = rx_copy(arena, got, ROWS, sizeof *got);
    kernel->multiply_in_place(columns, COLUMNS, range, numbers, got);
    rx_plain_kernel.multiply_in_place(columns, COLUMNS, range, numbers, want);
    is_near(largest_difference(got, want, ROWS), 0, 1e-13, "%s: X b in place", kernel->name);
    kernel->transpose_in_place(columns, COLUMNS, range, numbers, got);
    rx_plain_kernel.transpose_in_place(columns, COLUMNS, range, numbers, want);
    is_near(largest_difference(got, want, ROWS), 0, 1e-12, "%s: X' r in place", kernel->name);
}

static void test_gram(rx_arena *arena, const rx_kernel *kernel, size_t columns) {
    enum { ROWS = 64, STRIDE = 72 };
    size_t order = rx_blocks(columns, RX_GRAM_STEP) * RX_GRAM_STEP;
    rx_tile tile = {normal_numbers(arena, STRIDE * order, 10), false, ROWS, columns, STRIDE, NULL};
    double *got = RX_NEW(arena, double, order *order), *want = RX_NEW(arena, double, order *order);
    double largest = 0;
    for (size_t round = 0; round < 3; round++) {
        kernel->add_gram(&tile, round == 1 ? -1 : 1, order, got);
        rx_plain_kernel.add_gram(&tile, round == 1 ? -1 : 1, order, want);
    }
    for (size_t i = 0; i < columns; i++)
        largest = fmax(largest, largest_difference(got + i * order, want + i * order, i + 1));
    is_near(largest, 0, 1e-12, "%s: X' X of %zu columns", kernel->name, columns);
}

static void test_packing(rx_arena *arena, const rx_kernel *kernel) {
    enum { ROWS = 75, COLUMNS = 7, SIZE = ROWS * COLUMNS };
    double *numbers = normal_numbers(arena, 2 * (size_t)SIZE, 6);
    rx_dense_column columns[COLUMNS];
    uint32_t index[ROWS];
    for (size_t j = 0; j < COLUMNS; j++)
        columns[j] = (rx_dense_column){.cells = numbers + j * ROWS, .centre = numbers[j]};
    for (uint32_t i = 0; i < ROWS; i++)
        index[i] = i * i % 101;
    bool same = true;
    for (size_t form = 0; form < 6; form++) {
        rx_rows rows = {.index = form % 2 ? index : NULL, .first = 5, .count = ROWS};
        rx_tile got = {rx_alloc(arena, SIZE, sizeof(double)), form / 2 == 1, ROWS, COLUMNS, ROWS,
                       form / 2 == 2 ? numbers : NULL},
                want = got;
        want.cells = rx_alloc(arena, SIZE, sizeof(double));
        kernel->pack(columns, 0, rows, &got);
        rx_plain_kernel.pack(columns, 0, rows, &want);
        same &= memcmp(got.cells, want.cells, SIZE * sizeof(double)) == 0;
    }
    ok(same, "%s: packs ranges and views, of doubles, bytes and weighted rows", kernel->name);
}

enum { FIXED_ROWS = 2003, FIXED_COLUMNS = 11 };

/* All that a kernel makes of some columns, in one array. */
static double *read_in_every_way(rx_arena *arena, const rx_kernel *kernel,
                                 const rx_dense_column *columns, size_t *count) {
    enum { ROWS = FIXED_ROWS, COLUMNS = FIXED_COLUMNS, TILE = ROWS * COLUMNS };
    *count = 2 * TILE + ROWS + 3 * COLUMNS;
    double *out = RX_NEW(arena, double, *count), *next = out;
    const double *factors = normal_numbers(arena, ROWS, 11);
    uint32_t *index = RX_NEW(arena, uint32_t, ROWS);
    for (uint32_t i = 0; i < ROWS; i++)
        index[i] = i * i % ROWS;
    rx_rows range = {.first = 2, .count = ROWS - 2}, view = {.index = index, .count = ROWS};
    kernel->pack(columns, 0, range, &(rx_tile){next, false, ROWS, COLUMNS, ROWS, NULL});
    kernel->pack(columns, 0, view, &(rx_tile){next += TILE, false, ROWS, COLUMNS, ROWS, NULL});
    kernel->multiply_in_place(columns, COLUMNS, range, factors, next += TILE);
    kernel->transpose_in_place(columns, COLUMNS, range, factors, next += ROWS);
    for (size_t j = 0; j < COLUMNS; j++)
        kernel->add_deviations(&columns[j], range, factors, next + COLUMNS + 2 * j);
    return out;
}

/* Every divisor and counts of every size, with one column of doubles among them. */
static void test_fixed_point(rx_arena *arena, const rx_kernel *kernel) {
    gsl_rng *random = rx_random_new(arena, 12);
    rx_dense_column fixed[FIXED_COLUMNS], doubles[FIXED_COLUMNS];
    for (size_t j = 0; j < FIXED_COLUMNS; j++) {
        int32_t *counts = RX_NEW(arena, int32_t, FIXED_ROWS);
        double *values = RX_NEW(arena, double, FIXED_ROWS),
               divisor = pow(10, (double)(j - (j > 5)));
        for (size_t i = 0; i < FIXED_ROWS; i++) {
            int32_t size =
                i == 3 ? INT32_MAX : (int32_t)(gsl_rng_get(random) % INT32_MAX >> i % 31);
            counts[i] = i % 2 ? -size : size;
            values[i] = counts[i] / divisor;
        }
        doubles[j] = (rx_dense_column){.cells = values, .centre = j % 3 ? 0 : 0.1};
        fixed[j] = j == 5 ? doubles[j] : (rx_dense_column){counts, divisor, doubles[j].centre};
    }
    size_t count;
    const double *got = read_in_every_way(arena, kernel, fixed, &count);
    const double *want = read_in_every_way(arena, kernel, doubles, &count);
    ok(largest_difference(got, want, count) == 0, "%s: fixed point gives the bits of doubles",
       kernel->name);
}

/* Rising rows of every density, up to the columns' last cell, where a sanitizer sees any overrun.
 */
static void test_folds(rx_arena *arena, const rx_kernel *kernel) {
    enum { ROWS = 300, COLUMNS = 10 };
    gsl_rng *random = rx_random_new(arena, 13);
    rx_dense_column columns[COLUMNS];
    for (size_t j = 0; j < COLUMNS; j++) {
        int32_t *counts = RX_NEW(arena, int32_t, ROWS);
        for (size_t i = 0; i < ROWS; i++)
            counts[i] = (int32_t)gsl_rng_uniform_int(random, 1000000);
        columns[j] = j < COLUMNS / 2 ? (rx_dense_column){counts, 100, .centre = 3}
                                     : (rx_dense_column){.cells = normal_numbers(arena, ROWS, j)};
    }
    double largest = 0;
    for (size_t percent = 5; percent <= 100; percent += 5) {
        double got[ROWS * COLUMNS] = {0}, want[ROWS * COLUMNS] = {0};
        uint32_t index[ROWS];
        rx_rows rows = {.index = index};
        for (uint32_t row = 0; row < ROWS; row++)
            if (row + 1 == ROWS || gsl_rng_uniform_int(random, 100) < percent)
                index[rows.count++] = row;
        kernel->pack(columns, 0, rows, &(rx_tile){got, false, ROWS, COLUMNS, ROWS, NULL});
        rx_plain_kernel.pack(columns, 0, rows, &(rx_tile){want, false, ROWS, COLUMNS, ROWS, NULL});
        largest = fmax(largest, largest_difference(got, want, RX_COUNT(got)));
    }
    ok(largest == 0, "%s: packs the rows of folds", kernel->name);
}

static void test_moves(rx_arena *arena, const rx_kernel *kernel) {
    enum { ROWS = 700, ROOM = 2 * RX_ROWS_AT_ONCE, MOVES = 60, PLACES = 4 };
    gsl_rng *random = rx_random_new(arena, 14);
    uint8_t *bytes = RX_NEW(arena, uint8_t, ROOM + MOVES), got[ROOM] = {0}, want[ROWS] = {0};
    for (size_t i = 0; i < ROOM + MOVES; i++)
        bytes[i] = (uint8_t)gsl_rng_get(random);
    rx_row_move moves[MOVES];
    for (size_t m = 0; m < MOVES; m++) {
        uint8_t low = (uint8_t)(1 + gsl_rng_uniform_int(random, 255));
        moves[m] = (rx_row_move){bytes + m,
                                 low,
                                 (uint8_t)(low + gsl_rng_uniform_int(random, 256 - low)),
                                 (uint8_t)(85 * (m % PLACES)),
                                 (uint8_t)(85 * ((m + 1) % PLACES)),
                                 (uint8_t)(85 * gsl_rng_uniform_int(random, PLACES))};
        for (size_t i = 0; i < ROWS; i++)
            if (want[i] == moves[m].from)
                want[i] = bytes[m + i] >= low && bytes[m + i] <= moves[m].high ? moves[m].inside
                                                                               : moves[m].outside;
    }
    size_t wrong = 0, moved = 0;
    kernel->move_rows(moves, MOVES, ROWS, got);
    for (size_t i = 0; i < ROWS; i++) {
        wrong += got[i] != want[i];
        moved += want[i] != want[0];
    }
    ok(!wrong && moved, "%s: moves rows as they move one by one", kernel->name);
}

static void test_kernel(rx_arena *arena, const rx_kernel *kernel) {
    if (!kernel->runs_here()) {
        skip(rx_format(arena, "this processor lacks %s", kernel->name));
        return;
    }
    const rx_kernel *plain = &rx_plain_kernel;
    test_function(arena, kernel->name, "sigmoid", kernel->sigmoid, plain->sigmoid);
    test_function(arena, kernel->name, "softplus", kernel->softplus, plain->softplus);
    test_function(arena, kernel->name, "logit", kernel->logit, plain->logit);
    test_cross_entropy(arena, kernel);
    test_summaries(kernel);
    test_products(arena, kernel);
    test_products_in_place(arena, kernel);
    test_gram(arena, kernel, 10);
    test_gram(arena, kernel, 227);
    test_gram(arena, kernel, 288);
    test_softmax(arena, kernel);
    test_packing(arena, kernel);
    test_folds(arena, kernel);
    test_moves(arena, kernel);
    test_fixed_point(arena, kernel);
}

void run_tests(rx_arena *arena) {
    test_fixed_point(arena, &rx_plain_kernel);
    test_summaries(&rx_plain_kernel);
    test_moves(arena, &rx_plain_kernel);
    for (size_t i = 1; rx_kernel_at(i); i++)
        test_kernel(arena, rx_kernel_at(i));
    test_kernel(arena, &eight_lanes);

    double x[] = {log(3), 0.75, log(3)};
    rx_vector_sigmoid(1, x, x);
    rx_vector_logit(1, x + 1, x + 1);
    rx_vector_softplus(1, x + 2, x + 2);
    is_near(largest_difference(x, (double[]){0.75, log(3), log(4)}, 3), 0, 1e-15,
            "closed forms at odds of 3");
    is_text(rx_kernel_choose("plain")->name, "plain", "the plain kernel can be asked for");
    ok(rx_kernel_choose("abacus") == rx_kernel_choose(NULL), "an unknown name gives the fastest");
}
