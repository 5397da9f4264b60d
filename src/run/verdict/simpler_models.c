/* The verdict's sentences on what the first model gains over simpler kinds of model. */
#include "run/verdict/sentences.h"

#include <math.h>

/* From the simplest. Given scores and saved models are UNORDERED, since this run did not build
 * them. The baseline is too, as it has sentences of its own. */
typedef enum { PLAIN, PENALISED, CURVED, NAIVE_BAYES, TREES, BLEND, UNORDERED } complexity;

static bool has_entry_above(rx_number_map map, double none) {
    for (size_t i = 0; i < map.count; i++)
        if (map.items[i].value > none)
            return true;
    return false;
}

static complexity complexity_of(const rx_results *results, size_t model) {
    const rx_model_spec *spec = results->models[model].spec;
    const rx_feature_options *features = &spec->features;
    if (!spec->type->linear)
        return spec->type == &rx_naive_bayes_type ? NAIVE_BAYES
               : spec->type == &rx_boosting_type  ? TREES
               : spec->type == &rx_blend_type     ? BLEND
                                                  : UNORDERED;
    if (rx_model_can(spec->type, RX_FITS_CURVE) || features->interactions ||
        features->terms.count || has_entry_above(features->degree, 1) ||
        has_entry_above(features->knots, 0) || has_entry_above(features->rcs, 0))
        return CURVED;
    return rx_spec_is_tuned(spec) || rx_final_fit_is_penalised(results, model) ? PENALISED : PLAIN;
}

static bool ties_with_first(const rx_verdict_writer *writer, size_t model) {
    return rx_is_tied(rx_ranked_value(writer, model), rx_ranked_value(writer, writer->first));
}

/* A lead that was not tested says nothing either way. */
static bool holds_its_own(const rx_verdict_writer *writer, size_t model) {
    return !writer->results->models[model].in_sample &&
           (ties_with_first(writer, model) ||
            rx_p_of_lead(writer->results, writer->first, model) >= writer->significance);
}

/* The best model of the kinds below `limit`, or RX_NONE. With `holding`, only those count that the
 * first is not shown to beat. */
static size_t best_below(const rx_verdict_writer *writer, complexity limit, bool holding) {
    size_t best = RX_NONE;
    double highest = NAN;
    for (size_t model = 0; model < writer->baseline; model++)
        if (complexity_of(writer->results, model) < limit &&
            (holding ? holds_its_own(writer, model)
                     : rx_are_paired(writer->results, writer->first, model)) &&
            rx_metric_better(writer->metric, rx_ranked_value(writer, model), highest)) {
            best = model;
            highest = rx_ranked_value(writer, model);
        }
    return best;
}

/* "0.004 in log loss (95% interval -0.002 to 0.01)", where more is better whatever the metric. */
static const char *gain_over(const rx_verdict_writer *writer, size_t other) {
    rx_arena *arena = writer->arena;
    const rx_comparison *test =
        rx_comparison_of(writer->results->comparisons, writer->first, other, writer->metric);
    double sign = rx_metric_better(writer->metric, 1, 0) == (test->a == writer->first) ? 1 : -1;
    double low = sign * (sign > 0 ? test->low : test->high) + 0;
    double high = sign * (sign > 0 ? test->high : test->low) + 0;
    const char *gain = rx_format(
        arena, "%s in %s", rx_format_rounded(arena, sign * test->difference + 0), writer->label);
    if (isnan(low) || isnan(high))
        return gain;
    return rx_format(
        arena, "%s (%s interval %s to %s%s)", gain,
        rx_format_confidence(arena, writer->study->confidence), rx_format_rounded(arena, low),
        rx_format_rounded(arena, high),
        low > 0 && holds_its_own(writer, other) ? ", which unlike the test is not adjusted" : "");
}

static void say_as_good(rx_verdict_writer *writer, size_t simple) {
    const char *name = rx_verdict_name(writer, simple);
    const char *first = rx_verdict_name(writer, writer->first);
    if (ties_with_first(writer, simple))
        rx_verdict_say(writer, "%s is a simpler kind of model than %s, and has the same %s.", name,
                       first, writer->label);
    else
        rx_verdict_say(writer,
                       "the simpler %s is just as good as far as the tests can tell, which does "
                       "not prove the two equal: %s gains %s.",
                       name, first, gain_over(writer, simple));
}

/* Nothing is said where the tests could not have shown a lead, or the first model shows no skill:
 * that no difference was found would then mislead. */
void rx_say_worth_of_complexity(rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    size_t first = writer->first, simplest = RX_NONE;
    complexity limit = complexity_of(results, first);
    if (limit == UNORDERED || results->models[first].in_sample ||
        !rx_evidence_of_skill(results, first) ||
        rx_groups_if_too_few(writer->arena, writer->study, rx_tested_pairs(results)))
        return;
    complexity of_rival =
        writer->rival < writer->baseline ? complexity_of(results, writer->rival) : UNORDERED;
    if (of_rival > limit && of_rival != UNORDERED && best_below(writer, limit, true) == RX_NONE)
        rx_verdict_say(writer,
                       "the more complex %s does no better on these rows, so nothing speaks "
                       "against the simpler %s.",
                       rx_verdict_name(writer, writer->rival), rx_verdict_name(writer, first));
    for (size_t model; (model = best_below(writer, limit, true)) != RX_NONE;) {
        simplest = model;
        limit = complexity_of(results, model);
    }
    if (simplest != RX_NONE)
        say_as_good(writer, simplest);
    size_t beaten = best_below(writer, limit, false);
    if (beaten == RX_NONE || !rx_lead_is_significant(results, first, beaten))
        return;
    bool is_best = rx_comparator_of(results) != beaten;
    rx_verdict_say(writer, "over %s, %s, %s gains %s.", rx_verdict_name(writer, beaten),
                   !is_best              ? "a simpler kind of model"
                   : simplest != RX_NONE ? "the best model of a still simpler kind"
                                         : "the best model of a simpler kind",
                   rx_verdict_name(writer, first), gain_over(writer, beaten));
}
