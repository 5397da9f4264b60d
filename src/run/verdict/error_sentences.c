/* The verdict's sentences on what the first model's errors amount to, in rows and in costs. */
#include "run/verdict/sentences.h"

#include <math.h>

/* Other weights add up to no number of rows, so their errors are given as shares. */
static bool weights_count_rows(const rx_study *study) {
    return study->whole_weights && !study->sampling_weights;
}

static const char *counted(const rx_verdict_writer *writer, double count) {
    return count > 0 ? rx_format_count(writer->arena, count) : "none";
}

/* A mean over repeats is rounded to whole rows. */
static const char *classified_rows(const rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    const rx_outcome *outcome = writer->study->outcome;
    rx_arena *arena = writer->arena;
    size_t first = writer->first, classes = outcome->classes;
    if (outcome->kind == RX_TWO_CLASSES) {
        double found = rx_value_of(results, first, "tp");
        double positives = round(found + rx_value_of(results, first, "fn"));
        return rx_format(
            arena, "finds %s of the %s rows where %s is '%s', misses %s and falsely flags %s",
            counted(writer, round(found)), rx_format_count(arena, positives), outcome->name,
            outcome->labels[outcome->positive], counted(writer, positives - round(found)),
            counted(writer, round(rx_value_of(results, first, "fp"))));
    }
    double right = 0, all = 0;
    for (size_t cell = 0; cell < classes * classes; cell++) {
        double rows = results->models[first].evaluation.confusion[cell];
        right += cell % (classes + 1) ? 0 : rows;
        all += rows;
    }
    return rx_format(arena, "puts %s of %s rows in the right class", counted(writer, round(right)),
                     rx_format_count(arena, round(all)));
}

static const char *classified_shares(const rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    const rx_outcome *outcome = writer->study->outcome;
    rx_arena *arena = writer->arena;
    size_t first = writer->first;
    if (outcome->kind != RX_TWO_CLASSES)
        return rx_format(arena, "puts %s of the rows in the right class",
                         rx_format_percent(arena, rx_value_of(results, first, "accuracy")));
    double recall = rx_value_of(results, first, "recall");
    double specificity = rx_value_of(results, first, "specificity");
    if (isnan(recall) || isnan(specificity))
        return "is measured on rows of one class alone";
    return rx_format(arena,
                     "finds %s of the rows where %s is '%s', and falsely flags %s of the others",
                     rx_format_percent(arena, recall), outcome->name,
                     outcome->labels[outcome->positive], rx_format_percent(arena, 1 - specificity));
}

static const char *basis_of_counts(const rx_study *study) {
    if (study->repeats > 1)
        return "in an average repeat, ";
    return weights_count_rows(study) ? "" : "by weight, ";
}

void rx_say_errors(rx_verdict_writer *writer) {
    const rx_outcome *outcome = writer->study->outcome;
    const char *name = rx_verdict_name(writer, writer->first);
    if (outcome->kind == RX_REGRESSION)
        rx_verdict_say(
            writer, "on average, %s misses the true %s by %s.", name, outcome->name,
            rx_format_rounded(writer->arena, rx_value_of(writer->results, writer->first, "mae")));
    else
        rx_verdict_say(writer, "%s%s %s.", basis_of_counts(writer->study), name,
                       weights_count_rows(writer->study) ? classified_rows(writer)
                                                         : classified_shares(writer));
}

/* Only where the most accurate model finds under half of what the first one does. */
void rx_say_choice_of_accuracy(rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    if (writer->study->outcome->kind != RX_TWO_CLASSES || !weights_count_rows(writer->study))
        return;
    size_t accurate = rx_first_ranked(results, rx_metric_find("accuracy"), RX_NONE);
    if (accurate == RX_NONE || !rx_evidence_of_skill(results, writer->first))
        return;
    double found = round(rx_value_of(results, accurate, "tp"));
    if (2 * found < round(rx_value_of(results, writer->first, "tp")))
        rx_verdict_say(writer, "accuracy would pick %s (%s), which finds %s%s of those rows.",
                       rx_verdict_name(writer, accurate),
                       rx_format_percent(writer->arena, rx_value_of(results, accurate, "accuracy")),
                       found > 0 ? "only " : "", counted(writer, found));
}

static const char *total_for(const rx_verdict_writer *writer, const rx_evaluation *evaluation,
                             const char *name) {
    return rx_format(writer->arena, "%s for %s",
                     rx_format_rounded(writer->arena, rx_total_cost(evaluation)), name);
}

/* The first model stands beside the cheapest other one, which may cost less under another
 * `rank_by`. */
void rx_say_total_costs(rx_verdict_writer *writer) {
    const rx_results *results = writer->results;
    const rx_model_result *models = results->models;
    if (!results->trivial || isnan(rx_total_cost(&models[writer->first].evaluation)))
        return;
    const char *totals[4];
    size_t count = 0;
    size_t shown[] = {writer->first,
                      rx_first_ranked(results, rx_metric_find("cost"), writer->first)};
    for (size_t i = 0; i < RX_COUNT(shown); i++)
        if (shown[i] != RX_NONE && shown[i] != writer->baseline)
            totals[count++] =
                total_for(writer, &models[shown[i]].evaluation, rx_verdict_name(writer, shown[i]));
    for (size_t i = RX_FLAG_ALL; i <= RX_FLAG_NONE; i++)
        totals[count++] = total_for(writer, &results->trivial[i].evaluation,
                                    rx_verdict_rule_name(writer, &results->trivial[i]));
    rx_verdict_say(writer, "%sthe total cost is %s.", basis_of_counts(writer->study),
                   rx_format_list(writer->arena, totals, count));
}
