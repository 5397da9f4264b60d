/* Words the verdict: a headline that claims no more than the tests support, then the first
 * model's leads, its errors in rows, and warnings. */
#include "run/verdict/verdict.h"

#include "base/format.h"
#include "run/verdict/model_ranking.h"

#include <math.h>
#include <string.h>

typedef struct {
    rx_arena *arena;
    const rx_study *study;
    const rx_results *results;
    const rx_metric *metric;
    size_t baseline, best, runner_up, rival;
    rx_verdict verdict;
} verdict_writer;

static void say(verdict_writer *state, const char *format, ...) RX_PRINTF(2, 3);
static void say(verdict_writer *state, const char *format, ...) {
    rx_text sentence = rx_text_new(state->arena);
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(&sentence, format, arguments);
    va_end(arguments);
    if (sentence.chars[0] >= 'a' && sentence.chars[0] <= 'z')
        sentence.chars[0] += 'A' - 'a';
    *RX_PUSH(state->arena, state->verdict.sentences, state->verdict.sentence_count) =
        sentence.chars;
}

static const char *name_of(const verdict_writer *state, size_t model) {
    if (model == state->baseline)
        return "the baseline";
    return rx_format(state->arena, "'%s'", state->results->models[model].spec->name);
}

static double value_of(const verdict_writer *state, size_t model) {
    return rx_value_of(state->results, model, state->metric->name);
}

static bool is_tied_with(const verdict_writer *state, size_t other) {
    return other != RX_NONE && rx_is_tied(value_of(state, state->best), value_of(state, other));
}

static const char *why_untested(const verdict_writer *state, size_t other) {
    if (!state->study->whole_weights)
        return "with weights that are not whole numbers";
    if (state->results->models[other].in_sample)
        return "against a model that is scored on its training rows";
    if (isinf(value_of(state, other)))
        return "against an infinite loss";
    if (!rx_has_paired_test(state->study, state->metric))
        return "by this metric without 'validation.repeats'";
    return "on so few rows or groups";
}

static const char *headline(verdict_writer *state) {
    rx_arena *arena = state->arena;
    const rx_results *results = state->results;
    size_t best = state->best, rival = state->rival;
    const char *name = name_of(state, best);
    const char *by = rx_format(arena, "by %s (%s)", state->metric->label,
                               rx_format_rounded(arena, value_of(state, best)));
    if (best == state->baseline)
        return rx_format(arena, "No model beats the baseline, which ignores every feature, %s.",
                         by);
    bool tied = is_tied_with(state, state->runner_up);
    const char *rank = tied ? rx_format(arena, "%s ties with %s for first place %s", name,
                                        name_of(state, state->runner_up), by)
                            : rx_format(arena, "%s ranks first %s", name, by);
    if (results->models[best].in_sample)
        return rx_format(arena, "No winner can be named: %s, but on the rows that it learned from.",
                         rank);
    if (!rx_evidence_of_skill(results, best))
        return rx_format(arena, "No clear winner: %s, but may be no better than guessing.", rank);
    if (tied)
        return rx_format(arena, "No clear winner: %s.", rank);
    if (state->runner_up == RX_NONE)
        return rx_format(arena, "No winner can be named: only %s can be ranked %s.", name, by);
    if (rival != RX_NONE && isnan(rx_p_of_lead(results, best, rival)))
        return rx_format(arena, "No winner can be named: %s, but its lead cannot be tested %s.",
                         rank, why_untested(state, rival));
    if (rival != RX_NONE)
        return rx_format(arena, "No clear winner: %s, but %s may be just as good.", rank,
                         name_of(state, rival));
    state->verdict.decided = true;
    return rx_format(arena, "%s %s %s.", name,
                     results->model_count == 2 ? "beats the baseline" : "is the best model", by);
}

static void describe_lead(verdict_writer *state, size_t other) {
    const rx_results *results = state->results;
    rx_arena *arena = state->arena;
    if (isnan(value_of(state, other)) || is_tied_with(state, other))
        return;
    bool significant = rx_lead_is_significant(results, state->best, other);
    double p = rx_p_of_lead(results, state->best, other);
    const char *evidence = "is untested";
    if (significant && other == state->baseline && !rx_evidence_of_skill(results, state->best))
        evidence = rx_format(arena, "is no proof of skill, since it is not clearly ahead in %s",
                             rx_metrics_of_skill(results));
    else if (!isnan(p))
        evidence = rx_format(
            arena, "%s (adjusted p %s)", significant ? "is more than noise" : "could be noise",
            p < 0.001 ? "< 0.001" : rx_format(arena, "= %.*f", p < 0.1 ? 3 : 2, p));
    say(state, "its lead over %s%s, %s, %s.",
        other == state->runner_up && other != state->baseline ? "the runner-up " : "",
        name_of(state, other),
        rx_format_versus(arena, value_of(state, state->best), value_of(state, other)), evidence);
}

static void describe_leads(verdict_writer *state) {
    size_t runner_up = state->runner_up, rival = state->rival;
    if (runner_up != RX_NONE && runner_up != state->baseline)
        describe_lead(state, runner_up);
    if (rival != RX_NONE && rival != runner_up && rival != state->baseline)
        describe_lead(state, rival);
    describe_lead(state, state->baseline);
}

/* A model may fail to beat the baseline only through its threshold, or through the choice of
 * metric. */
static void describe_hidden_skill(verdict_writer *state) {
    const rx_results *results = state->results;
    bool by_threshold =
        state->metric->family == RX_FROM_COUNTS && state->study->outcome->kind == RX_TWO_CLASSES;
    size_t model = rx_first_ranked(
        results, rx_metric_of(state->study->outcome->kind == RX_REGRESSION ? RX_RMSE : RX_ROC_AUC),
        RX_NONE);
    const rx_metric *evidence_metric =
        model == RX_NONE ? NULL : rx_evidence_of_skill(results, model);
    if (evidence_metric && !results->models[model].in_sample)
        say(state, "yet %s is ahead of the baseline by %s (%s), so try another %s'report.rank_by'.",
            name_of(state, model), evidence_metric->label,
            rx_format_versus(state->arena, rx_value_of(results, model, evidence_metric->name),
                             rx_value_of(results, state->baseline, evidence_metric->name)),
            by_threshold ? "'threshold' or " : "");
}

static void describe_unranked(verdict_writer *state) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t model = 0; model < state->results->model_count; model++)
        if (isnan(value_of(state, model)))
            *RX_PUSH(state->arena, names, count) = name_of(state, model);
    if (count)
        say(state, "the ranking leaves out %s, whose %s is undefined.",
            rx_format_list(state->arena, names, count), state->metric->label);
}

/* A mean over repeats is rounded to whole rows. */
static double in_rows(const verdict_writer *state, double count) {
    return state->study->whole_weights ? round(count) : count;
}

static const char *counted(const verdict_writer *state, double count) {
    return count > 0 ? rx_format_count(state->arena, count) : "none";
}

static const char *classified_rows(const verdict_writer *state) {
    const rx_results *results = state->results;
    const rx_outcome *outcome = state->study->outcome;
    rx_arena *arena = state->arena;
    size_t best = state->best, classes = outcome->classes;
    if (outcome->kind == RX_TWO_CLASSES) {
        double found = rx_value_of(results, best, "tp");
        double positives = in_rows(state, found + rx_value_of(results, best, "fn"));
        return rx_format(
            arena, "finds %s of the %s rows where %s is '%s', misses %s and falsely flags %s",
            counted(state, in_rows(state, found)), rx_format_count(arena, positives), outcome->name,
            outcome->labels[outcome->positive], counted(state, positives - in_rows(state, found)),
            counted(state, in_rows(state, rx_value_of(results, best, "fp"))));
    }
    double right = 0, all = 0;
    for (size_t cell = 0; cell < classes * classes; cell++) {
        double rows = results->models[best].evaluation.confusion[cell];
        right += cell % (classes + 1) ? 0 : rows;
        all += rows;
    }
    return rx_format(arena, "puts %s of %s rows in the right class",
                     counted(state, in_rows(state, right)),
                     rx_format_count(arena, in_rows(state, all)));
}

static void describe_errors(verdict_writer *state) {
    const rx_results *results = state->results;
    const rx_study *study = state->study;
    const char *name = name_of(state, state->best);
    if (study->outcome->kind == RX_REGRESSION) {
        say(state, "on average, %s misses the true %s by %s.", name, study->outcome->name,
            rx_format_rounded(state->arena, rx_value_of(results, state->best, "mae")));
        return;
    }
    const char *basis = study->whole_weights ? "" : "by weight, ";
    say(state, "%s%s %s.", study->repeats > 1 ? "in an average repeat, " : basis, name,
        classified_rows(state));
    if (study->outcome->kind == RX_MANY_CLASSES)
        return;
    size_t accurate = rx_first_ranked(results, rx_metric_find("accuracy"), RX_NONE);
    double found = in_rows(state, rx_value_of(results, accurate, "tp"));
    if (rx_value_of(results, accurate, "recall") < 0.5 &&
        found < in_rows(state, rx_value_of(results, state->best, "tp")))
        say(state, "accuracy would pick %s (%s), which finds %s%s of those rows.",
            name_of(state, accurate),
            rx_format_percent(state->arena, rx_value_of(results, accurate, "accuracy")),
            found > 0 ? "only " : "", counted(state, found));
}

/* The models, or else the columns, that have such a finding. A model's findings stand together. */
static const char **names_with_finding(const verdict_writer *state, rx_finding_code code,
                                       size_t *count) {
    const rx_findings *findings = &state->results->findings;
    const char **names = NULL, *latest = "";
    *count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const rx_finding *finding = &findings->items[i];
        const char *name = *finding->model ? finding->model : finding->column;
        if (finding->code == code && strcmp(name, latest) != 0) {
            *RX_PUSH(state->arena, names, *count) = rx_format(state->arena, "'%s'", name);
            latest = name;
        }
    }
    return names;
}

static void describe_warnings(verdict_writer *state) {
    static const struct {
        rx_finding_code code;
        const char *before, *after_one, *after_many;
    } warnings[] = {
        {RX_FINDING_LEAKAGE_SUSPECTED, "these results may be too good to be true: ",
         "alone predicts the target almost perfectly", "each predict the target almost perfectly"},
        {RX_FINDING_SEPARATION, "under separation, the losses of ",
         "depend on where the solver stopped", "depend on where the solver stopped"},
        {RX_FINDING_NOT_CONVERGED, "", "did not converge, so its numbers may be off",
         "did not converge, so their numbers may be off"},
    };
    const char *scarce =
        rx_small_sample_phrase(state->arena, state->study, &state->results->models->evaluation);
    if (state->verdict.decided && scarce)
        say(state, "with only %s, the tests may overstate a lead.", scarce);
    for (size_t i = 0; i < RX_COUNT(warnings); i++) {
        size_t count;
        const char **names = names_with_finding(state, warnings[i].code, &count);
        if (count)
            say(state, "%s%s %s.", warnings[i].before, rx_format_list(state->arena, names, count),
                count > 1 ? warnings[i].after_many : warnings[i].after_one);
    }
}

rx_verdict rx_make_verdict(rx_arena *arena, const rx_study *study, const rx_results *results) {
    verdict_writer state = {arena, study, results, study->rank_by,
                            .baseline = rx_baseline_of(results)};
    size_t best = state.best = state.verdict.best = rx_first_ranked(results, state.metric, RX_NONE);
    if (best == RX_NONE) {
        state.verdict.headline = rx_format(
            arena, "No winner can be named: %s is undefined for every model.", state.metric->label);
        describe_warnings(&state);
        return state.verdict;
    }
    state.runner_up = rx_first_ranked(results, state.metric, best);
    state.rival = rx_closest_rival(results, best);
    state.verdict.headline = headline(&state);
    if (results->models[best].in_sample)
        say(&state, "such scores flatter a model; set 'validation.method' to compare models on "
                    "rows that they have not seen.");
    else if (best != state.baseline)
        describe_leads(&state);
    if (best == state.baseline ||
        rx_p_of_lead(results, best, state.baseline) >= 1 - study->confidence)
        describe_hidden_skill(&state);
    describe_unranked(&state);
    describe_errors(&state);
    describe_warnings(&state);
    return state.verdict;
}
