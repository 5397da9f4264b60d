/* The type `boosting`: gradient-boosted trees on the columns as they are. Under `trees: auto` it
 * boosts in each inner fold until their held-out loss stops falling, and predicts by their mean. */
#include "base/parallel.h"
#include "base/random.h"
#include "base/system/memory.h"
#include "model/glm/fit_helpers.h"
#include "model/trees/boost.h"
#include "model/types/classifier.h"

#include <math.h>

/* ---- Hyperparameters ---- */

enum { TREES, LEARNING_RATE, DEPTH, MIN_ROWS, SUBSAMPLE, L2, COLUMN_SHARE, SPLIT_POINTS };

#define AUTO_GRID(...) .auto_values = {(const double[]){__VA_ARGS__}, 3, true}

/* clang-format off */
static const rx_hyperparameter parameters[] = {
    [TREES] = {"trees", "How many rounds of trees to add; auto stops early", "Trees", "auto",
               1, 1e6, .whole = true},
    [LEARNING_RATE] = {"learning_rate", "The share of each tree's step that is taken",
                       "Learning rate", "0.06", 1e-6, 1, AUTO_GRID(0.03, 0.06, 0.12)},
    [DEPTH] = {"depth", "The most splits from a tree's root to a leaf", "Depth", "6",
               1, RX_MAX_TREE_DEPTH, .whole = true, AUTO_GRID(2, 4, 7)},
    [MIN_ROWS] = {"min_rows", "The fewest training rows in a leaf", "Fewest rows in a leaf", "10",
                  1, INT32_MAX, .whole = true, .larger_is_simpler = true, AUTO_GRID(100, 20, 5)},
    [SUBSAMPLE] = {"subsample", "The share of the rows that each tree learns from",
                   "Share of rows", "0.8", 0.001, 1, AUTO_GRID(0.5, 0.8, 1)},
    [L2] = {"l2", "The penalty that shrinks the leaves", "Penalty l2", "3",
            0, INFINITY, .larger_is_simpler = true, AUTO_GRID(30, 3, 0.3)},
    [COLUMN_SHARE] = {"column_share", "The share of the columns that each node chooses from",
                      "Share of columns", "1", 0.001, 1, AUTO_GRID(0.25, 0.5, 1)},
    [SPLIT_POINTS] = {"split_points", "How many points of a column a node tries, drawn at random",
                      "Split points", "255", 1, RX_TREE_BINS - 1, .whole = true,
                      AUTO_GRID(1, 4, 255)},
};
/* clang-format on */

static bool stops_early(const rx_candidate *candidate) {
    return isnan(candidate->values[TREES]);
}

/* ---- The columns ---- */

static rx_status read_monotone(rx_arena *arena, const rx_problem *problem, const int8_t **signs,
                               rx_error *error) {
    rx_number_map given = problem->options->monotone;
    size_t count;
    const rx_column *const *columns = rx_feature_plan_columns(problem->plan, &count);
    int8_t *by_column = given.count ? RX_NEW(arena, int8_t, count) : NULL;
    for (const rx_number_entry *entry = given.items; entry < given.items + given.count; entry++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(problem->dataset, entry->key, &column, error));
        size_t c = 0;
        while (c < count && columns[c] != column)
            c++;
        if (c == count || column->kind != RX_COLUMN_NUMBER)
            return RX_INVALID_AT(error, entry->key.place,
                                 "\"%s\" is not a numeric feature of this model; remove it from "
                                 "`monotone`",
                                 column->name);
        if (problem->dataset->outcome.kind == RX_MANY_CLASSES)
            return RX_INVALID_AT(error, entry->key.place,
                                 "`monotone` needs two classes or a regression; remove it, or name "
                                 "one class in `data.positive`");
        by_column[c] = (int8_t)entry->value;
    }
    *signs = by_column;
    return RX_OK;
}

static rx_status check(rx_arena *scratch, const rx_problem *problem, rx_error *error) {
    size_t count;
    const rx_column *const *columns = rx_feature_plan_columns(problem->plan, &count);
    if (!count)
        return RX_INVALID_AT(error, problem->place, "the type boosting needs at least one feature");
    for (size_t c = 0; c < count; c++)
        if (columns[c]->kind == RX_COLUMN_TEXT || columns[c]->kind == RX_COLUMN_SPARSE)
            return RX_INVALID_AT(error, problem->place,
                                 "the type boosting takes numbers and levels, but \"%s\" is %s; "
                                 "list the other columns under the model's `features`, or use a "
                                 "linear type",
                                 columns[c]->name,
                                 columns[c]->kind == RX_COLUMN_TEXT ? "free text" : "sparse input");
    const int8_t *signs;
    return read_monotone(scratch, problem, &signs, error);
}

typedef struct {
    rx_arena *arena;
    const rx_problem *problem;
    const rx_column *const *columns;
    rx_binning *binnings;
} binning_job;

static void learn_binning(void *context, size_t column, size_t worker) {
    (void)worker;
    const binning_job *job = context;
    job->binnings[column] = rx_binning_learn(job->arena, job->problem->dataset,
                                             job->columns[column], job->problem->rows);
}

static rx_loss loss_for(const rx_outcome *outcome) {
    if (outcome->kind == RX_MANY_CLASSES)
        return (rx_loss){RX_LOSS_SOFTMAX, outcome->classes, 0};
    return (rx_loss){outcome->kind == RX_REGRESSION ? RX_LOSS_SQUARED : RX_LOSS_LOGISTIC, 1,
                     outcome->positive};
}

static rx_status prepare(rx_arena *arena, const rx_problem *problem, rx_boosting_data *data,
                         rx_error *error) {
    const rx_dataset *dataset = problem->dataset;
    size_t count;
    binning_job job = {arena, problem, .columns = rx_feature_plan_columns(problem->plan, &count)};
    RX_TRY(rx_require_memory((2.0 * (double)count + 8) * (double)problem->rows.count,
                             "the binned columns", error));
    job.binnings = RX_NEW(arena, rx_binning, count);
    rx_parallel_for(count, learn_binning, &job);
    *data = (rx_boosting_data){rx_bin_rows(arena, job.binnings, job.columns, count, problem->rows),
                               rx_dataset_truth(arena, dataset, problem->rows),
                               .loss = loss_for(&dataset->outcome)};
    if (dataset->whole_weights && rx_total_weight(&data->truth) <= INT32_MAX)
        data->copies = data->truth.weights;
    rx_weigh_classes(arena, problem, &data->truth);
    return RX_OK;
}

/* ---- Fitting ---- */

/* The state of a fit. All but `diagnose` read it as its first member. */
typedef struct {
    rx_forest forest;
    const char *model;
} fitted_forest;

/* Where each of `some` stands among `all`, which rise. */
static rx_rows positions_among(rx_arena *arena, rx_rows all, rx_rows some) {
    uint32_t *positions = RX_NEW(arena, uint32_t, some.count);
    for (size_t i = 0; i < some.count; i++) {
        size_t low = 0, row = rx_row_at(some, i);
        for (size_t open = all.count; open > 1; open -= open / 2)
            low += rx_row_at(all, low + open / 2) <= row ? open / 2 : 0;
        positions[i] = (uint32_t)low;
    }
    return (rx_rows){.index = positions, .count = some.count};
}

/* Sets the fit's inner scores, and in `rules` the rounds that are left to do on all rows. */
static rx_status stop_early(rx_arena *arena, const rx_problem *problem,
                            const rx_boosting_data *data, rx_boosting_rules *rules,
                            rx_forest *forest, rx_fit *fit, rx_error *error) {
    rx_inner_fold *folds;
    size_t count = problem->inner_folds(arena, problem, &folds);
    if (!count)
        return RX_INVALID_AT(error, problem->place,
                             "a fold has too few rows, groups or times to stop '%s' early inside "
                             "it; give a number of `trees`, or use fewer folds",
                             problem->model);
    rx_boosting_member *members = RX_NEW(arena, rx_boosting_member, count);
    for (size_t m = 0; m < count; m++)
        members[m] =
            (rx_boosting_member){positions_among(arena, problem->rows, folds[m].train),
                                 positions_among(arena, problem->rows, folds[m].test), NULL};
    RX_TRY(rx_boost(arena, data, *rules, members, count, forest, &fit->converged, error));
    rx_scores *scores = RX_NEW(arena, rx_scores, count);
    size_t held_out = 0;
    for (size_t m = 0; m < count; m++) {
        scores[m] = (rx_scores){.rows = folds[m].test.count, .width = forest->outputs};
        rx_scores_from_margins(arena, &problem->dataset->outcome, members[m].test_margins,
                               &scores[m]);
        held_out += scores[m].rows;
    }
    fit->inner_scores = scores;
    /* Folds in time never train on the latest rows, so their mean would not do. */
    if (held_out < problem->rows.count)
        rules->rounds = forest->rounds;
    return RX_OK;
}

static rx_status fit_candidate(rx_arena *arena, const rx_problem *problem,
                               const rx_boosting_data *data, const rx_candidate *candidate,
                               rx_fit *fit, rx_error *error) {
    const double *values = candidate->values;
    rx_boosting_rules rules = {stops_early(candidate) ? 0 : (size_t)values[TREES],
                               values[LEARNING_RATE],
                               values[SUBSAMPLE],
                               {(size_t)values[DEPTH], (size_t)values[MIN_ROWS], values[L2],
                                values[COLUMN_SHARE], .split_points = (size_t)values[SPLIT_POINTS]},
                               rx_random_key(problem->random_key, "boosting", 0, 0)};
    RX_TRY(read_monotone(arena, problem, &rules.tree.monotone, error));
    rx_forest *forest = RX_NEW(arena, rx_forest, 1);
    *fit = (rx_fit){forest,     *candidate,        problem->rows.count,
                    "boosting", .converged = true, .objective = NAN};
    if (!rules.rounds)
        RX_TRY(stop_early(arena, problem, data, &rules, forest, fit, error));
    bool unused;
    rx_boosting_member all = {.train.count = problem->rows.count};
    if (rules.rounds)
        RX_TRY(rx_boost(arena, data, rules, &all, 1, forest, &unused, error));
    fit->iterations = forest->rounds;
    fit->candidate.values[TREES] = (double)forest->rounds;
    return RX_OK;
}

static const double *losses_of(rx_arena *arena, const rx_problem *problem, const rx_forest *forest,
                               rx_rows rows, bool as_trained) {
    size_t count;
    const rx_column *const *columns = rx_feature_plan_columns(problem->plan, &count);
    rx_arena *scratch = rx_arena_new(arena);
    rx_binned_rows binned = rx_bin_rows(scratch, forest->columns, columns, count, rows);
    rx_truth truth = rx_dataset_truth(scratch, problem->dataset, rows);
    if (as_trained)
        rx_weigh_classes(scratch, problem, &truth);
    rx_loss loss = loss_for(&problem->dataset->outcome);
    const double *losses = rx_loss_by_round(arena, forest, &loss, &binned, &truth);
    rx_arena_free(scratch);
    return losses;
}

static void trace(rx_arena *arena, const rx_problem *problem, rx_fit *fit) {
    const rx_forest *forest = fit->state;
    const double *train = losses_of(arena, problem, forest, problem->rows, true);
    const double *test = problem->held_out.count
                             ? losses_of(arena, problem, forest, problem->held_out, false)
                             : NULL;
    rx_loss_point *curve = RX_NEW(arena, rx_loss_point, forest->rounds + 1);
    for (size_t round = 0; round <= forest->rounds; round++)
        curve[round] = (rx_loss_point){round, train[round], test ? test[round] : NAN, NAN, NAN};
    fit->curve = curve;
    fit->curve_length = forest->rounds + 1;
}

static rx_status fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                     const rx_candidate *candidates, size_t count, rx_fit *fits, rx_error *error) {
    /* Tuning has already made the early-stopped fit on these very rows. */
    bool is_done = stops_early(candidates) && problem->warm_starts && !problem->inner;
    rx_arena *binned = rx_arena_new(scratch);
    rx_boosting_data data;
    if (!is_done)
        RX_TRY(prepare(binned, problem, &data, error));
    for (size_t i = 0; i < count; i++) {
        if (is_done)
            fits[i] = problem->warm_starts[i];
        else
            RX_TRY(fit_candidate(scratch, problem, &data, &candidates[i], &fits[i], error));
        fitted_forest kept = {*rx_forest_copy(arena, fits[i].state), problem->model};
        fits[i].state = rx_copy(arena, &kept, 1, sizeof kept);
    }
    rx_arena_free(binned);
    for (size_t i = 0; problem->trace && i < count; i++)
        trace(scratch, problem, &fits[i]);
    return RX_OK;
}

/* ---- Predicting and saving ---- */

static rx_status predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_binner *binners;
    RX_TRY(rx_forest_bind(scratch, predictor->state, dataset, rows, findings, &binners, error));
    rx_scores_from_margins(arena, &predictor->outcome,
                           rx_forest_margins(arena, predictor->state, binners, rows), scores);
    rx_arena_free(scratch);
    return RX_OK;
}

static rx_status prepare_replacing(rx_arena *arena, const rx_predictor *predictor,
                                   const rx_dataset *dataset, rx_rows rows, void **prepared,
                                   rx_error *error) {
    rx_binner *binners;
    RX_TRY(rx_forest_bind(arena, predictor->state, dataset, rows, NULL, &binners, error));
    *prepared = rx_forest_rescorer_new(arena, predictor->state, binners, rows);
    return RX_OK;
}

static void predict_replaced(rx_arena *arena, const rx_predictor *predictor, void *prepared,
                             const rx_column *column, const rx_column *cells, rx_scores *scores) {
    rx_scores_from_margins(arena, &predictor->outcome,
                           rx_forest_margins_replaced(arena, prepared, column, cells), scores);
}

/* About four steps down a tree take as long as a linear model's score. */
static double scoring_cost(const void *state) {
    const rx_forest *forest = state;
    double steps = 0;
    for (size_t t = 0; t < rx_forest_tree_count(forest); t++)
        steps += forest->trees[t].depth;
    return 1 + steps / (4 * (double)forest->outputs);
}

static rx_wanted_columns columns(rx_arena *arena, const void *state) {
    const rx_forest *forest = state;
    rx_wanted_column *wanted = RX_NEW(arena, rx_wanted_column, forest->column_count);
    for (size_t c = 0; c < forest->column_count; c++) {
        const rx_binning *binning = &forest->columns[c];
        wanted[c] =
            (rx_wanted_column){binning->name, binning->cuts ? RX_COLUMN_NUMBER : RX_COLUMN_LEVELS,
                               binning->levels, .level_count = binning->cuts ? 0 : binning->count};
    }
    return (rx_wanted_columns){wanted, forest->column_count, NULL};
}

static void save(const void *state, rx_text *out) {
    rx_forest_save(state, out);
}

static rx_status load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                      rx_error *error) {
    rx_forest *forest = RX_NEW(arena, rx_forest, 1);
    predictor->state = forest;
    return rx_forest_load(arena, root, rx_score_columns(&predictor->outcome), forest, error);
}

/* ---- Explaining and describing ---- */

typedef struct {
    rx_margin_explainer margins;
    const rx_binner *binners;
    rx_rows rows;
} forest_explainer;

static const char *column_name(rx_arena *arena, const void *context, size_t column) {
    (void)arena;
    const rx_forest *forest = ((const forest_explainer *)context)->margins.predictor->state;
    return forest->columns[column].name;
}

static rx_row_explanation explain_row(rx_arena *arena, const void *context, size_t position) {
    const forest_explainer *self = context;
    const rx_forest *forest = self->margins.predictor->state;
    size_t count = forest->column_count, outputs = forest->outputs;
    uint8_t *bins = RX_NEW(arena, uint8_t, count);
    for (size_t c = 0; c < count; c++)
        rx_bin_cells(&self->binners[c], self->rows, position, 1, &bins[c]);
    double *shares = RX_NEW(arena, double, (outputs * count));
    double *means = RX_NEW(arena, double, outputs);
    for (size_t k = 0; k < outputs; k++) {
        double *own = RX_NEW(arena, double, count);
        means[k] = rx_forest_shapley(forest, k, bins, own);
        for (size_t c = 0; c < count; c++)
            shares[c * outputs + k] = own[c];
    }
    rx_margin_explainer margins = self->margins;
    margins.mean_margins = means;
    return rx_explain_margins(arena, &margins, shares, position);
}

static rx_status explain(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, const rx_scores *scores, rx_explainer *explainer,
                         rx_error *error) {
    rx_binner *binners;
    RX_TRY(rx_forest_bind(arena, predictor->state, dataset, rows, NULL, &binners, error));
    const rx_forest *forest = predictor->state;
    forest_explainer self = {{.predictor = predictor,
                              .scores = scores,
                              .outputs = forest->outputs,
                              .columns = forest->column_count},
                             binners,
                             rows};
    *explainer = (rx_explainer){forest->column_count, rx_copy(arena, &self, 1, sizeof self),
                                column_name, explain_row};
    return RX_OK;
}

static void diagnose(const rx_fit *fit, const char *fold, rx_findings *findings) {
    if (!fit->converged)
        rx_findings_add(findings, RX_FINDING_NOT_CONVERGED,
                        ((const fitted_forest *)fit->state)->model, NULL,
                        "early stopping reached its limit of rounds%s%s, so more trees may do "
                        "better; raise 'learning_rate' or 'depth', or give a number of 'trees'",
                        fold ? " in " : "", fold ? fold : "");
}

static const rx_reference friedman = {
    "Friedman 2001", "Friedman JH. Greedy function approximation: a gradient boosting machine. Ann "
                     "Stat 2001;29:1189-1232."};

const rx_model_type rx_boosting_type = {
    .name = "boosting",
    .summary = "gradient-boosted trees",
    .description = {"a sum of gradient-boosted decision trees", &friedman},
    .adds_trees = true,
    .abilities = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_FOR_REGRESSION |
                 RX_GIVES_PROBABILITIES | RX_TAKES_FEATURES | RX_TAKES_MONOTONE |
                 RX_CLASSIFIES_BY_DEFAULT,
    .hyperparameters = {&parameters[TREES], &parameters[LEARNING_RATE], &parameters[DEPTH],
                        &parameters[MIN_ROWS], &parameters[SUBSAMPLE], &parameters[L2],
                        &parameters[COLUMN_SHARE], &parameters[SPLIT_POINTS]},
    .saved_format = 2,
    .fit = fit,
    .predict = predict,
    .save = save,
    .load = load,
    .columns = columns,
    .check = check,
    .prepare_replacing = prepare_replacing,
    .predict_replaced = predict_replaced,
    .scoring_cost = scoring_cost,
    .explain = explain,
    .diagnose = diagnose,
    .cross_validates = stops_early,
};
