/* Different ways to state the same rows must give the same results. */
#include "base/parallel.h"
#include "support.h"

static const char *const rank_by[] = {"r2", NULL, "average_precision", NULL, NULL, "roc_auc_ovo"};

static void test_weights_are_copies(rx_arena *arena, gsl_rng *random, size_t classes,
                                    size_t groups) {
    enum { ROWS = 180 };
    held_out_rows rows = random_rows(arena, random, classes, ROWS, 0.25);
    double weights[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        weights[row] = (double)(1 + gsl_rng_uniform_int(random, 4));
    rows.truth.weights = weights;
    rows.truth.groups = groups ? striped(arena, ROWS, 1, groups) : NULL;
    rows.group_count = groups;
    rows.fold_of = striped(arena, ROWS, 1, 3);
    rows.rank_by = rank_by[classes];
    evaluated_study weighted = evaluate_rows(arena, rows),
                    copied = evaluate_rows(arena, written_out(arena, rows, 0, false));
    ok(same_results(&weighted, &copied, 1e-7),
       "weights are copies, with %zu classes and %zu groups", classes, groups);
}

static void test_constant_is_a_column(rx_arena *arena, gsl_rng *random, size_t classes) {
    enum { ROWS = 90 };
    static const double shares[] = {0.1, 0.3, 0.2, 0.25, 0.15};
    held_out_rows rows = random_rows(arena, random, classes, ROWS, 0);
    double column[ROWS * RX_COUNT(shares)];
    for (size_t at = 0; at < RX_COUNT(column); at++)
        column[at] = shares[at / ROWS];
    rows.fold_of = striped(arena, ROWS, 1, 2);
    rows.models[1] = column;
    evaluated_study written = evaluate_rows(arena, rows);
    rows.models[1] = shares;
    rows.constant[1] = true;
    evaluated_study constant = evaluate_rows(arena, rows);
    ok(same_results(&constant, &written, 1e-7), "a constant is a column of it, with %zu classes",
       classes);
}

/* Whole blocks of unweighted rows of two classes are counted in a way of their own. */
static void test_weights_of_one(rx_arena *arena, bool constant) {
    enum { ROWS = 2 * RX_ROW_BLOCK + 100 };
    held_out_rows rows = random_rows(arena, rx_random_new(arena, 2), 2, ROWS, 0);
    rows.rank_by = "accuracy";
    static const double share[] = {0.7};
    if (constant)
        rows.models[1] = share;
    rows.constant[1] = constant;
    evaluated_study unweighted = evaluate_rows(arena, rows);
    double *ones = RX_NEW(arena, double, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        ones[row] = 1;
    rows.truth.weights = ones;
    evaluated_study weighted = evaluate_rows(arena, rows);
    ok(same_results(&unweighted, &weighted, 1e-9), "weights of 1 change nothing, beside a %s model",
       constant ? "constant" : "second");
}

static double width(const rx_measure *measure) {
    return measure->high - measure->low;
}

/* Copies of a row within a group say nothing new, so limits stay about where they were. */
static void test_groups_of_copies(rx_arena *arena, gsl_rng *random, size_t classes, size_t count) {
    held_out_rows rows = random_rows(arena, random, classes, count, 0);
    rows.fold_of = striped(arena, count, 1, 3);
    rows.rank_by = rank_by[classes];
    evaluated_study single = evaluate_rows(arena, rows),
                    grouped = evaluate_rows(arena, written_out(arena, rows, 4, true));
    double worst = 0;
    for (size_t i = 0; i < single.evaluations->measure_count; i++) {
        const rx_measure *own = &single.evaluations->measures[i];
        if (own->class_index == RX_NONE && own->value <= 1.5 && width(own) > 1e-9)
            worst = fmax(worst,
                         fabs(log(fmax(width(&grouped.evaluations->measures[i]), 0) / width(own))));
    }
    for (size_t i = 0; i < single.comparisons.count; i++) {
        rx_comparison a = single.comparisons.items[i], b = grouped.comparisons.items[i];
        worst = fmax(worst, fabs(log(fmax(b.high - b.low, 0) / (a.high - a.low))));
    }
    is_near(worst, 0, 0.2, "%zu groups of copies count as one row each, with %zu classes", count,
            classes);
}

static void test_folds_of_one_group(rx_arena *arena, gsl_rng *random) {
    enum { ROWS = 400, GROUPS = 10 };
    held_out_rows rows = random_rows(arena, random, 2, ROWS, 0);
    rows.fold_of = rows.truth.groups = striped(arena, ROWS, 1, GROUPS);
    rows.group_count = GROUPS;
    rows.classic = true;
    evaluated_study result = evaluate_rows(arena, rows);
    const rx_measure *auc = measure_of(&result, 0, "roc_auc");
    is_near(width(auc), 2 * 2.262157163 * auc->fold_sd / sqrt(GROUPS), 1e-8,
            "where each fold is one group, the AUC has the t interval of the folds");
}

static void test_threads(rx_arena *arena, gsl_rng *random) {
    enum { ROWS = 140000 };
    held_out_rows rows = random_rows(arena, random, 2, ROWS, 1e-4);
    rx_set_threads(1);
    evaluated_study one = evaluate_rows(arena, rows);
    rx_set_threads(3);
    evaluated_study three = evaluate_rows(arena, rows);
    ok(same_results(&one, &three, 0), "the thread count changes no bit");
}

static void test_huge_weights(rx_arena *arena) {
    static const rx_label labels[] = {1, 1, 0, 0};
    evaluated_study result =
        evaluate_rows(arena, (held_out_rows){2,
                                             {4, labels, .weights = (double[]){3e9, 1e9, 1e9, 5e9}},
                                             .models = {(double[]){0.9, 0.1, 0.9, 0.1}}});
    /* F1 is 2J / (1 + J), where the Jaccard index J = 0.6 is a proportion of 5e9 rows. */
    double error = 2 / (1.6 * 1.6) * sqrt(0.6 * 0.4 / 5e9);
    is_near(width(measure_of(&result, 0, "f1")) / (2 * 1.96 * error), 1, 0.08,
            "the bootstrap draws more rows than an int can count");
}

void run_tests(rx_arena *arena) {
    static const size_t classes[] = {0, 2, 5};
    gsl_rng *random = rx_random_new(arena, 1);
    for (size_t i = 0; i < RX_COUNT(classes); i++) {
        test_weights_are_copies(arena, random, classes[i], 0);
        test_weights_are_copies(arena, random, classes[i], 30);
        test_constant_is_a_column(arena, random, classes[i]);
        test_groups_of_copies(arena, random, classes[i], 450);
    }
    test_groups_of_copies(arena, random, 2, 5000);
    test_folds_of_one_group(arena, random);
    test_weights_of_one(arena, false);
    test_weights_of_one(arena, true);
    test_huge_weights(arena);
    test_threads(arena, random);
}
