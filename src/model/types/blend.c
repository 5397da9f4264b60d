/* The type `blend`: a weighted sum of other models' log-odds, log-probabilities or predictions. */
#include "model/types/blend.h"

#include "base/dictionary.h"
#include "model/glm/fit_helpers.h"
#include "model/saved/parts.h"
#include "model/stacking.h"
#include "model/types/classifier.h"

#include <math.h>
#include <string.h>

/* ---- From the members' scores to the blend's ---- */

/* What a member's weight multiplies. NULL if it is a classifier without probabilities. */
static double *inputs_of(rx_arena *arena, const rx_outcome *outcome, const rx_scores *scores) {
    const double *values = outcome->kind == RX_REGRESSION ? scores->raw : scores->log_odds;
    if (!values)
        return NULL;
    double *inputs = RX_NEW(arena, double, scores->width * scores->rows);
    for (size_t column = 0; column < scores->width; column++)
        for (size_t row = 0; row < scores->rows; row++) {
            double value = values[rx_scores_at(scores, column, row)];
            if (outcome->kind != RX_REGRESSION)
                value = rx_finite_log_odds(scores, value);
            if (outcome->kind == RX_MANY_CLASSES)
                value = rx_log_sigmoid(value);
            inputs[column * scores->rows + row] = value;
        }
    return inputs;
}

static void add_inputs(const rx_blend *blend, double *sums, size_t size, double weight,
                       const double *inputs) {
    for (size_t i = 0; weight > 0 && i < size; i++)
        sums[i] += rx_blend_term(blend, weight * inputs[i]);
}

static rx_status predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    const rx_blend *blend = predictor->state;
    double *sums = RX_NEW(arena, double, scores->width *rows.count);
    for (size_t m = 0; m < blend->count; m++) {
        if (blend->weights[m] == 0)
            continue;
        rx_arena *scratch = rx_arena_new(arena);
        rx_scores own;
        RX_TRY(rx_predict(scratch, &blend->members[m], dataset, rows, findings, &own, error));
        const double *inputs = inputs_of(scratch, &predictor->outcome, &own);
        if (!inputs)
            return RX_INVALID_AT(error, RX_NOWHERE,
                                 "the member '%s' of '%s' gives no probabilities; run its "
                                 "experiment again to get a new saved model",
                                 blend->members[m].name, predictor->name);
        add_inputs(blend, sums, scores->width * rows.count, blend->weights[m], inputs);
        rx_arena_free(scratch);
    }
    rx_scores_from_margins(arena, &predictor->outcome, sums, scores);
    return RX_OK;
}

/* Leaves `prepared` NULL, for the way through predict(), unless every member that counts has the
 * faster one. */
static rx_status prepare_replacing(rx_arena *arena, const rx_predictor *predictor,
                                   const rx_dataset *dataset, rx_rows rows, void **prepared,
                                   rx_error *error) {
    const rx_blend *blend = predictor->state;
    void **of_members = RX_NEW(arena, void *, blend->count);
    *prepared = NULL;
    for (size_t m = 0; m < blend->count; m++) {
        const rx_predictor *member = &blend->members[m];
        if (blend->weights[m] == 0)
            continue;
        if (member->type->prepare_replacing)
            RX_TRY(member->type->prepare_replacing(arena, member, dataset, rows, &of_members[m],
                                                   error));
        if (!of_members[m])
            return RX_OK;
    }
    *prepared = (void *)of_members;
    return RX_OK;
}

static void predict_replaced(rx_arena *arena, const rx_predictor *predictor, void *prepared,
                             const rx_column *column, const rx_column *cells, rx_scores *scores) {
    const rx_blend *blend = predictor->state;
    void **of_members = (void **)prepared;
    size_t size = scores->width * scores->rows;
    double *sums = RX_NEW(arena, double, size);
    for (size_t m = 0; m < blend->count; m++) {
        const rx_predictor *member = &blend->members[m];
        if (!of_members[m])
            continue;
        rx_scores own = {.rows = scores->rows, .width = scores->width};
        member->type->predict_replaced(arena, member, of_members[m], column, cells, &own);
        rx_calibration_apply(arena, &member->calibration, &own);
        add_inputs(blend, sums, size, blend->weights[m],
                   inputs_of(arena, &predictor->outcome, &own));
    }
    rx_scores_from_margins(arena, &predictor->outcome, sums, scores);
}

/* ---- Fitting ---- */

/* A classifier can be absurdly sure of a cell unlike any that it was weighed on, and no small
 * weight would restrain that. So a member moves the log-odds by this much at most. */
static const double LARGEST_TERM = 30;

/* Folds in time never score the earliest rows, while a column of given scores covers them all. */
static rx_rows rows_scored_by_all(rx_arena *arena, const rx_problem *problem,
                                  const rx_inner_scores *inner, size_t count) {
    uint32_t *votes = RX_NEW(arena, uint32_t, problem->dataset->rows);
    for (size_t m = 0; m < count; m++)
        for (size_t i = 0; i < inner[m].rows.count; i++)
            votes[rx_row_at(inner[m].rows, i)] += rx_scores_answer(&inner[m].scores, i);
    uint32_t *index = RX_NEW(arena, uint32_t, problem->rows.count);
    size_t kept = 0;
    for (size_t i = 0; i < problem->rows.count; i++)
        if (votes[rx_row_at(problem->rows, i)] >= count)
            index[kept++] = (uint32_t)rx_row_at(problem->rows, i);
    rx_release(votes);
    return (rx_rows){.index = index, .count = kept};
}

static const double *inputs_at(rx_arena *arena, const rx_dataset *dataset,
                               const rx_inner_scores *inner, rx_rows rows) {
    rx_arena *scratch = rx_arena_new(arena);
    uint32_t *position_of = RX_NEW(scratch, uint32_t, dataset->rows);
    uint32_t *positions = RX_NEW(scratch, uint32_t, rows.count);
    for (size_t i = 0; i < inner->rows.count; i++)
        position_of[rx_row_at(inner->rows, i)] = (uint32_t)i;
    for (size_t i = 0; i < rows.count; i++)
        positions[i] = position_of[rx_row_at(rows, i)];
    rx_scores scores = rx_scores_of_rows(scratch, &inner->scores,
                                         (rx_rows){.index = positions, .count = rows.count});
    const double *inputs = inputs_of(arena, &dataset->outcome, &scores);
    rx_arena_free(scratch);
    return inputs;
}

/* Weights that do not count rows have no unit, so they are given a mean of 1. */
static rx_truth truth_in_rows(rx_arena *arena, const rx_dataset *dataset, rx_rows rows) {
    rx_truth truth = rx_dataset_truth(arena, dataset, rows);
    if (!truth.weights || (dataset->whole_weights && !dataset->sampling_weights))
        return truth;
    double *weights = rx_copy(arena, truth.weights, truth.rows, sizeof *weights);
    double total = rx_total_weight(&truth);
    for (size_t i = 0; total > 0 && i < truth.rows; i++)
        weights[i] *= (double)truth.rows / total;
    truth.weights = weights;
    return truth;
}

rx_status rx_blend_fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                       const rx_predictor *members, const rx_inner_scores *inner, size_t count,
                       rx_fit *fit, rx_inner_scores *blended, rx_error *error) {
    const rx_outcome *outcome = &problem->dataset->outcome;
    rx_rows rows = rows_scored_by_all(scratch, problem, inner, count);
    if (!rows.count)
        return RX_INVALID_AT(error, problem->place,
                             "no training row has a score from every member of '%s'; look for "
                             "values far beyond the others",
                             problem->model);
    const double **inputs = RX_NEW(scratch, const double *, count);
    for (size_t m = 0; m < count; m++)
        inputs[m] = inputs_at(scratch, problem->dataset, &inner[m], rows);
    double *weights = RX_NEW(arena, double, count);
    rx_stacking stacking = {outcome, truth_in_rows(scratch, problem->dataset, rows), inputs, count};
    bool converged = rx_stack(scratch, &stacking, weights);
    rx_blend blend = {members, weights, count,
                      outcome->kind == RX_REGRESSION ? INFINITY : LARGEST_TERM};
    *fit = (rx_fit){rx_copy(arena, &blend, 1, sizeof blend), .rows = problem->rows.count,
                    .converged = converged, .objective = NAN};

    size_t width = rx_score_columns(outcome);
    double *sums = RX_NEW(scratch, double, width *rows.count);
    for (size_t m = 0; m < count; m++)
        add_inputs(&blend, sums, width * rows.count, weights[m], inputs[m]);
    *blended = (rx_inner_scores){rows, {.rows = rows.count, .width = width}};
    rx_scores_from_margins(scratch, outcome, sums, &blended->scores);
    return RX_OK;
}

/* ---- The columns that the members read ---- */

static void merge_column(rx_arena *arena, rx_wanted_column *into, const rx_wanted_column *from) {
    if (from->width > into->width) {
        into->width = from->width;
        into->feature_names = from->feature_names;
    }
    if (into->kind != RX_COLUMN_LEVELS || from->kind != RX_COLUMN_LEVELS)
        return;
    rx_dictionary *seen = rx_dictionary_new(arena);
    const char **levels = NULL;
    size_t count = 0;
    for (size_t i = 0; i < into->level_count + from->level_count; i++) {
        const char *level =
            i < into->level_count ? into->levels[i] : from->levels[i - into->level_count];
        if (rx_dictionary_add(seen, level, strlen(level)) == count)
            *RX_PUSH(arena, levels, count) = level;
    }
    into->levels = levels;
    into->level_count = count;
}

static double scoring_cost(const void *state) {
    const rx_blend *blend = state;
    double cost = 1;
    for (size_t m = 0; m < blend->count; m++)
        cost += rx_scoring_cost(&blend->members[m]);
    return cost;
}

typedef struct {
    rx_dictionary *names;
    rx_wanted_column *items;
    size_t count;
} column_union;

static void add_columns(rx_arena *arena, column_union *all, const rx_predictor *member) {
    rx_wanted_columns own = rx_predictor_columns(arena, member);
    for (size_t i = 0; i < own.count; i++) {
        size_t at = rx_dictionary_add(all->names, own.items[i].name, strlen(own.items[i].name));
        if (at < all->count)
            merge_column(arena, &all->items[at], &own.items[i]);
        else
            *RX_PUSH(arena, all->items, all->count) = own.items[i];
    }
}

/* A member from a file converts a column of another kind itself, so the others come first. */
static rx_wanted_columns columns(rx_arena *arena, const void *state) {
    const rx_blend *blend = state;
    column_union all = {.names = rx_dictionary_new(arena)};
    for (size_t m = 0; m < blend->count; m++)
        if (!rx_model_can(blend->members[m].type, RX_TAKES_FILE))
            add_columns(arena, &all, &blend->members[m]);
    for (size_t m = 0; m < blend->count; m++)
        if (rx_model_can(blend->members[m].type, RX_TAKES_FILE))
            add_columns(arena, &all, &blend->members[m]);
    return (rx_wanted_columns){all.items, all.count, NULL};
}

/* ---- Saving and loading ---- */

static void save(const void *state, rx_text *out) {
    const rx_blend *blend = state;
    rx_save_numbers(out, "weights", blend->weights, blend->count);
    if (isfinite(blend->largest_term))
        rx_save_number(out, "largest_term", blend->largest_term);
    rx_text_put(out, "\nmembers:");
    for (size_t m = 0; m < blend->count; m++) {
        rx_text_put(out, "\n  -");
        rx_save_nested(out, &blend->members[m], 4);
    }
}

static bool outcomes_agree(const rx_outcome *a, const rx_outcome *b) {
    bool same = a->classes == b->classes && a->positive == b->positive;
    for (size_t c = 0; same && c < a->classes; c++)
        same = strcmp(a->labels[c], b->labels[c]) == 0;
    return same;
}

static rx_status load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                      rx_error *error) {
    const rx_yaml *list;
    double *weights;
    size_t count;
    RX_TRY(rx_saved_finite(arena, root, "weights", &weights, &count, error));
    RX_TRY(rx_yaml_get(root, "members", RX_YAML_LIST, &list, error));
    if (!count || list->count != count)
        return rx_saved_invalid(root, "weights", error);
    rx_predictor *members = RX_NEW(arena, rx_predictor, count), *member;
    for (size_t m = 0; m < count; m++) {
        RX_TRY(rx_load_nested(arena, list->items[m], &member, error));
        if (weights[m] < 0)
            return rx_saved_invalid(root, "weights", error);
        if (!outcomes_agree(&member->outcome, &predictor->outcome))
            return rx_saved_invalid(list->items[m], "classes", error);
        members[m] = *member;
    }
    rx_blend blend = {members, weights, count, INFINITY};
    if (rx_yaml_find(root, "largest_term"))
        RX_TRY(rx_yaml_get_number(root, "largest_term", &blend.largest_term, error));
    if (!(blend.largest_term > 0))
        return rx_saved_invalid(root, "largest_term", error);
    predictor->state = rx_copy(arena, &blend, 1, sizeof blend);
    return RX_OK;
}

static const rx_reference breiman = {
    "Breiman 1996", "Breiman L. Stacked regressions. Machine Learning 1996;24:49-64."};

const rx_model_type rx_blend_type = {
    .name = "blend",
    .summary = "a weighted sum of other models",
    .description = {"a blend of other models, with non-negative weights that were fitted to their "
                    "cross-validated predictions for the training rows",
                    &breiman},
    .abilities = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_FOR_REGRESSION |
                 RX_GIVES_PROBABILITIES | RX_TAKES_MEMBERS,
    .saved_format = 2,
    .predict = predict,
    .save = save,
    .load = load,
    .columns = columns,
    .prepare_replacing = prepare_replacing,
    .predict_replaced = predict_replaced,
    .scoring_cost = scoring_cost,
    .explain = rx_blend_explain,
};
