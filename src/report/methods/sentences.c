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
    rx_text text = rx_text_new(draft->arena);
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(&text, format, arguments);
    va_end(arguments);
    rx_text_put(&text, ".");
    rx_paragraph *last = &draft->methods->paragraphs[draft->methods->paragraph_count - 1];
    *RX_PUSH(draft->arena, last->sentences, last->count) = rx_capitalized(draft->arena, text.chars);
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
    rx_text text = rx_text_new(arena);
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(&text, format, arguments);
    va_end(arguments);
    *RX_PUSH(arena, phrases->items, phrases->count) = text.chars;
}

const char *rx_join_phrases(rx_arena *arena, rx_phrases phrases) {
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < phrases.count && i < MOST_JOINED; i++) {
        const char *before = i + 1 == phrases.count ? " and " : ", ";
        rx_text_printf(&text, "%s%s", i ? before : "", phrases.items[i]);
    }
    if (phrases.count > MOST_JOINED)
        rx_text_printf(&text, " and %s", rx_counted(arena, phrases.count - MOST_JOINED, "other"));
    return text.chars;
}

const char *rx_counted(rx_arena *arena, size_t count, const char *noun) {
    return rx_format(arena, "%s %s%s", rx_format_count(arena, (double)count), noun,
                     count == 1 ? "" : "s");
}

const char *rx_metric_in_words(const rx_methods_draft *draft, const rx_metric *metric) {
    return rx_worded(draft->arena, draft->results->experiment, metric->label);
}
