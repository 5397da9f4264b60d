/* The verdict's reasons to distrust the numbers. Most repeat a finding, which has the remedy. */
#include "run/verdict/sentences.h"

#include <math.h>
#include <string.h>

/* A phrase about the models, or else the columns, that have a finding. */
typedef struct {
    rx_finding_code code;
    const char *before, *after_one, *after_many;
} finding_phrase;

/* NULL if there is no such finding. A model's findings stand together in the list. */
static const char *phrase_of(const rx_verdict_writer *writer, const finding_phrase *phrase) {
    const rx_findings *findings = &writer->results->findings;
    const char **names = NULL, *latest = "";
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const rx_finding *finding = &findings->items[i];
        const char *name = *finding->model ? finding->model : finding->column;
        if (finding->code == phrase->code && strcmp(name, latest) != 0) {
            *RX_PUSH(writer->arena, names, count) = rx_format(writer->arena, "'%s'", name);
            latest = name;
        }
    }
    if (!count)
        return NULL;
    return rx_format(writer->arena, "%s%s %s", phrase->before,
                     rx_format_list(writer->arena, names, count),
                     count > 1 ? phrase->after_many : phrase->after_one);
}

/* What a finding saw, which is its message without the advice; NULL if there is no such finding. */
static const char *observation(const rx_verdict_writer *writer, rx_finding_code code,
                               const char *model, const char *column) {
    const rx_findings *findings = &writer->results->findings;
    for (size_t i = 0; i < findings->count; i++) {
        const rx_finding *finding = &findings->items[i];
        if (finding->code != code || strcmp(finding->model, model) != 0 ||
            strcmp(finding->column, column) != 0)
            continue;
        size_t length = strlen(finding->message);
        for (const char *at = finding->message; (at = strstr(at, "; ")); at++)
            length = (size_t)(at - finding->message);
        return rx_strndup(writer->arena, finding->message, length);
    }
    return NULL;
}

void rx_say_leaks(rx_verdict_writer *writer) {
    static const finding_phrase leaks[] = {
        {RX_FINDING_LEAKAGE_SUSPECTED, "", "alone predicts the target almost perfectly",
         "each predict the target almost perfectly"},
        {RX_FINDING_ROW_COUNTER_SUSPECTED, "",
         "seems to count the rows, whose order can give the class away",
         "seem to count the rows, whose order can give the class away"},
        {RX_FINDING_REPEATED_SUBJECTS, "rows with the same ", "are both trained on and held out",
         "are both trained on and held out"},
    };
    rx_text reasons = rx_text_new(writer->arena);
    for (size_t i = 0; i <= RX_COUNT(leaks); i++) {
        const char *reason = i < RX_COUNT(leaks)
                                 ? phrase_of(writer, &leaks[i])
                                 : observation(writer, RX_FINDING_REPEATED_ROWS, "", "");
        if (reason)
            rx_text_printf(&reasons, "%s%s", reasons.length ? "; " : "", reason);
    }
    if (reasons.length)
        rx_verdict_say(writer, "these results may be too good to be true: %s.", reasons.chars);
}

void rx_say_suspect_target(rx_verdict_writer *writer) {
    const char *seen =
        observation(writer, RX_FINDING_SENTINEL_SUSPECTED, "", writer->study->outcome->name);
    if (seen)
        rx_verdict_say(writer,
                       "the target may hold a code for missing values, which would distort "
                       "every number here: %s.",
                       seen);
}

void rx_say_in_sample(rx_verdict_writer *writer) {
    if (writer->results->models[writer->first].in_sample)
        rx_verdict_say(writer,
                       "scores on the training rows flatter a model; set "
                       "'validation.method' to compare models on rows that they have not seen.");
}

void rx_say_miscalibration(rx_verdict_writer *writer) {
    const char *seen = observation(writer, RX_FINDING_MISCALIBRATED,
                                   writer->results->models[writer->first].spec->name, "");
    if (seen)
        rx_verdict_say(writer, "the probabilities of %s are wrong: %s.",
                       rx_verdict_name(writer, writer->first), seen);
}

void rx_say_failed_fits(rx_verdict_writer *writer) {
    static const finding_phrase failures[] = {
        {RX_FINDING_SEPARATION, "under separation, the losses of ",
         "depend on where the solver stopped", "depend on where the solver stopped"},
        {RX_FINDING_NOT_CONVERGED, "", "did not converge, so its numbers may be off",
         "did not converge, so their numbers may be off"},
    };
    for (size_t i = 0; i < RX_COUNT(failures); i++) {
        const char *phrase = phrase_of(writer, &failures[i]);
        if (phrase)
            rx_verdict_say(writer, "%s.", phrase);
    }
}

/* A small sample can push a p-value somewhat too low, which matters only for a narrow win. */
void rx_say_small_sample(rx_verdict_writer *writer) {
    const double beyond_doubt = 0.001;
    const rx_results *results = writer->results;
    if (!writer->verdict.decided)
        return;
    double weakest = writer->rule ? rx_p_of_lead_over_rule(writer->first, writer->rule) : 0;
    for (size_t model = 0; model < results->model_count; model++)
        if (model != writer->first)
            weakest = fmax(weakest, rx_p_of_lead(results, writer->first, model));
    const char *scarce =
        rx_small_sample_phrase(writer->arena, writer->study, &results->models->evaluation);
    if (scarce && weakest >= beyond_doubt)
        rx_verdict_say(writer, "the win rests on only %s, so confirm it on new rows.", scarce);
}
