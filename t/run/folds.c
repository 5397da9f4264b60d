/* Folds are stratified, keep groups whole, respect time, and are the same on every machine. */
#include "run/split/folds.h"

#include "base/parallel.h"
#include "run/split/fold_assignment.h"
#include "tap.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 300, CLASSES = 3, MOST_FOLDS = 7 };

typedef struct {
    rx_label labels[MOST_ROWS];
    uint32_t groups[MOST_ROWS];
    rx_truth truth;
} table;

/* The largest difference between two parts in the rows of one class, or (last) in all rows. */
static size_t widest_difference(const rx_truth *truth, const uint32_t *parts, size_t folds) {
    size_t counts[CLASSES + 1][MOST_FOLDS] = {{0}}, widest = 0;
    for (size_t i = 0; i < truth->rows; i++) {
        counts[truth->labels[i]][parts[i]]++;
        counts[CLASSES][parts[i]]++;
    }
    for (size_t c = 0; c <= CLASSES; c++)
        for (size_t a = 0; a < folds; a++)
            for (size_t b = 0; b < folds; b++)
                widest = rx_max(widest, counts[c][a] - rx_min(counts[c][a], counts[c][b]));
    return widest;
}

static void test_random_tables(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    size_t uneven = 0, split = 0, empty = 0;
    for (int trial = 0; trial < 200; trial++) {
        size_t folds = 2 + gsl_rng_uniform_int(random, MOST_FOLDS - 1);
        table data = {
            .truth = {20 + gsl_rng_uniform_int(random, MOST_ROWS - 20), .labels = data.labels}};
        for (size_t i = 0; i < data.truth.rows; i++) {
            data.labels[i] = (rx_label)(CLASSES * pow(gsl_rng_uniform(random), 3));
            data.groups[i] = (uint32_t)(i < 10 ? 2 * i : 2 * gsl_rng_uniform_int(random, 12));
        }
        rx_split_shape shape = {folds, 0};
        uneven += widest_difference(&data.truth,
                                    rx_assign_parts(arena, &data.truth, CLASSES, shape, random),
                                    folds) > 1;

        data.truth.groups = data.groups;
        const uint32_t *parts = rx_assign_parts(arena, &data.truth, CLASSES, shape, random);
        size_t rows[MOST_FOLDS] = {0};
        for (size_t i = 0; i < data.truth.rows; i++) {
            rows[parts[i]]++;
            for (size_t j = 0; j < i; j++)
                split += data.groups[i] == data.groups[j] && parts[i] != parts[j];
        }
        for (size_t fold = 0; fold < folds; fold++)
            empty += !rows[fold];
    }
    ok(!uneven, "a class's count differs by at most 1 between folds, and so does their size");
    ok(!split, "a group is never split");
    ok(!empty, "no fold is empty");
}

/* 3 + 3 against 2 + 2 + 2 is the only even split, and largest-first alone misses it. */
static void test_groups_as_even_as_they_allow(rx_arena *arena) {
    table data = {.groups = {0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4}};
    data.truth = (rx_truth){12, data.labels, .groups = data.groups};
    size_t uneven = 0;
    for (uint64_t seed = 0; seed < 50; seed++)
        uneven += widest_difference(&data.truth,
                                    rx_assign_parts(arena, &data.truth, 1, (rx_split_shape){2, 0},
                                                    rx_random_new(arena, seed)),
                                    2);
    ok(!uneven, "groups are swapped until the folds are even");
}

/* Nine groups with two classes, drawn from three even folds, so that an even split is known. */
static void test_few_groups_find_the_even_split(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 2);
    size_t uneven = 0;
    for (int trial = 0; trial < 100; trial++) {
        table data = {.truth = {90, data.labels, .groups = data.groups}};
        for (size_t i = 0; i < data.truth.rows; i++) {
            data.labels[i] = i % 30 < 10;
            data.groups[i] = (uint32_t)(3 * (i / 30) + gsl_rng_uniform_int(random, 3));
        }
        uneven +=
            widest_difference(
                &data.truth, rx_assign_parts(arena, &data.truth, 2, (rx_split_shape){3, 0}, random),
                3) > 0;
    }
    ok(!uneven, "few groups are split evenly wherever that can be done");
}

static void test_same_on_every_machine(rx_arena *arena) {
    table data = {.truth = {12, .labels = data.labels}};
    const uint32_t *parts = rx_assign_parts(arena, &data.truth, 1, (rx_split_shape){3, 0},
                                            rx_random_new(arena, rx_random_key(1, "folds", 0, 0)));
    char digits[13] = {0};
    for (size_t i = 0; i < 12; i++)
        digits[i] = (char)('1' + parts[i]);
    is_text(digits, "211133222331", "the folds of seed 1 are the released ones");
}

static void test_time(rx_arena *arena) {
    const uint32_t times[] = {3, 0, 0, 0, 0, 0, 0, 1, 2, 2, 4, 4};
    rx_dataset dataset = {.rows = 12, .own_rows = 12, .time_ranks = times};
    rx_experiment experiment = {.validation = {RX_VALIDATE_TIME, .folds = 2}};
    rx_folds folds;
    rx_error error;
    must(rx_make_folds(arena, &experiment, &dataset, &folds, &error), &error);
    ok(folds.count == 2 && folds.items[0].train.count == 6 && folds.items[0].test.count == 1 &&
           folds.items[1].train.count == 7 && folds.items[1].test.count == 5,
       "time is cut only where it changes, and a tie takes the earlier cut");

    rx_folds inner = rx_make_inner_folds(arena, &experiment, &dataset, rx_own_rows(&dataset), 9, 0);
    size_t peeks = 0;
    for (const rx_fold *fold = inner.items; fold < inner.items + inner.count; fold++)
        for (size_t i = 0; i < fold->train.count; i++)
            for (size_t j = 0; j < fold->test.count; j++)
                peeks += times[rx_row_at(fold->train, i)] >= times[rx_row_at(fold->test, j)];
    ok(inner.count == 4 && !peeks, "inner folds keep to time, as many as there are");

    experiment.validation.folds = 5;
    ok(rx_make_folds(arena, &experiment, &dataset, &folds, &error) == RX_INVALID,
       "more folds than times are refused");
}

static void test_holdout(rx_arena *arena) {
    table data = {0};
    for (size_t i = 0; i < 40; i++) {
        data.labels[i] = i < 11;
        data.groups[i] = (uint32_t)(i % 20);
    }
    rx_dataset dataset = {.rows = 40,
                          .own_rows = 40,
                          .outcome = {.kind = RX_TWO_CLASSES, .classes = 2},
                          .truth = {.rows = 40, .labels = data.labels}};
    rx_experiment experiment = {
        .validation = {RX_VALIDATE_HOLDOUT, .repeats = 2, .test_share = 0.25}};
    rx_folds folds;
    rx_error error;
    must(rx_make_folds(arena, &experiment, &dataset, &folds, &error), &error);
    rx_rows first = folds.items[0].test, second = folds.items[1].test;
    ok(first.count == 10 && rx_row_at(first, 2) < 11 && rx_row_at(first, 3) >= 11,
       "a holdout rounds each class's share: 2.75 rows to 3, and 7.25 to 7");
    ok(memcmp(first.index, second.index, first.count * sizeof *first.index) != 0,
       "each repeat holds out other rows");
    dataset.truth.groups = data.groups;
    must(rx_make_folds(arena, &experiment, &dataset, &folds, &error), &error);
    ok(folds.items->test.count == 10, "whole groups fill the holdout's share");
}

void run_tests(rx_arena *arena) {
    test_holdout(arena);
    test_random_tables(arena);
    test_groups_as_even_as_they_allow(arena);
    test_few_groups_find_the_even_split(arena);
    test_same_on_every_machine(arena);
    test_time(arena);
}
