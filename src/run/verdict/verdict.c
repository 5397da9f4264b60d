/* Words the verdict: a headline that claims no more than the tests support, and then the sentences
 * of each maker in sentences.h. */
#include "run/verdict/verdict.h"

#include "config/words.h"
#include "run/verdict/sentences.h"

#include <math.h>

/* The most important come first: what voids the numbers, what they show, and lesser doubts. */
static const struct {
    void (*say)(rx_verdict_writer *writer);
    bool needs_ranking; /* it speaks of the first model, so there must be one */
    bool warns;
} makers[] = {
    {rx_say_leaks, false, true},
    {rx_say_suspect_target, false, true},
    {rx_say_in_sample, true, true},
    {rx_say_miscalibration, true, true},
    {rx_say_leads, true, false},
    {rx_say_added_value, true, false},
    {rx_say_worth_of_complexity, true, false},
    {rx_say_lead_over_rule, true, false},
    {rx_say_hidden_skill, true, false},
    {rx_say_total_costs, true, false},
    {rx_say_errors, true, false},
    {rx_say_choice_of_accuracy, true, false},
    {rx_say_unranked, true, false},
    {rx_say_failed_fits, false, true},
    {rx_say_small_sample, true, true},
};

void rx_verdict_say(rx_verdict_writer *writer, const char *format, ...) {
    rx_text sentence = rx_text_new(writer->arena);
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(&sentence, format, arguments);
    va_end(arguments);
    *RX_PUSH(writer->arena, writer->verdict.sentences, writer->verdict.sentence_count) =
        rx_capitalized(writer->arena, sentence.chars);
}

const char *rx_verdict_name(const rx_verdict_writer *writer, size_t model) {
    if (model == writer->baseline)
        return "the baseline";
    return rx_format(writer->arena, "'%s'", writer->results->models[model].spec->name);
}

const char *rx_verdict_rule_name(const rx_verdict_writer *writer, const rx_trivial_rule *rule) {
    return rule == &writer->results->trivial[RX_FLAG_ALL] ? "flagging every row"
                                                          : "flagging no row";
}

/* `other` is the model that the first has no test against, or RX_NONE for a rule. */
static const char *why_untested(const rx_verdict_writer *writer, size_t other) {
    if (!writer->study->whole_weights && !writer->study->sampling_weights)
        return "with fractional weights, unless 'data.weight_kind' is sampling";
    if (other != RX_NONE && writer->results->models[other].in_sample)
        return "against a model that is scored on its training rows";
    if (other != RX_NONE && isinf(rx_ranked_value(writer, other)))
        return "against an infinite loss";
    if (!rx_has_paired_test(writer->study, writer->metric))
        return "by this metric without 'validation.repeats'";
    return "on so few rows or groups";
}

/* The headline where the first model is not the winner; NULL where it is. `rank` says that it ranks
 * first. Of several obstacles, the one that is hardest to remove is named. */
static const char *obstacle_to_winning(rx_verdict_writer *writer, const char *rank, bool tied) {
    rx_arena *arena = writer->arena;
    const rx_results *results = writer->results;
    const rx_trivial_rule *rule = writer->rule;
    size_t first = writer->first, rival = writer->rival;
    if (results->models[first].in_sample)
        return rx_format(arena, "No winner can be named: %s, but on the rows that it learned from.",
                         rank);
    if (rule && !rx_is_ahead_of_rule(results, first, rule)) {
        double value = rx_value_of_rule(results, rule);
        writer->rule_in_headline = true;
        return rx_format(arena, "No clear winner: %s, but %s needs no model and does %s (%s).",
                         rank, rx_verdict_rule_name(writer, rule),
                         rx_is_tied(value, rx_ranked_value(writer, first)) ? "as well" : "better",
                         rx_format_rounded(arena, value));
    }
    bool skilled = rx_evidence_of_skill(results, first) != NULL;
    bool beats_rules = !rule || rx_beats_rule(results, first, rule);
    size_t groups =
        rx_groups_if_too_few(arena, writer->study, skilled ? rx_tested_pairs(results) : 1);
    if (groups && !tied && (!skilled || !beats_rules || rival != RX_NONE))
        return rx_format(arena,
                         "No winner can be named: %s, but %zu held-out group%s too few to tell any "
                         "lead from chance.",
                         rank, groups, groups == 1 ? " is" : "s are");
    if (!skilled && !groups)
        return rx_format(arena, "No clear winner: %s, but is not shown to beat guessing.", rank);
    if (tied)
        return rx_format(arena, "No clear winner: %s.", rank);
    if (writer->runner_up == RX_NONE)
        return rx_format(arena, "No winner can be named: %s, but no other model has a value.",
                         rank);
    if (rival == RX_NONE && beats_rules)
        return NULL;
    if (isnan(beats_rules ? rx_p_of_lead(results, first, rival)
                          : rx_p_of_lead_over_rule(first, rule)))
        return rx_format(arena, "No winner can be named: %s, but its lead cannot be tested %s.",
                         rank, why_untested(writer, beats_rules ? rival : RX_NONE));
    return rx_format(arena, "No clear winner: %s, but %s may be just as good.", rank,
                     beats_rules ? rx_verdict_name(writer, rival)
                                 : rx_verdict_rule_name(writer, rule));
}

/* The headline where a comparator leaves the first model untested against others; else NULL. */
static const char *partial_win(const rx_verdict_writer *writer, const char *rank) {
    size_t comparator = rx_comparator_of(writer->results), first = writer->first;
    bool untested = false;
    for (size_t other = 0; other < writer->baseline; other++)
        untested |= other != first && !rx_are_paired(writer->results, first, other) &&
                    !isnan(rx_ranked_value(writer, other));
    if (!untested)
        return NULL;
    if (rx_lead_is_significant(writer->results, first, comparator))
        rank =
            rx_format(writer->arena, "%s and beats %s", rank, rx_verdict_name(writer, comparator));
    return rx_format(writer->arena, "%s; its lead over the other models is untested.", rank);
}

static const char *headline(rx_verdict_writer *writer) {
    rx_arena *arena = writer->arena;
    size_t first = writer->first, runner_up = writer->runner_up;
    if (first == RX_NONE)
        return rx_format(arena, "No winner can be named: %s is undefined for every model.",
                         writer->label);
    const char *name = rx_verdict_name(writer, first);
    double value = rx_ranked_value(writer, first);
    const char *by = rx_format(arena, "by %s (%s)", writer->label, rx_format_rounded(arena, value));
    if (first == writer->baseline)
        return rx_format(arena, "No model beats the baseline, which ignores every feature, %s.",
                         by);
    bool tied = runner_up != RX_NONE && rx_is_tied(value, rx_ranked_value(writer, runner_up));
    const char *rank = tied ? rx_format(arena, "%s ties with %s for first place %s", name,
                                        rx_verdict_name(writer, runner_up), by)
                            : rx_format(arena, "%s ranks first %s", name, by);
    const char *obstacle = obstacle_to_winning(writer, rank, tied);
    if (obstacle)
        return obstacle;
    const char *partial = partial_win(writer, rank);
    if (partial)
        return partial;
    writer->verdict.decided = true;
    return rx_format(arena, "%s %s %s.", name,
                     writer->results->model_count == 2 ? "beats the baseline" : "is the best model",
                     by);
}

rx_verdict rx_make_verdict(rx_arena *arena, const rx_study *study, const rx_results *results) {
    size_t first = rx_first_ranked(results, study->rank_by, RX_NONE);
    rx_verdict_writer writer = {arena,
                                study,
                                results,
                                study->rank_by,
                                .label =
                                    rx_worded(arena, results->experiment, study->rank_by->label),
                                .significance = 1 - study->confidence,
                                .baseline = rx_baseline_of(results),
                                .first = first,
                                .verdict.best = first};
    if (first != RX_NONE) {
        writer.runner_up = rx_first_ranked(results, study->rank_by, first);
        writer.rival = rx_closest_rival(results, first);
        writer.rule = rx_hardest_rule(results, first);
    }
    writer.verdict.headline = headline(&writer);
    bool *is_warning = NULL;
    for (size_t i = 0, said = 0; i < RX_COUNT(makers); i++) {
        if (first != RX_NONE || !makers[i].needs_ranking)
            makers[i].say(&writer);
        while (said < writer.verdict.sentence_count)
            *RX_PUSH(arena, is_warning, said) = makers[i].warns;
    }
    writer.verdict.is_warning = is_warning;
    return writer.verdict;
}
