#include "run/tasks/tuning.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/system/interrupt.h"
#include "base/system/memory.h"
#include "run/split/folds.h"

#include <math.h>
#include <string.h>

/* A run of the grid that shares one transform: the penalties, or the absence of one. */
typedef struct {
    size_t first, count;
    rx_arena *arena; /* of the latest inner fold's fits */
    rx_linear_fit *fits;
} path;

typedef struct {
    rx_arena *arena;
    const rx_training_set *lesson;
    rx_penalty *penalties; /* strongest first */
    size_t count;
    double *sums, *weights; /* of the tuning metric over the inner folds, by penalty */
    bool converged;

    /* The inner folds' held-out rows, one fold after the other, and by penalty their margins. */
    uint32_t *held_out;
    size_t held_out_count, held_out_done;
    double **margins;
} search;

static bool needs_held_out_scores(const rx_model_spec *spec) {
    return spec->calibrate != RX_CALIBRATE_NONE || rx_threshold_is_learned(spec->threshold);
}

static void list_penalties(search *state) {
    const rx_model_spec *spec = state->lesson->spec;
    for (size_t i = 0; i < rx_max(1, spec->l1.count); i++)
        for (size_t j = 0; j < rx_max(1, spec->l2.count); j++)
            *RX_PUSH(state->arena, state->penalties, state->count) =
                (rx_penalty){.l2 = spec->l2.count ? spec->l2.values[j] : 0,
                             .l1 = spec->l1.count ? spec->l1.values[i] : 0};
    state->sums = RX_NEW(state->arena, double, state->count);
    state->weights = RX_NEW(state->arena, double, state->count);
}

/* Folds count by their rows, so that a loss is the mean over all inner held-out rows. */
static void judge(search *state, size_t candidate, const rx_predictor *predictor,
                  const rx_truth *truth, const double *margins) {
    const rx_training_set *lesson = state->lesson;
    rx_arena *scratch = rx_arena_new(state->arena);
    rx_scores scores = rx_predict_from_margins(scratch, predictor, margins, truth->rows);
    double value = rx_metric_value(scratch, lesson->spec->tune_metric, &predictor->outcome, truth,
                                   &scores, lesson->experiment->report.beta);
    double weight = truth->weights ? 0 : (double)truth->rows;
    for (size_t i = 0; truth->weights && i < truth->rows; i++)
        weight += truth->weights[i];
    if (!isnan(value)) {
        state->sums[candidate] += weight * value;
        state->weights[candidate] += weight;
    }
    rx_arena_free(scratch);
}

static void keep_margins(search *state, size_t candidate, size_t outputs, size_t rows,
                         const double *margins) {
    if (!state->margins[candidate])
        state->margins[candidate] = RX_NEW(state->arena, double, outputs * state->held_out_count);
    for (size_t output = 0; output < outputs; output++)
        memcpy(state->margins[candidate] + output * state->held_out_count + state->held_out_done,
               margins + output * rows, rows * sizeof *margins);
}

/* All of a path's fits score the held-out rows in one pass. */
static rx_status score_path(rx_arena *scratch, search *state, const path *run,
                            const rx_transform *transform, rx_rows rows, rx_error *error) {
    const rx_dataset *dataset = state->lesson->dataset;
    size_t outputs = run->fits->outputs, size = outputs * run->fits->width;
    double *beta = RX_NEW(scratch, double, run->count *size);
    double *margins = RX_NEW(scratch, double, run->count *outputs *rows.count);
    for (size_t i = 0; i < run->count; i++)
        memcpy(beta + i * size, run->fits[i].beta, size * sizeof *beta);
    RX_TRY(rx_transform_apply(transform, dataset, rows, beta, run->count * outputs, margins, NULL,
                              scratch, error));
    rx_truth truth = rx_dataset_truth(scratch, dataset, rows);
    for (size_t i = 0; i < run->count; i++, margins += outputs * rows.count) {
        rx_predictor predictor =
            rx_plain_predictor(scratch, state->lesson, transform, &run->fits[i]);
        state->converged &= run->fits[i].converged || run->fits[i].separated;
        if (state->count > 1)
            judge(state, run->first + i, &predictor, &truth, margins);
        if (state->margins)
            keep_margins(state, run->first + i, outputs, rows.count, margins);
    }
    return RX_OK;
}

static rx_status fit_path(search *state, const rx_training_set *inner, rx_rows held_out, path *run,
                          rx_error *error) {
    const rx_penalty *penalties = state->penalties + run->first;
    rx_arena *arena = rx_arena_new(state->arena), *scratch = rx_arena_new(state->arena);
    rx_linear_problem problem;
    RX_TRY(rx_pose_problem(scratch, scratch, inner, rx_is_penalised(*penalties), &problem, error));
    problem.inner = true;
    if (run->fits && run->fits->width == rx_transform_width(problem.transform))
        problem.neighbours = run->fits;
    rx_linear_fit *fits = RX_NEW(arena, rx_linear_fit, run->count);
    RX_TRY(inner->spec->type->fit(arena, &problem, penalties, run->count, fits, error));
    rx_arena_free(run->arena);
    run->arena = arena;
    run->fits = fits;
    RX_TRY(score_path(scratch, state, run, problem.transform, held_out, error));
    rx_arena_free(scratch);
    return RX_OK;
}

static rx_status cross_validate(search *state, rx_folds folds, path paths[2], rx_error *error) {
    for (size_t i = 0; i < folds.count; i++) {
        if (rx_interrupted())
            return RX_FAIL(error, "interrupted");
        rx_rows test = folds.items[i].test;
        rx_training_set inner = *state->lesson;
        rx_arena *scratch = rx_arena_new(state->arena);
        inner.rows = rx_fold_training_rows(scratch, &folds.items[i], inner.rows);
        inner.random_key = rx_random_key(inner.random_key, "inner fold", i, 0);
        for (size_t run = 0; run < 2; run++)
            if (paths[run].count)
                RX_TRY(fit_path(state, &inner, test, &paths[run], error));
        for (size_t row = 0; state->held_out && row < test.count; row++)
            state->held_out[state->held_out_done++] = (uint32_t)rx_row_at(test, row);
        rx_arena_free(scratch);
    }
    return RX_OK;
}

/* Values that differ by rounding alone are a tie, which the stronger penalty takes. */
static size_t choose(const search *state, rx_tuning *tuning) {
    const double rounding = 1e-12;
    size_t best = 0;
    for (size_t i = 0; state->count > 1 && i < state->count; i++) {
        double value = state->weights[i] > 0 ? state->sums[i] / state->weights[i] : NAN;
        *RX_PUSH(state->arena, tuning->points, tuning->point_count) =
            (rx_tuning_point){state->penalties[i], value};
        double leader = tuning->points[best].value;
        if (rx_metric_better(state->lesson->spec->tune_metric, value, leader) &&
            !(fabs(value - leader) <= rounding * fabs(value)))
            best = i;
    }
    return best;
}

/* Scores that are given in the data are the same in any inner folds. */
static rx_status use_given_scores(rx_arena *arena, const rx_training_set *lesson, rx_tuning *tuning,
                                  rx_error *error) {
    rx_predictor predictor = rx_plain_predictor(arena, lesson, NULL, NULL);
    tuning->truth = rx_dataset_truth(arena, lesson->dataset, lesson->rows);
    return rx_predict(arena, &predictor, lesson->dataset, lesson->rows, NULL, &tuning->scores,
                      error);
}

rx_status rx_tune(rx_arena *arena, const rx_training_set *lesson, rx_tuning *tuning,
                  rx_error *error) {
    const rx_model_spec *spec = lesson->spec;
    search state = {.arena = arena, .lesson = lesson, .converged = true};
    list_penalties(&state);
    *tuning = (rx_tuning){.penalty = state.penalties[0], .converged = true};
    if (state.count == 1 && !needs_held_out_scores(spec))
        return RX_OK;
    if (rx_model_can(spec->type, RX_TAKES_COLUMNS))
        return use_given_scores(arena, lesson, tuning, error);

    rx_folds folds = rx_make_inner_folds(arena, lesson->experiment, lesson->dataset, lesson->rows,
                                         spec->tune_folds,
                                         rx_random_key(lesson->random_key, "inner folds", 0, 0));
    if (!folds.count)
        return RX_INVALID_AT(
            error, spec->place,
            "a fold has too few rows, groups or times to cross-validate '%s' "
            "inside it; give fixed penalties and a fixed threshold, or use fewer folds",
            spec->name);
    if (needs_held_out_scores(spec)) {
        for (size_t i = 0; i < folds.count; i++)
            state.held_out_count += folds.items[i].test.count;
        RX_TRY(rx_require_memory(8.0 * (double)state.count * (double)state.held_out_count *
                                     (double)rx_score_runs(&lesson->dataset->outcome),
                                 "the inner folds' scores", error));
        state.held_out = RX_NEW(arena, uint32_t, state.held_out_count);
        state.margins = RX_NEW(arena, double *, state.count);
    }
    size_t penalised = state.count - !rx_is_penalised(state.penalties[state.count - 1]);
    path paths[2] = {{.count = penalised}, {.first = penalised, .count = state.count - penalised}};
    RX_TRY(cross_validate(&state, folds, paths, error));

    size_t best = choose(&state, tuning);
    const path *run = &paths[best >= penalised];
    tuning->penalty = state.penalties[best];
    tuning->converged = state.converged;
    tuning->neighbour = &run->fits[best - run->first];
    if (state.margins) {
        rx_rows rows = {.index = state.held_out, .count = state.held_out_count};
        rx_predictor predictor = rx_plain_predictor(arena, lesson, NULL, tuning->neighbour);
        tuning->truth = rx_dataset_truth(arena, lesson->dataset, rows);
        tuning->scores =
            rx_predict_from_margins(arena, &predictor, state.margins[best], rows.count);
    }
    return RX_OK;
}
