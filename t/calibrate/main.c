/* Measures how often the 95% intervals cover the truth, and how often the tests tell two equally
 * good models apart. Prints Markdown.
 *
 *     calibrate [DATA-SETS [TABLE]]    2,000 for each regime, and all the tables, unless told */
#include "simulation.h"

#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const regime two_classes[] = {
    {"1,000 rows, 50%", 2, 1000, 0.5, 0, 1},   {"1,000 rows, 10%", 2, 1000, 0.1, 0, 1},
    {"1,000 rows, 2%", 2, 1000, 0.02, 0, 1},   {"10,000 rows, 50%", 2, 10000, 0.5, 0, 1},
    {"10,000 rows, 10%", 2, 10000, 0.1, 0, 1}, {"10,000 rows, 2%", 2, 10000, 0.02, 0, 1},
};

static const regime designs[] = {
    {"100 rows, 50%", 2, 100, 0.5, 0, 1},
    {"200 rows, 50%", 2, 200, 0.5, 0, 1},
    {"1,000 rows, 5%", 2, 1000, 0.05, 0, 1},
    {"1,000 rows, 10%, 3 repeats", 2, 1000, 0.1, 0, 3},
    {"20 groups of 25, 50%", 2, 500, 0.5, 25, 1},
    {"100 groups of 5, 50%", 2, 500, 0.5, 5, 1},
};

static const regime repeated[] = {
    {"100 rows, 50%, 3 repeats", 2, 100, 0.5, 0, 3},
    {"100 rows, 50%, 10 repeats", 2, 100, 0.5, 0, 10},
    {"1,000 rows, 2%, 3 repeats", 2, 1000, 0.02, 0, 3},
    {"1,000 rows, 2%, 10 repeats", 2, 1000, 0.02, 0, 10},
    {"20 groups of 25, 50%, 10 repeats", 2, 500, 0.5, 25, 10},
};

static const regime outcomes[] = {
    {"4 classes, 200 rows", 4, 200, 0, 0, 1},     {"4 classes, 1,000 rows", 4, 1000, 0, 0, 1},
    {"regression, 30 rows", 0, 30, 0, 0, 1},      {"regression, 100 rows", 0, 100, 0, 0, 1},
    {"regression, 1,000 rows", 0, 1000, 0, 0, 1},
};

static const char *const intervals[] = {
    "accuracy",          "precision", "recall",  "specificity", "f1",
    "balanced_accuracy", "mcc",       "roc_auc", "roc_auc_ovo", "average_precision",
    "log_loss",          "brier",     "rmse",    "mae",         "r2"};
static const char *const tests[] = {"accuracy", "f1",    "roc_auc", "average_precision",
                                    "log_loss", "brier", "rmse",    "mae"};

enum {
    BAND = RX_COUNT(intervals),
    FIRST_TEST = BAND + 1,
    WARNED = FIRST_TEST + RX_COUNT(tests),
    LINES = WARNED + 1
};

typedef struct {
    const regime *setting;
    double fixed_truth[MOST_METRICS];
    double (*events)[LINES]; /* by data set: 1, 0, or NaN where there was nothing to judge */
} trial;

static double covers(double low, double high, double truth) {
    return isnan(low) || isnan(truth) ? NAN : (double)(low <= truth && truth <= high);
}

static double band_covers(rx_band band, double truth) {
    for (size_t i = 0; i < band.count; i++)
        if (band.points[i].x == BAND_FPR)
            return covers(band.points[i].low, band.points[i].high, truth);
    return NAN;
}

static simulation simulate(rx_arena *arena, const trial *job, size_t index) {
    static const char *const labels[] = {"a", "b", "c", "d"};
    const regime *setting = job->setting;
    rx_outcome_kind kind = setting->classes ? rx_kind_of_classes(setting->classes) : RX_REGRESSION;
    simulation data = {.outcome = {"y", kind, setting->classes, labels, .positive = RX_NONE},
                       .fold_count = FOLDS * setting->repeats,
                       .true_tpr = NAN};
    data.folds = RX_NEW(arena, rx_held_out, data.fold_count);
    for (size_t model = 0; model < MODELS; model++)
        data.scores[model] = RX_NEW(arena, rx_scores, data.fold_count);
    gsl_rng *random = rx_random_new(arena, rx_random_key(1, setting->name, index, 0));
    if (setting->classes == 2) {
        data.outcome.positive = 1;
        simulate_fitted(arena, setting, random, &data);
    } else {
        memcpy(data.truth, job->fixed_truth, sizeof data.truth);
        simulate_fixed(arena, setting, random, &data);
    }
    return data;
}

typedef struct {
    rx_arena *arena;
    trial trial;
} trials;

static void run_data_set(void *context, size_t index, size_t worker) {
    (void)worker;
    const trials *all = context;
    const regime *setting = all->trial.setting;
    rx_arena *arena = rx_arena_new(all->arena);
    simulation data = simulate(arena, &all->trial, index);
    size_t groups = setting->group_size ? setting->rows / setting->group_size : 0;
    rx_study study = {&data.outcome,
                      data.folds,
                      data.fold_count,
                      setting->repeats,
                      groups,
                      .whole_weights = true,
                      .confidence = 0.95,
                      .beta = 2,
                      .seed = index,
                      .rank_by = rx_metric_of(RX_AVERAGE_PRECISION)};
    rx_scored_model scored[MODELS];
    rx_evaluation evaluations[MODELS];
    for (size_t model = 0; model < MODELS; model++) {
        scored[model] = (rx_scored_model){data.scores[model], false};
        /* Only the first model's intervals are judged, so the second is spared them. */
        rx_evaluate(arena, &study, &(rx_scored_model){data.scores[model], model > 0},
                    &evaluations[model]);
    }
    double *events = all->trial.events[index];
    for (size_t i = 0; i < RX_COUNT(intervals); i++) {
        const rx_measure *measure = rx_measure_of(evaluations, intervals[i]);
        double truth = data.truth[rx_metric_index(rx_metric_find(intervals[i]))];
        events[i] = covers(measure->low, measure->high, truth);
    }
    events[BAND] = band_covers(evaluations->mean_roc, data.true_tpr);
    rx_comparisons comparisons = rx_compare(arena, &study, scored, evaluations, MODELS);
    for (size_t i = 0; i < RX_COUNT(tests); i++) {
        const rx_comparison *test = rx_comparison_of(comparisons, 0, 1, rx_metric_find(tests[i]));
        events[FIRST_TEST + i] = test ? (double)(test->p_floored < 0.05) : NAN;
    }
    size_t caveats;
    rx_study_caveats(arena, &study, evaluations, 1, &caveats);
    events[WARNED] = caveats > 0;
    rx_arena_free(arena);
}

static void measure_regime(rx_arena *arena, const regime *setting, size_t data_sets,
                           rx_mean rates[LINES]) {
    trials all = {arena, {setting, .events = rx_alloc(arena, data_sets, sizeof(double[LINES]))}};
    if (setting->classes != 2)
        find_fixed_truth(arena, setting, all.trial.fixed_truth);
    rx_parallel_for(data_sets, run_data_set, &all);
    for (size_t index = 0; index < data_sets; index++)
        for (size_t line = 0; line < LINES; line++)
            rx_mean_add(&rates[line], all.trial.events[index][line], 1);
}

static void print_rate(size_t line, rx_mean rate) {
    double percent = round(1000 * rx_mean_value(rate)) / 10;
    bool misses = line < FIRST_TEST ? percent < 93 || percent > 97 : line < WARNED && percent > 6;
    if (isnan(percent))
        printf(" |");
    else
        printf(misses ? " **%.1f** |" : " %.1f |", percent);
}

static void print_table(rx_arena *arena, const regime *settings, size_t count, size_t data_sets) {
    rx_mean(*rates)[LINES] = rx_alloc(arena, count, sizeof *rates);
    printf("\n| |");
    for (size_t i = 0; i < count; i++) {
        measure_regime(arena, &settings[i], data_sets, rates[i]);
        printf(" %s |", settings[i].name);
    }
    printf("\n|---|");
    for (size_t i = 0; i < count; i++)
        printf("--:|");
    for (size_t line = 0; line < LINES; line++) {
        double judged = 0;
        for (size_t i = 0; i < count; i++)
            judged += rates[i][line].weight;
        if (judged == 0)
            continue;
        if (line < BAND)
            printf("\n| `%s` interval |", intervals[line]);
        else if (line == BAND || line == WARNED)
            printf("\n| %s |", line == BAND ? "ROC band at fpr 0.2" : "the page warns");
        else
            printf("\n| `%s` test |", tests[line - FIRST_TEST]);
        for (size_t i = 0; i < count; i++)
            print_rate(line, rates[i][line]);
    }
    printf("\n");
    fflush(stdout);
}

typedef struct {
    size_t data_sets;
    size_t table; /* from 1; 0: all */
} request;

static const struct {
    const regime *settings;
    size_t count;
} tables[] = {{two_classes, RX_COUNT(two_classes)},
              {designs, RX_COUNT(designs)},
              {outcomes, RX_COUNT(outcomes)},
              {repeated, RX_COUNT(repeated)}};

static rx_status print_tables(rx_arena *arena, void *context, rx_error *error) {
    (void)error;
    const request *wanted = context;
    printf(
        "Percent of %zu data sets; bold misses the goal (intervals 93 to 97, tests at most 6).\n",
        wanted->data_sets);
    for (size_t i = 0; i < RX_COUNT(tables); i++)
        if (wanted->table == 0 || wanted->table == i + 1)
            print_table(arena, tables[i].settings, tables[i].count, wanted->data_sets);
    return RX_OK;
}

int main(int argc, char **argv) {
    request wanted = {argc > 1 ? strtoul(argv[1], NULL, 10) : 2000,
                      argc > 2 ? strtoul(argv[2], NULL, 10) : 0};
    if (argc > 3 || wanted.data_sets == 0 || wanted.table > RX_COUNT(tables)) {
        fprintf(stderr, "usage: %s [DATA-SETS [TABLE]]\n", argv[0]);
        return 2;
    }
    rx_set_threads(0);
    rx_error error;
    if (rx_guarded(print_tables, &wanted, NULL, &error) == RX_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
