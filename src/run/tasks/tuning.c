/* Grid search over every combination of a model's hyperparameters, by inner cross-validation. */
#include "run/tasks/tuning.h"

#include "base/random.h"
#include "base/system/interrupt.h"
#include "base/system/memory.h"
#include "metrics/measures/measures.h"

#include <math.h>
#include <string.h>

/* One candidate's tuning metric over the inner folds so far. */
typedef struct {
    rx_confusion counts; /* for a metric of counts */
    double sum, weight;  /* for any other, over the folds in which it is defined */
    bool unanswered;     /* some row's score is not a number */
} metric_total;

typedef struct {
    rx_arena *arena;
    const rx_training_set *set;
    rx_predictor plain;       /* its threshold decides classes for the tuning metric */
    rx_candidate *candidates; /* simplest first */
    size_t count;
    metric_total *totals; /* by candidate */
    double weight;        /* of the inner folds in which any candidate has a value */
    bool converged;

    /* Of the latest inner fold. */
    rx_arena *fit_arena;
    rx_fit *fits;
    rx_truth truth;
    double fold_weight; /* 0 until a candidate has a value in it */

    /* If calibration or a threshold needs them: the inner folds' held-out rows, one fold after the
     * other, and by candidate their raw scores. */
    uint32_t *held_out;
    size_t held_out_count, held_out_done;
    double **raw;
} search;

/* The first hyperparameter varies fastest, so that a type can follow a path along it. */
static rx_candidate *list_candidates(rx_arena *arena, const rx_model_spec *spec, size_t count) {
    rx_candidate *candidates = RX_NEW(arena, rx_candidate, count);
    for (size_t i = 0; i < count; i++)
        for (size_t h = 0, rest = i; h < rx_hyperparameter_count(spec->type); h++) {
            candidates[i].values[h] = spec->grids[h].values[rest % spec->grids[h].count];
            rest /= spec->grids[h].count;
        }
    return candidates;
}

static void add_counts(search *state, rx_arena *scratch, const rx_scores *scores,
                       rx_confusion *total) {
    const rx_outcome *outcome = &state->plain.outcome;
    rx_held_out fold = {.truth = state->truth};
    rx_crosstab table =
        rx_cross_tabulate(scratch, &(rx_fold_scores){outcome, &fold, scores, 1}, NULL, 0);
    rx_confusion counts = rx_confusion_new(scratch, outcome->classes);
    rx_confusion_fill(&counts, &table, false);
    if (!total->of_class)
        *total = rx_confusion_new(state->arena, outcome->classes);
    total->total += counts.total;
    for (size_t k = 0; k < outcome->classes; k++) {
        total->of_class[k].tp += counts.of_class[k].tp;
        total->of_class[k].fp += counts.of_class[k].fp;
        total->of_class[k].fn += counts.of_class[k].fn;
        total->of_class[k].tn += counts.of_class[k].tn;
    }
}

/* Folds count by their rows, so that a loss is the mean over all inner held-out rows. */
static void add_value(search *state, rx_arena *scratch, const rx_scores *scores,
                      metric_total *total) {
    const rx_truth *truth = &state->truth;
    const rx_outcome *outcome = &state->plain.outcome;
    double value = rx_metric_value(scratch, state->set->spec->tune_metric, outcome, truth, scores,
                                   state->set->experiment->report.beta);
    double weight = truth->weights ? 0 : (double)truth->rows;
    for (size_t i = 0; truth->weights && i < truth->rows; i++)
        weight += truth->weights[i];
    if (!isnan(value)) {
        total->sum += weight * value;
        total->weight += weight;
        state->fold_weight = weight;
    }
}

static void add_to_metric(search *state, size_t candidate, rx_scores *scores) {
    if (!rx_scores_answer_all(scores)) {
        state->totals[candidate].unanswered = true;
        return;
    }
    rx_arena *scratch = rx_arena_new(state->arena);
    rx_scores_decide(scratch, &state->plain.outcome, state->plain.threshold, scores);
    if (state->set->spec->tune_metric->family == RX_FROM_COUNTS)
        add_counts(state, scratch, scores, &state->totals[candidate].counts);
    else
        add_value(state, scratch, scores, &state->totals[candidate]);
    rx_arena_free(scratch);
}

/* All candidates are judged on the same rows, so one that lacks a value in a fold where another has
 * one, or that has no answer for a row, gets no value at all. */
static double metric_of(const search *state, const metric_total *total) {
    if (total->unanswered)
        return NAN;
    if (total->counts.of_class)
        return rx_ratio_value(rx_count_ratio(state->set->spec->tune_metric, &state->plain.outcome,
                                             &total->counts, RX_NONE,
                                             state->set->experiment->report.beta));
    return total->weight > 0 && total->weight == state->weight ? total->sum / total->weight : NAN;
}

static void receive_scores(void *context, size_t candidate, rx_scores *scores) {
    search *state = context;
    state->converged &= state->fits[candidate].converged || state->fits[candidate].separated;
    if (state->count > 1)
        add_to_metric(state, candidate, scores);
    for (size_t column = 0; state->raw && column < scores->width; column++)
        memcpy(state->raw[candidate] + column * state->held_out_count + state->held_out_done,
               scores->raw + column * scores->rows, scores->rows * sizeof(double));
}

static rx_status fit_and_score(search *state, rx_arena *scratch, const rx_fold *fold, size_t index,
                               rx_error *error) {
    rx_arena *arena = rx_arena_new(state->arena);
    rx_training_set inner = *state->set;
    inner.rows = rx_fold_training_rows(scratch, fold, inner.rows);
    inner.random_key = rx_random_key(inner.random_key, "inner fold", index, 0);
    rx_problem problem = rx_problem_of(&inner);
    problem.inner = true;
    problem.warm_starts = state->fits;
    rx_fit *fits = RX_NEW(arena, rx_fit, state->count);
    RX_TRY(
        problem.type->fit(arena, scratch, &problem, state->candidates, state->count, fits, error));
    rx_arena_free(state->fit_arena);
    state->fit_arena = arena;
    state->fits = fits;
    return rx_predict_candidates(scratch, &problem, fits, state->count, fold->test, receive_scores,
                                 state, error);
}

static bool cross_validates_itself(const search *state) {
    const rx_model_type *type = state->set->spec->type;
    return type->cross_validates && type->cross_validates(state->candidates);
}

static rx_status take_own_scores(search *state, size_t index, rx_error *error) {
    if (!state->fits) {
        rx_problem problem = rx_problem_of(state->set);
        state->fits = RX_NEW(state->arena, rx_fit, state->count);
        RX_TRY(problem.type->fit(state->arena, state->arena, &problem, state->candidates,
                                 state->count, state->fits, error));
    }
    for (size_t i = 0; i < state->count; i++) {
        rx_scores scores = state->fits[i].inner_scores[index];
        receive_scores(state, i, &scores);
    }
    return RX_OK;
}

static rx_status add_inner_fold(search *state, const rx_fold *fold, size_t index, rx_error *error) {
    rx_arena *scratch = rx_arena_new(state->arena);
    state->truth = rx_dataset_truth(scratch, state->set->dataset, fold->test);
    RX_TRY(cross_validates_itself(state) ? take_own_scores(state, index, error)
                                         : fit_and_score(state, scratch, fold, index, error));
    state->weight += state->fold_weight;
    state->fold_weight = 0;
    for (size_t row = 0; state->held_out && row < fold->test.count; row++)
        state->held_out[state->held_out_done++] = (uint32_t)rx_row_at(fold->test, row);
    rx_arena_free(scratch);
    return RX_OK;
}

/* Values that differ by rounding alone are a tie, which the simpler candidate takes. */
static size_t choose(const search *state, rx_tuning *tuning) {
    const double rounding = 1e-12;
    size_t best = 0;
    for (size_t i = 0; state->count > 1 && i < state->count; i++) {
        double value = metric_of(state, &state->totals[i]);
        *RX_PUSH(state->arena, tuning->points, tuning->point_count) =
            (rx_tuning_point){state->candidates[i], value};
        double leader = tuning->points[best].value;
        if (rx_metric_better(state->set->spec->tune_metric, value, leader) &&
            !(fabs(value - leader) <= rounding * fabs(value)))
            best = i;
    }
    return best;
}

static rx_status make_room_for_scores(search *state, rx_folds folds, rx_error *error) {
    for (size_t i = 0; i < folds.count; i++)
        state->held_out_count += folds.items[i].test.count;
    size_t size = state->held_out_count * rx_score_columns(&state->plain.outcome);
    RX_TRY(rx_require_memory(8.0 * (double)state->count * (double)size, "the inner folds' scores",
                             error));
    state->held_out = RX_NEW(state->arena, uint32_t, state->held_out_count);
    state->raw = RX_NEW(state->arena, double *, state->count);
    for (size_t i = 0; i < state->count; i++)
        state->raw[i] = RX_NEW(state->arena, double, size);
    return RX_OK;
}

/* Packs the rows whose scores are all numbers at the start of `held_out` and `raw`. One other row
 * would spoil the calibration or the threshold of all. */
static rx_rows keep_answered_rows(const search *state, double *raw) {
    size_t all = state->held_out_count, width = rx_score_columns(&state->plain.outcome), kept = 0;
    bool *spoilt = RX_NEW(state->arena, bool, all);
    for (size_t column = 0; column < width; column++)
        for (size_t row = 0; row < all; row++)
            spoilt[row] |= isnan(raw[column * all + row]) != 0;
    for (size_t column = 0, at = 0; column < width; column++)
        for (size_t row = 0; row < all; row++)
            if (!spoilt[row])
                raw[at++] = raw[column * all + row];
    for (size_t row = 0; row < all; row++)
        if (!spoilt[row])
            state->held_out[kept++] = state->held_out[row];
    return (rx_rows){.index = state->held_out, .count = kept};
}

static void pool_scores(const search *state, size_t candidate, rx_tuning *tuning) {
    const rx_outcome *outcome = &state->plain.outcome;
    rx_rows rows = keep_answered_rows(state, state->raw[candidate]);
    tuning->rows = rows;
    tuning->truth = rx_dataset_truth(state->arena, state->set->dataset, rows);
    tuning->scores =
        (rx_scores){rows.count, rx_score_columns(outcome), .raw = state->raw[candidate]};
    if (rx_spec_gives_probabilities(state->set->spec))
        rx_scores_from_log_odds(state->arena, tuning->scores.raw, &tuning->scores);
    rx_scores_decide(state->arena, outcome, state->plain.threshold, &tuning->scores);
}

/* A pretrained model has seen none of the training rows, so it needs no folds to score them. */
static rx_status score_pretrained(search *state, rx_tuning *tuning, rx_error *error) {
    rx_arena *arena = state->arena;
    rx_problem problem = rx_problem_of(state->set);
    rx_fit fit;
    RX_TRY(problem.type->fit(arena, arena, &problem, state->candidates, 1, &fit, error));
    state->plain.state = fit.state;
    tuning->rows = problem.rows;
    tuning->truth = rx_dataset_truth(arena, problem.dataset, problem.rows);
    return rx_predict(arena, &state->plain, problem.dataset, problem.rows, NULL, &tuning->scores,
                      error);
}

rx_status rx_tune(rx_arena *arena, const rx_training_set *set, rx_tuning *tuning, rx_error *error) {
    const rx_model_spec *spec = set->spec;
    size_t count = rx_spec_candidate_count(spec);
    search state = {.arena = arena,
                    .set = set,
                    .plain = rx_plain_predictor(arena, set, NULL),
                    .candidates = list_candidates(arena, spec, count),
                    .count = count,
                    .totals = RX_NEW(arena, metric_total, count),
                    .converged = true};
    *tuning = (rx_tuning){.chosen = state.candidates[0], .converged = true};
    bool keeps_scores = set->keep_inner_scores || rx_spec_needs_inner_scores(spec);
    if (count == 1 && !keeps_scores)
        return RX_OK;
    if (rx_model_can(spec->type, RX_PRETRAINED))
        return score_pretrained(&state, tuning, error);

    rx_folds folds = rx_inner_folds_of(arena, set);
    if (!folds.count)
        return RX_INVALID_AT(error, spec->place,
                             "a fold has too few rows, groups or times to cross-validate '%s' "
                             "inside it; %s, or use fewer folds",
                             spec->name,
                             count > 1 || rx_spec_needs_inner_scores(spec)
                                 ? "give fixed settings and a fixed threshold"
                                 : "do without blends, calibration and learned thresholds");
    if (keeps_scores)
        RX_TRY(make_room_for_scores(&state, folds, error));
    for (size_t i = 0; i < folds.count; i++) {
        if (rx_interrupted())
            return RX_FAIL(error, "interrupted");
        RX_TRY(add_inner_fold(&state, &folds.items[i], i, error));
    }
    size_t best = choose(&state, tuning);
    tuning->chosen = state.candidates[best];
    tuning->converged = state.converged;
    /* A warm start changes a fit's last bits, which must not depend on who wants inner scores. */
    if (count > 1 || cross_validates_itself(&state))
        tuning->warm_start = &state.fits[best];
    if (state.raw)
        pool_scores(&state, best, tuning);
    if (state.raw && !tuning->scores.rows)
        return RX_INVALID_AT(error, spec->place,
                             "no score of '%s' in the inner folds is a number; look for values far "
                             "beyond the others",
                             spec->name);
    return RX_OK;
}

/* ---- A choice at the edge of its grid ---- */

static double metric_at(const rx_tuning *tuning, const rx_candidate *candidate) {
    for (size_t i = 0; i < tuning->point_count; i++)
        if (rx_candidates_agree(&tuning->points[i].candidate, candidate, RX_NONE))
            return tuning->points[i].value;
    return NAN;
}

static void note_edge(rx_findings *findings, const rx_model_spec *spec, const rx_tuning *tuning,
                      size_t index) {
    /* An automatic grid that ends on a plateau has gone far enough. Trees are grown on random rows,
     * so in any list of theirs a small lead is chance, and their keys span no powers of ten. */
    bool trees = spec->type->adds_trees;
    double flat = trees ? 0.01 : 1e-3, factor = trees ? 2 : 100;
    const rx_hyperparameter *parameter = spec->type->hyperparameters[index];
    const rx_grid *grid = &spec->grids[index];
    double chosen = tuning->chosen.values[index];
    bool simplest = chosen == grid->values[0], largest = simplest == parameter->larger_is_simpler;
    if (grid->count < 2 || (!simplest && chosen != grid->values[grid->count - 1]) ||
        chosen == (largest ? parameter->most : parameter->least))
        return;
    rx_candidate inward = tuning->chosen;
    inward.values[index] = grid->values[simplest ? 1 : grid->count - 2];
    double change = fabs(metric_at(tuning, &inward) / metric_at(tuning, &tuning->chosen) - 1);
    double beyond =
        largest ? fmin(chosen * factor, parameter->most) : fmax(chosen / factor, parameter->least);
    if (!(grid->automatic || trees) || change > flat)
        rx_findings_add(findings, RX_FINDING_TUNED_AT_GRID_EDGE, spec->name, NULL,
                        "tuning chose %s = %g, the %s value tried, so a better one may lie "
                        "beyond; give a list that goes on to %g",
                        parameter->name, chosen, largest ? "largest" : "smallest",
                        parameter->whole ? ceil(beyond) : beyond);
}

void rx_note_grid_edge(rx_findings *findings, const rx_model_spec *spec, const rx_tuning *tuning) {
    bool compared = false;
    for (size_t i = 0; i < tuning->point_count; i++)
        compared |= isfinite(tuning->points[i].value);
    if (tuning->point_count && !compared)
        rx_findings_add(
            findings, RX_FINDING_TUNED_AT_GRID_EDGE, spec->name, NULL,
            "no candidate has a finite %s in the inner folds, so the simplest was taken "
            "untried; lower 'tune.folds', choose another 'tune.metric', or look for "
            "values far beyond the others",
            spec->tune_metric->label);
    for (size_t i = 0; compared && i < rx_hyperparameter_count(spec->type); i++)
        note_edge(findings, spec, tuning, i);
}
