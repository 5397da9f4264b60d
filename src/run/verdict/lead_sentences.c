/* The verdict's sentences on how the first model stands against the other models, the baseline and
 * the rules that need no model. */
#include "run/verdict/sentences.h"

#include <math.h>

/* `kind` is "adjusted p" or "p". */
static const char *reading_of(const rx_verdict_writer *writer, double p, const char *kind) {
    if (isnan(p))
        return "is untested";
    return rx_format(
        writer->arena, "%s (%s %s)",
        p < 1 - writer->study->confidence ? "is more than noise" : "could be noise", kind,
        p < 0.001 ? "< 0.001" : rx_format(writer->arena, "= %.*f", p < 0.1 ? 3 : 2, p));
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
    if (p < 1 - writer->study->confidence && !rx_evidence_of_skill(writer->results, writer->first))
        return rx_format(writer->arena, "is no proof of skill, since it is not clearly ahead in %s",
                         rx_metrics_of_skill(writer->results));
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
    if (writer->first == baseline || writer->results->models[writer->first].in_sample)
        return;
    if (runner_up != RX_NONE && runner_up != baseline)
        say_lead_over_model(writer, runner_up);
    if (rival != RX_NONE && rival != runner_up && rival != baseline)
        say_lead_over_model(writer, rival);
    if (!writer->rule ||
        (rival == baseline && rx_beats_rule(writer->results, writer->first, writer->rule)))
        say_lead_over_model(writer, baseline);
}

void rx_say_lead_over_rule(rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    const rx_trivial_rule *rule = writer->rule;
    if (!rule || writer->rule_in_headline)
        return;
    const char *name = rx_verdict_rule_name(writer, rule);
    double value = rx_value_of_rule(results, rule);
    if (writer->first == writer->baseline || results->models[writer->first].in_sample)
        rx_verdict_say(writer, "the %s of %s, which needs no model, is %s.", writer->metric->label,
                       name, rx_format_rounded(writer->arena, value));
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
        rx_p_of_lead(results, first, writer->baseline) >= 1 - writer->study->confidence ||
        (writer->rule &&
         (!rx_is_ahead_of_rule(results, first, writer->rule) ||
          rx_p_of_lead_over_rule(first, writer->rule) >= 1 - writer->study->confidence));
    if (!loses_to_guess || writer->study->outcome->kind == RX_REGRESSION ||
        writer->metric->family == RX_FROM_RANKING)
        return;
    const rx_metric *auc = rx_metric_of(RX_ROC_AUC);
    size_t model = first == writer->baseline ? rx_first_ranked(results, auc, RX_NONE) : first;
    if (model == RX_NONE || results->models[model].in_sample ||
        rx_evidence_of_skill(results, model) != auc)
        return;
    const char *remedy = rx_threshold_to_try(results, model);
    rx_verdict_say(writer, "yet %s orders the rows better than chance (AUC %s)%s.",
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
                       rx_format_list(writer->arena, names, count), writer->metric->label);
}
