/* The verdict's sentences on how the first model stands against the other models, the baseline and
 * the rules that need no model. */
#include "run/verdict/sentences.h"

#include "config/words.h"

#include <math.h>

/* `kind` is "adjusted p" or "p". */
static const char *reading_of(const rx_verdict_writer *writer, double p, const char *kind) {
    if (isnan(p))
        return "is untested";
    return rx_format(writer->arena, "%s (%s %s)",
                     p < writer->significance ? "is more than noise" : "could be noise", kind,
                     p < 0.001 ? "< 0.001"
                               : rx_format(writer->arena, "= %.*f", p < 0.1 ? 3 : 2, p));
}

static void say_lead(rx_verdict_writer *writer, const char *other, double value,
                     const char *reading) {
    rx_verdict_say(
        writer, "the lead of %s over %s, %s, %s.", rx_verdict_name(writer, writer->first), other,
        rx_format_versus(writer->arena, rx_ranked_value(writer, writer->first), value), reading);
}

/* Random flags beat the baseline's F1, so such a lead is called real only beside some skill. */
static const char *reading_against_guess(const rx_verdict_writer *writer, double p,
                                         const char *kind) {
    if (p < writer->significance && !rx_evidence_of_skill(writer->results, writer->first))
        return rx_format(writer->arena, "is no proof of skill, since it is not clearly ahead in %s",
                         rx_worded(writer->arena, writer->results->experiment,
                                   rx_metrics_of_skill(writer->results)));
    return reading_of(writer, p, kind);
}

static void say_lead_over_model(rx_verdict_writer *writer, size_t other) {
    double value = rx_ranked_value(writer, other);
    if (isnan(value) || rx_is_tied(value, rx_ranked_value(writer, writer->first)))
        return;
    double p = rx_p_of_lead(writer->results, writer->first, other);
    say_lead(writer, rx_verdict_name(writer, other), value,
             other == writer->baseline ? reading_against_guess(writer, p, "adjusted p")
                                       : reading_of(writer, p, "adjusted p"));
}

/* Where the rules count, the baseline answers as one of them does, and the harder rule speaks for
 * it unless the baseline itself is what stands in the way. */
void rx_say_leads(rx_verdict_writer *writer) {
    size_t runner_up = writer->runner_up, rival = writer->rival, baseline = writer->baseline;
    if (writer->first == baseline || writer->results->models[writer->first].in_sample ||
        writer->results->likelihood_ratio_count)
        return;
    if (runner_up != RX_NONE && runner_up != baseline)
        say_lead_over_model(writer, runner_up);
    if (rival != RX_NONE && rival != runner_up && rival != baseline)
        say_lead_over_model(writer, rival);
    if (!writer->rule ||
        (rival == baseline && rx_beats_rule(writer->results, writer->first, writer->rule)))
        say_lead_over_model(writer, baseline);
}

/* A limit next to 0 needs no more decimals than the other end of its interval. */
static const char *limit_text(rx_arena *arena, const rx_comparison *pair, double limit) {
    bool negligible = fabs(limit) < 0.001 && pair->high - pair->low >= 0.01;
    return negligible ? rx_format_decimals(arena, limit) : rx_format_rounded(arena, limit);
}

/* The change from the comparator to a model, on the rows that both were scored on. */
static void say_change(rx_verdict_writer *writer, const rx_comparison *pair) {
    rx_arena *arena = writer->arena;
    const char *model = rx_verdict_name(writer, pair->a);
    const char *comparator = rx_verdict_name(writer, pair->b);
    if (rx_is_tied(rx_ranked_value(writer, pair->a), rx_ranked_value(writer, pair->b))) {
        rx_verdict_say(writer, "%s has the same %s as %s.", model, writer->label, comparator);
        return;
    }
    const char *limits = "";
    if (!isnan(pair->low))
        limits = rx_format(arena, " (%s interval %s to %s)",
                           rx_format_confidence(arena, writer->study->confidence),
                           limit_text(arena, pair, pair->low), limit_text(arena, pair, pair->high));
    rx_verdict_say(writer, "against %s, %s changes the %s by %s%s%s, a %s that %s.", comparator,
                   model, writer->label, pair->difference > 0 ? "+" : "",
                   rx_format_rounded(arena, pair->difference), limits,
                   rx_metric_better(pair->metric, pair->difference, 0) ? "gain" : "loss",
                   reading_of(writer, pair->p_verdict, "adjusted p"));
}

/* With a comparator these take the place of the leads. */
void rx_say_added_value(rx_verdict_writer *writer) {
    enum { MOST_MODELS = 5 };
    const rx_results *results = writer->results;
    size_t unsaid = 0;
    for (size_t i = 0; i < results->likelihood_ratio_count; i++) {
        const rx_likelihood_ratio *ratio = &results->likelihood_ratios[i];
        if (i >= MOST_MODELS && ratio->test.a != writer->first) {
            unsaid++;
            continue;
        }
        for (size_t k = 0; k < results->comparisons.count; k++) {
            const rx_comparison *pair = &results->comparisons.items[k];
            if (pair->a == ratio->test.a && pair->metric == writer->metric)
                say_change(writer, pair);
        }
        if (!ratio->why_not)
            rx_verdict_say(writer,
                           "on %s, the further terms of %s give a likelihood-ratio χ² of "
                           "%.1f on %.0f df, which %s.",
                           rx_final_rows_in_words(results), rx_verdict_name(writer, ratio->test.a),
                           ratio->test.statistic, ratio->df,
                           reading_of(writer, ratio->test.p_verdict, "adjusted p"));
    }
    if (unsaid)
        rx_verdict_say(writer, "the page sets %zu more against %s.", unsaid,
                       rx_verdict_name(writer, rx_comparator_of(results)));
}

void rx_say_lead_over_rule(rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    const rx_trivial_rule *rule = writer->rule;
    if (!rule || writer->rule_in_headline)
        return;
    const char *name = rx_verdict_rule_name(writer, rule);
    double value = rx_value_of_rule(results, rule);
    if (writer->first == writer->baseline || results->models[writer->first].in_sample)
        rx_verdict_say(writer, "the %s of %s, which needs no model, is %s.", writer->label, name,
                       rx_format_rounded(writer->arena, value));
    else
        say_lead(writer, name, value,
                 reading_against_guess(writer, rx_p_of_lead_over_rule(writer->first, rule), "p"));
}

/* A model that orders the rows well can still lose to a guess, by its threshold or by the scale of
 * its probabilities. The remedy is to mend that, and never to rank by another metric. */
void rx_say_hidden_skill(rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    size_t first = writer->first;
    bool loses_to_guess =
        first == writer->baseline ||
        rx_p_of_lead(results, first, writer->baseline) >= writer->significance ||
        (writer->rule && (!rx_is_ahead_of_rule(results, first, writer->rule) ||
                          rx_p_of_lead_over_rule(first, writer->rule) >= writer->significance));
    if (!loses_to_guess || writer->study->outcome->kind == RX_REGRESSION ||
        writer->metric->family == RX_FROM_RANKING)
        return;
    const rx_metric *auc = rx_metric_of(RX_ROC_AUC);
    size_t model = first == writer->baseline ? rx_first_ranked(results, auc, RX_NONE) : first;
    if (model == RX_NONE || results->models[model].in_sample ||
        rx_evidence_of_skill(results, model) != auc)
        return;
    const char *remedy = rx_threshold_to_try(results, model);
    rx_verdict_say(writer,
                   rx_worded(writer->arena, writer->results->experiment,
                             "yet %s orders the rows better than chance (AUC %s)%s."),
                   rx_verdict_name(writer, model),
                   rx_format_rounded(writer->arena, rx_value_of(results, model, auc->name)),
                   remedy ? rx_format(writer->arena, ", so try %s", remedy) : "");
}

void rx_say_unranked(rx_verdict_writer *writer) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t model = 0; model < writer->results->model_count; model++)
        if (isnan(rx_ranked_value(writer, model)))
            *RX_PUSH(writer->arena, names, count) = rx_verdict_name(writer, model);
    if (count)
        rx_verdict_say(writer, "the ranking leaves out %s, whose %s is undefined.",
                       rx_format_list(writer->arena, names, count), writer->label);
}
