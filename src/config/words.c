/* Puts a clinician's names for the metrics into the program's own texts. */
#include "config/words.h"

#include <string.h>

/* The first phrase that matches is taken, so a longer one comes before its parts. */
static const struct {
    const char *standard, *clinical;
} phrases[] = {
    {"average precision", "average precision"},
    {"Average precision", "Average precision"},
    {"precision", "PPV"},
    {"Precision", "PPV"},
    {"negative predictive value", "NPV"},
    {"recall", "sensitivity"},
    {"recalls", "sensitivities"},
    {"Recall", "Sensitivity"},
    {"an AUC", "a C-statistic"},
    {"AUC", "C-statistic"},
};

static bool is_in_word(char character) {
    return character == '_' || rx_is_alphanumeric((unsigned char)character);
}

static size_t phrase_at(const char *text) {
    for (size_t i = 0; i < RX_COUNT(phrases); i++) {
        size_t length = strlen(phrases[i].standard);
        if (strncmp(text, phrases[i].standard, length) == 0 && !is_in_word(text[length]))
            return i;
    }
    return RX_NONE;
}

const char *rx_worded(rx_arena *arena, const rx_experiment *experiment, const char *text) {
    if (experiment->report.words == RX_STANDARD_WORDS)
        return text;
    rx_text out = rx_text_new(arena);
    for (const char *at = text; *at;) {
        size_t phrase = at > text && is_in_word(at[-1]) ? RX_NONE : phrase_at(at);
        if (phrase == RX_NONE) {
            rx_text_append(&out, at++, 1);
        } else {
            rx_text_put(&out, phrases[phrase].clinical);
            at += strlen(phrases[phrase].standard);
        }
    }
    return out.chars;
}

const char *rx_metric_heading(rx_arena *arena, const rx_experiment *experiment,
                              const rx_metric *metric) {
    return rx_capitalized(arena, rx_worded(arena, experiment, metric->label));
}
