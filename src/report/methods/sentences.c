/* Adds sentences and citations to the methods text, and joins phrases. */
#include "report/methods/sentences.h"

#include "config/words.h"

#include <string.h>

enum { MOST_JOINED = 30 };

void rx_start_paragraph(const rx_methods_draft *draft) {
    *RX_PUSH(draft->arena, draft->methods->paragraphs, draft->methods->paragraph_count) =
        (rx_paragraph){0};
}

void rx_add_method(const rx_methods_draft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = rx_vformat(draft->arena, format, arguments);
    va_end(arguments);
    rx_paragraph *last = &draft->methods->paragraphs[draft->methods->paragraph_count - 1];
    *RX_PUSH(draft->arena, last->sentences, last->count) =
        rx_format(draft->arena, "%s.", rx_capitalized(draft->arena, text));
}

const char *rx_cite(const rx_methods_draft *draft, const char *text,
                    const rx_reference *reference) {
    if (!reference)
        return text;
    rx_methods *methods = draft->methods;
    size_t at = 0;
    while (at < methods->reference_count &&
           strcmp(methods->references[at]->entry, reference->entry) != 0)
        at++;
    if (at == methods->reference_count)
        *RX_PUSH(draft->arena, methods->references, methods->reference_count) = reference;
    return rx_format(draft->arena, "%s (%s)", text, reference->label);
}

void rx_add_phrase(rx_arena *arena, rx_phrases *phrases, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *RX_PUSH(arena, phrases->items, phrases->count) = rx_vformat(arena, format, arguments);
    va_end(arguments);
}

const char *rx_join_phrases(rx_arena *arena, rx_phrases phrases) {
    if (phrases.count <= MOST_JOINED)
        return rx_join(arena, phrases.items, phrases.count, " and ");
    return rx_format(arena, "%s and %s", rx_join(arena, phrases.items, MOST_JOINED, ", "),
                     rx_counted(arena, phrases.count - MOST_JOINED, "other"));
}

const char *rx_metric_in_words(const rx_methods_draft *draft, const rx_metric *metric) {
    return rx_worded(draft->arena, draft->results->experiment, metric->label);
}
