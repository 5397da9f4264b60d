/* The gains against a count in which each row asks how much of it lies inside the top share. */
#include "support.h"

enum { ROWS = 157 };

/* Quadratic, and without a sort: a row is taken as far as its tie fits under the rows above it. */
static rx_gain count_top(const held_out_rows *rows, uint32_t fold, double share) {
    const rx_truth *truth = &rows->truth;
    const double *scores = rows->models[0];
    rx_gain sum = {0};
    for (size_t row = 0; row < truth->rows; row++) {
        if (rows->fold_of && rows->fold_of[row] != fold)
            continue;
        double all = 0, above = 0, tied = 0;
        for (size_t other = 0; other < truth->rows; other++) {
            if (rows->fold_of && rows->fold_of[other] != fold)
                continue;
            all += rx_row_weight(truth, other);
            above += scores[other] > scores[row] ? rx_row_weight(truth, other) : 0;
            tied += scores[other] == scores[row] ? rx_row_weight(truth, other) : 0;
        }
        double taken = rx_row_weight(truth, row) * fmin(1, fmax(0, (share * all - above) / tied));
        sum.rows += taken;
        sum.positives += taken * truth->labels[row];
        if (truth->costs)
            sum.saved +=
                taken * (truth->costs[row].if_flagged[0] - truth->costs[row].if_flagged[1]);
    }
    return sum;
}

static bool agrees(const rx_gain *gains, const held_out_rows *rows, uint32_t folds) {
    double error = 0;
    for (size_t step = 0; step < RX_GAIN_STEPS; step++) {
        rx_gain left = gains[step];
        for (uint32_t fold = 0; fold < folds; fold++)
            left = rx_gain_plus(left, -1, count_top(rows, fold, (double)(step + 1) / 100));
        error += fabs(left.rows) + fabs(left.positives) + fabs(left.saved);
    }
    return error < 1e-8;
}

static held_out_rows draw(rx_arena *arena, gsl_rng *random, unsigned long distinct, bool weighted) {
    rx_label *labels = RX_NEW(arena, rx_label, ROWS);
    double *scores = RX_NEW(arena, double, ROWS), *weights = RX_NEW(arena, double, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        scores[row] = (double)gsl_rng_uniform_int(random, distinct) / (double)distinct;
        labels[row] = gsl_rng_uniform(random) < 0.2 + scores[row] / 2;
        weights[row] = 0.1 + 5 * gsl_rng_uniform(random);
    }
    return (held_out_rows){.classes = 2,
                           .truth = {ROWS, labels, .weights = weighted ? weights : NULL},
                           .models = {scores},
                           .raw = true};
}

static bool one_order_agrees(rx_arena *arena, const held_out_rows *rows) {
    rx_sorted_scores order =
        rx_sort_series(arena, (rx_series){&rows->truth, 1, rows->models[0], 1});
    return agrees(rx_gains(arena, &rows->truth, &order), rows, 1);
}

static const rx_gain *evaluated(rx_arena *arena, held_out_rows rows) {
    return evaluate_rows(arena, rows).evaluations[0].gains;
}

void run_tests(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    static const unsigned long distinct[] = {1, 3, 40, 1000000};
    for (size_t i = 0; i < 2 * RX_COUNT(distinct); i++) {
        held_out_rows rows = draw(arena, random, distinct[i / 2], i % 2);
        ok(one_order_agrees(arena, &rows), "up to %lu distinct scores, %s weights", distinct[i / 2],
           i % 2 ? "with" : "without");
        rx_row_cost *costs = RX_NEW(arena, rx_row_cost, ROWS);
        for (size_t row = 0; row < ROWS; row++)
            costs[row] = (rx_row_cost){{9 * gsl_rng_uniform(random), 4 * gsl_rng_uniform(random)}};
        rows.truth.costs = costs;
        ok(one_order_agrees(arena, &rows), "and with costs");
    }

    held_out_rows rows = draw(arena, random, 40, false);
    uint32_t *fold_of = striped(arena, ROWS, 7, 3);
    rows.fold_of = fold_of;
    ok(agrees(evaluated(arena, rows), &rows, 3), "each fold gives its own share");
    rows.repeats = 2;
    ok(agrees(evaluated(arena, rows), &rows, 3), "repeats are averaged");
    for (size_t row = 0; row < ROWS; row++)
        if (fold_of[row] == 2 && rows.truth.labels[row])
            fold_of[row] = 0;
    ok(agrees(evaluated(arena, rows), &rows, 3), "a fold without positives still gives its rows");
    for (size_t row = 0; row < ROWS; row++)
        fold_of[row] = rows.truth.labels[row];
    const rx_gain *pooled = evaluated(arena, rows);
    rows.fold_of = NULL;
    ok(agrees(pooled, &rows, 1), "folds of one class each are pooled");
}
