/* The gap between a level and the other rows: against sums over all pairs of rows, and in
 * simulations that have no gap. */
#include "metrics/level_gaps.h"
#include "metrics/support.h"

#include <gsl/gsl_randist.h>

enum { ROWS = 600, LEVELS = 8 };

typedef struct {
    rx_label labels[ROWS], predicted[ROWS];
    double raw[ROWS], weights[ROWS];
    uint32_t groups[ROWS];
    uint16_t levels[ROWS];
    bool is_weighted, is_grouped, is_sampled;
} sample;

static const rx_level_gap *gaps_of(rx_arena *arena, const sample *rows) {
    rx_outcome outcome = {.kind = RX_TWO_CLASSES, .classes = 2, .positive = 1};
    rx_study study = {&outcome, .group_count = rows->is_grouped ? ROWS : 0,
                      .sampling_weights = rows->is_sampled};
    rx_truth truth = {ROWS, rows->labels, .weights = rows->is_weighted ? rows->weights : NULL,
                      .groups = rows->is_grouped ? rows->groups : NULL};
    rx_scores scores = {ROWS, 1, .raw = rows->raw, .predicted = rows->predicted};
    return rx_level_gaps(arena, &study, &truth, &scores, rows->levels, LEVELS);
}

/* Each `size` rows in a run are copies of one, and form a group. Seven levels are small. */
static void draw(gsl_rng *random, size_t size, double distance, sample *rows) {
    static const size_t ends[LEVELS - 1] = {2, 6, 12, 20, 32, 50, 80};
    for (size_t i = 0; i < ROWS; i++) {
        bool is_new = i % size == 0;
        rows->labels[i] = is_new ? gsl_rng_uniform(random) < 0.4 : rows->labels[i - 1];
        rows->raw[i] = is_new ? gsl_ran_ugaussian(random) + distance * (rows->labels[i] - 0.5)
                              : rows->raw[i - 1];
        rows->predicted[i] = rows->raw[i] > 0;
        rows->weights[i] = rows->is_sampled ? exp(gsl_ran_ugaussian(random)) : (double)(1 + i % 3);
        rows->groups[i] = (uint32_t)(i / size);
        rows->levels[i] = 0;
        while (rows->levels[i] < LEVELS - 1 && i / size >= ends[rows->levels[i]])
            rows->levels[i]++;
    }
}

/* A row's hit, or its share of rightly ordered pairs with the other class on its side. */
static double row_value(const sample *rows, size_t metric, size_t row) {
    if (metric != RX_GAP_AUC)
        return rows->labels[row] == (metric == RX_GAP_RECALL)
                   ? (double)(rows->labels[row] == rows->predicted[row])
                   : NAN;
    rx_mean mean = {0};
    for (size_t i = 0; i < ROWS; i++)
        if (rows->labels[i] != rows->labels[row] && !rows->levels[i] == !rows->levels[row]) {
            double lead = (rows->raw[row] - rows->raw[i]) * (rows->labels[row] ? 1 : -1);
            rx_mean_add(&mean, lead > 0 ? 1 : lead == 0 ? 0.5 : 0, rows->weights[i]);
        }
    return rx_mean_value(mean);
}

/* Level 0 is near chance and the others are good, so that its own variance is above the floor. */
static void against_brute_force(rx_arena *arena, gsl_rng *random, bool is_grouped) {
    sample rows = {.is_weighted = true, .is_grouped = is_grouped};
    draw(random, 1, 3, &rows);
    for (size_t i = 0; i < ROWS; i++) {
        rows.levels[i] = i % 5;
        rows.groups[i] = (uint32_t)(i / 10); /* each spans the levels */
        rows.raw[i] = round(2 * (rows.levels[i] ? rows.raw[i] : gsl_ran_ugaussian(random)));
        rows.predicted[i] = rows.raw[i] > 0;
    }
    const rx_level_gap *gaps = gaps_of(arena, &rows);
    for (size_t metric = 0; metric < RX_GAP_METRICS; metric++) {
        rx_mean means[2][2] = {{{0}}};
        double values[ROWS], sums[ROWS] = {0}, variance = 0;
        for (size_t i = 0; i < ROWS; i++)
            rx_mean_add(&means[!rows.levels[i]][rows.labels[i]],
                        values[i] = row_value(&rows, metric, i), rows.weights[i]);
        for (size_t i = 0; i < ROWS; i++) {
            rx_mean own = means[!rows.levels[i]][rows.labels[i]];
            double influence = (values[i] - rx_mean_value(own)) / own.weight;
            if (isnan(influence))
                continue;
            sums[rows.groups[i]] += rows.weights[i] * (rows.levels[i] ? -influence : influence);
            variance += is_grouped ? 0 : rows.weights[i] * influence * influence;
        }
        for (size_t group = 0; is_grouped && group < ROWS; group++)
            variance += sums[group] * sums[group];
        size_t label = metric != RX_GAP_SPECIFICITY;
        is_near(gaps[metric].inside, rx_mean_value(means[1][label]), 1e-12, "%zu inside", metric);
        is_near(gaps[metric].outside, rx_mean_value(means[0][label]), 1e-12, "%zu outside", metric);
        is_near(gaps[metric].variance / variance, 1, 1e-10, "the variance of gap %zu%s", metric,
                is_grouped ? " with groups" : "");
        ok(rx_gap_p_value(gaps[metric]) < 0.01, "gap %zu is found", metric);
    }
    ok(isnan(rx_gap_p_value(gaps[(size_t)(LEVELS - 1) * RX_GAP_METRICS])),
       "a level without rows has no test");
}

/* Holm's method finds something only if Bonferroni's does. */
static void without_gaps(rx_arena *arena, gsl_rng *random, sample *rows, size_t size,
                         double distance, const char *name) {
    enum { TRIALS = 400, TESTS = LEVELS * RX_GAP_METRICS };
    size_t alarms = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        draw(random, size, distance, rows);
        const rx_level_gap *gaps = gaps_of(arena, rows);
        double least = 1, tests = 0;
        for (size_t i = 0; i < TESTS; i++) {
            least = fmin(least, rx_gap_p_value(gaps[i]));
            tests += !isnan(rx_gap_p_value(gaps[i]));
        }
        alarms += least * tests < 0.05;
    }
    ok(alarms <= TRIALS / 20, "%s: %zu false alarms in %d runs", name, alarms, TRIALS);
}

void run_tests(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    against_brute_force(arena, random, false);
    against_brute_force(arena, random, true);
    without_gaps(arena, random, &(sample){0}, 1, 1, "a weak model");
    without_gaps(arena, random, &(sample){0}, 1, 3, "a strong model");
    without_gaps(arena, random, &(sample){.is_grouped = true}, 4, 2, "groups of copies");
    without_gaps(arena, random,
                 &(sample){.is_grouped = true, .is_weighted = true, .is_sampled = true}, 1, 2,
                 "sampling weights");
}
