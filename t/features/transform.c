/* Scaling, missing values, levels and words, against answers worked out by hand. */
#include "features/support.h"
#include "tap.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const rx_feature_options scaled = {.scale = true};

static void has_cells(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                      rx_rows rows, const double *want, const char *name) {
    const double *got = design_cells(arena, design_of(arena, transform, dataset, rows));
    is_near(largest_difference(got, want, rows.count * rx_transform_width(transform)), 0, 1e-14,
            "%s", name);
}

static void test_numbers(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 5);
    add_numbers(arena, data, "x", (double[]){1, NAN, 4, 7, 1000});
    add_numbers(arena, data, "same", (double[]){0.1, 0.1, NAN, 0.1, 5});
    add_numbers(arena, data, "far", (double[]){1e12 + 1, 1e12 - 1, 1e12 + 1, 1e12 - 1, NAN});
    add_bytes(arena, data, "raw", (uint8_t[]){0, 0, 8, 8, 9})->never_scaled = true;
    rx_rows training = {.count = 4};
    const rx_transform *t = learn(arena, data, scaled, training, false);
    has_cells(
        arena, t, data, (rx_rows){.count = 2}, (double[]){1, -M_SQRT2, 0, 1, -4, 1, 0, 0, -1, -4},
        "missing values get the mean before scaling; constants are 0; libsvm keeps its scale");
    has_cells(arena, t, data, (rx_rows){.first = 4, .count = 1},
              (double[]){1, 996 / sqrt(4.5), 0, 0, 5},
              "a held-out row gets what the training rows taught");
    ok(rx_transform_term(t, 2).scale == 1, "a constant term reports a scale of 1");
    t = learn(arena, data, (rx_feature_options){.columns = name_list(arena, "raw,X,x")}, training,
              false);
    is_text(term_names(arena, t), "raw x", "columns come once, as named, in the file's spelling");
    has_cells(arena, t, data, (rx_rows){.count = 1}, (double[]){1, -4, -3},
              "unscaled terms are centred");
}

static void test_levels(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 6);
    rx_column *column =
        add_levels(arena, data, "c", (const char *[]){"b", "c", "c", "d", NULL, "a"});
    rx_rows without_a = {.count = 5}, filled = {.count = 4}, last_two = {.first = 4, .count = 2};
    is_text(term_names(arena, learn(arena, data, scaled, all_rows(data), false)),
            "c=b c=c c=d c=(missing)", "the first level is the reference");
    is_text(term_names(arena, learn(arena, data, scaled, without_a, false)), "c=c c=d c=(missing)",
            "an absent reference yields to the first level present");
    column->reference = 2;
    is_text(term_names(arena, learn(arena, data, scaled, without_a, false)), "c=b c=d c=(missing)",
            "a chosen reference");
    const rx_transform *t = learn(arena, data, scaled, filled, true);
    has_cells(arena, t, data, last_two, (double[]){1, 0, 1, 0, 1, 0, 0, 0},
              "a new missing value is the commonest level, and an unseen level is none");

    rx_findings findings = {.arena = arena};
    rx_error error;
    double beta[] = {1, 2, 4, 8}, margins[6];
    must(rx_transform_apply(t, data, without_a, beta, 1, margins, &findings, arena, &error),
         &error);
    ok(findings.count == 0, "known levels and missing values raise no finding");
    must(rx_transform_apply(t, data, last_two, beta, 1, margins, &findings, arena, &error), &error);
    ok(findings.count == 1 && findings.items->code == RX_FINDING_UNSEEN_LEVEL && margins[1] == 1,
       "an unseen level is scored and reported");

    data->truth.weights = (double[]){90, 4, 4, 1, 1, 1};
    is_text(term_names(arena, learn(arena, data, scaled, without_a, true)),
            "c=b c=c c=d c=(missing)", "missing values in 1%% of the weight are a level");
    data->truth.weights = (double[]){91, 4, 4, 1, 1, 1};
    has_cells(arena, learn(arena, data, scaled, without_a, true), data,
              (rx_rows){.first = 4, .count = 1}, (double[]){1, 1, 0, 0},
              "fewer join the heaviest level");
    rx_rows only_c = {.first = 1, .count = 2};
    has_cells(arena, learn(arena, data, scaled, only_c, true), data, only_c, (double[]){1, 0, 1, 0},
              "a single level is a term of zeros");

    data = sample_dataset(arena, 3);
    add_levels(arena, data, "c", (const char *[]){"(missing)", NULL, "z"});
    is_text(term_names(arena, learn(arena, data, scaled, all_rows(data), true)), "c=(missing) c=z",
            "a cell that says (missing) shares the level of missing values");
}

static void test_words(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 5);
    add_text(
        arena, data, "m",
        (const char *[]){"Free, FREE_cash", "don't cash 24h", NULL, "ПРИЗ 무료 Ⱥ", "cash tonight"});
    const rx_transform *t = learn(arena, data, scaled, (rx_rows){.count = 4}, false);
    is_text(term_names(arena, t), "m:24h m:cash m:don m:free m:t m:приз m:ⱥ m:무료",
            "words are the training rows' runs of letters and digits");
    double cash = log(5.0 / 3) + 1, twice_free = 2 * (log(5.0 / 2) + 1),
           length = hypot(cash, twice_free);
    has_cells(arena, t, data, (rx_rows){.count = 1},
              (double[9]){1, 0, cash / length, 0, twice_free / length}, "tf-idf");
    has_cells(arena, t, data, (rx_rows){.index = (uint32_t[]){2, 4}, .count = 2},
              (double[18]){1, [9] = 1, 0, 1},
              "an empty text is zeros, and unknown words take no length");
}

static void test_sparse(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 2);
    rx_column *column = add_sparse(arena, data, "wide", 3, (double[]){4, 0, 3, 0, 0, 3});
    const rx_transform *t = learn(arena, data, scaled, all_rows(data), false);
    is_text(term_names(arena, t), "0 1 2", "sparse features are named by index");
    has_cells(arena, t, data, all_rows(data), (double[]){1, 4, 0, 3, 1, 0, 0, 3},
              "and stay as they are");
    column->never_scaled = false;
    has_cells(arena, learn(arena, data, scaled, all_rows(data), false), data, all_rows(data),
              (double[]){1, 2, 0, 0, 1, 0, 0, 0}, "scaled ones keep their zeros");
}

/* Row i is the table's row origins[i]. */
static rx_dataset *table_of(rx_arena *arena, const size_t *origins, size_t rows) {
    static const double x[] = {3, NAN, 1, 8, 5, 13, 500}, z[] = {2, 7, 1, 8, 2, 9, 0.01};
    static const char *const kind[] = {"a", "b", NULL, "b", "a", "c", "new"};
    static const char *const note[] = {"p q", "q", "r p p", NULL, "s", "p", "novel q"};
    double *numbers = RX_NEW(arena, double, 2 * rows);
    const char **cells = RX_NEW(arena, const char *, 2 * rows);
    for (size_t i = 0; i < rows; i++) {
        numbers[i] = x[origins[i]];
        numbers[rows + i] = z[origins[i]];
        cells[i] = kind[origins[i]];
        cells[rows + i] = note[origins[i]];
    }
    rx_dataset *data = sample_dataset(arena, rows);
    add_numbers(arena, data, "x", numbers);
    add_numbers(arena, data, "z", numbers + rows);
    add_levels(arena, data, "kind", cells);
    add_text(arena, data, "note", cells + rows);
    return data;
}

static void test_what_is_learned(rx_arena *arena) {
    rx_feature_options options = {.scale = true,
                                  .interactions = true,
                                  .knots = {&(rx_number_entry){{.text = "x"}, 3}, 1},
                                  .terms = name_list(arena, "kind*z,log(z)")};
    rx_dataset *table = table_of(arena, (size_t[]){0, 1, 2, 3, 4, 5, 6}, 7);
    rx_dataset *copies = table_of(arena, (size_t[]){0, 0, 0, 1, 1, 2, 3, 4, 4, 4, 4, 5}, 12);
    table->truth.weights = (double[]){3, 2, 1, 1, 4, 1, 50};
    const rx_transform *weighted = learn(arena, table, options, (rx_rows){.count = 6}, false);
    const rx_transform *repeated = learn(arena, copies, options, all_rows(copies), false);
    if (is_text(term_names(arena, weighted), term_names(arena, repeated),
                "a held-out row adds no term"))
        has_cells(arena, weighted, copies, all_rows(copies),
                  design_cells(arena, design_of(arena, repeated, copies, all_rows(copies))),
                  "nor changes any, and a weight counts as so many rows");
}

static void test_unused_terms(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 2);
    add_sparse(arena, data, "wide", 4, (double[]){0, 1, 0, 0, 0, 2, 0, 3})->sparse.names = NULL;
    const bool *unused = rx_transform_unused_terms(
        arena, learn(arena, data, (rx_feature_options){0}, all_rows(data), true));
    ok(unused && !unused[0] && unused[1] && !unused[2] && unused[3] && !unused[4],
       "indices that no row has are unused");
}

static void test_order(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 2);
    for (const char *const *name = (const char *[]){"a", "b", "c", "d", NULL}; *name; name++)
        add_numbers(arena, data, *name, normal_numbers(arena, 2, 1))->is_feature = **name != 'b';
    rx_feature_options options = {.order = name_list(arena, "d,b,a")};
    is_text(term_names(arena, learn(arena, data, options, all_rows(data), false)), "d a c",
            "the dataset's features come in the order given");
}

static double weighted_sd(const double *x, const double *weights, size_t count) {
    return gsl_stats_wsd_with_fixed_mean(weights, 1, x, 1, count,
                                         gsl_stats_wmean(weights, 1, x, 1, count));
}

/* The rows span several blocks, whose means and weights differ. */
static void test_weighted_scales(rx_arena *arena) {
    enum { ROWS = 3000 };
    double *x = normal_numbers(arena, ROWS, 2), weights[ROWS], sparse[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        x[i] += (double)i / 500;
        weights[i] = (double)(1 + i % 7) + floor((double)i / 1000);
        sparse[i] = i % 3 ? 0 : x[i];
    }
    rx_dataset *data = sample_dataset(arena, ROWS);
    add_numbers(arena, data, "x", x);
    add_sparse(arena, data, "wide", 1, sparse)->never_scaled = false;
    data->truth.weights = weights;
    const rx_transform *t = learn(arena, data, scaled, all_rows(data), false);
    rx_term dense = rx_transform_term(t, 1);
    is_near(dense.centre, gsl_stats_wmean(weights, 1, x, 1, ROWS), 1e-12,
            "the centre is GSL's weighted mean");
    is_near(dense.scale, weighted_sd(x, weights, ROWS), 1e-12, "the scale is GSL's weighted SD");
    is_near(rx_transform_term(t, 2).scale, weighted_sd(sparse, weights, ROWS), 1e-12,
            "also for a sparse term");
}

static void test_middle_reference(rx_arena *arena) {
    rx_dataset *data = sample_dataset(arena, 4);
    add_levels(arena, data, "c", (const char *[]){"a", "b", "c", "d"})->reference = 2;
    has_cells(arena, learn(arena, data, scaled, all_rows(data), false), data, all_rows(data),
              (double[]){1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 1},
              "the levels on both sides of the reference keep their own terms");
}

void run_tests(rx_arena *arena) {
    test_weighted_scales(arena);
    test_middle_reference(arena);
    test_numbers(arena);
    test_levels(arena);
    test_words(arena);
    test_sparse(arena);
    test_unused_terms(arena);
    test_order(arena);
    test_what_is_learned(arena);
}
