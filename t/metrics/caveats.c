/* The page warns where the simulation shows a miss, and only there. */
#include "base/text.h"
#include "support.h"

static const char *caveats_of(rx_arena *arena, held_out_rows rows) {
    static const char *const labels[] = {"well", "ill"};
    evaluated_study result = evaluate_rows(arena, rows);
    result.outcome->labels = labels;
    size_t count;
    const char **sentences =
        rx_study_caveats(arena, &result.study, result.evaluations, result.models, &count);
    rx_text all = rx_text_new(arena);
    for (size_t i = 0; i < count; i++)
        rx_text_put(&all, sentences[i]);
    return all.chars;
}

void run_tests(rx_arena *arena) {
    enum { ROWS = 1000 };
    gsl_rng *random = rx_random_new(arena, 1);
    held_out_rows ample = random_rows(arena, random, 2, ROWS, 0), rows;
    ample.fold_of = striped(arena, ROWS, 1, 5);
    ample.models[2] = (double[]){0.4};
    ample.constant[2] = true;
    is_text(caveats_of(arena, ample), "", "ample rows need no caveat");
    is_text(caveats_of(arena, random_rows(arena, random, 0, ROWS, 0)), "", "nor in a regression");
    rows = reference_rows(arena, 2);
    is_text(caveats_of(arena, rows), "", "nor with 43 rows of a class");
    rows.classic = true;
    has_text(caveats_of(arena, rows), "'ill' has only 43", "which are too few for classic methods");
    has_text(caveats_of(arena, random_rows(arena, random, 2, 24, 0)), "fewer than 20",
             "a rare class");
    has_text(caveats_of(arena, random_rows(arena, random, 0, 20, 0)), "Only 20 rows",
             "a short regression");

    rows = ample;
    rows.group_count = 20;
    rows.truth.groups = striped(arena, ROWS, 1, 20);
    is_text(caveats_of(arena, rows), "", "20 groups are enough");
    rows.classic = true;
    has_text(caveats_of(arena, rows), "20 held-out groups", "but not for classic methods");
    rows.classic = false;
    rows.truth.groups = striped(arena, ROWS, 1, 10);
    has_text(caveats_of(arena, rows), "10 held-out groups", "few groups");
    rows = ample;
    rows.truth.weights = rows.models[0];
    has_text(caveats_of(arena, rows), "not whole", "fractional weights");
    rows = ample;
    rows.in_sample[0] = true;
    has_text(caveats_of(arena, rows), "that it learned from", "scores on the training rows");
    rows = ample;
    rows.fold_of = striped(arena, ROWS, 1, ROWS);
    has_text(caveats_of(arena, rows), "pool the scores", "leave-one-out");
    rows = ample;
    double perfect[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        perfect[row] = 0.1 + 0.8 * rows.truth.labels[row];
    rows.models[0] = perfect;
    rows.classic = true;
    has_text(caveats_of(arena, rows), "no width", "a perfect score");
}
