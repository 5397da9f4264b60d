#include "report/answers.h"

#include "report/csv.h"

rx_answer_format rx_answer_format_of(rx_arena *arena, const rx_outcome *outcome) {
    rx_answer_format format = {.outcome = outcome, .width = 2 + outcome->classes};
    format.labels = RX_NEW(arena, rx_text, outcome->classes);
    format.names = RX_NEW(arena, const char *, format.width);
    format.names[0] = "predicted";
    format.names[1] = "score";
    for (size_t c = 0; c < outcome->classes; c++) {
        format.labels[c] = rx_text_new(arena);
        rx_csv_text(&format.labels[c], outcome->labels[c]);
        format.names[2 + c] = rx_format(arena, "p_%s", outcome->labels[c]);
    }
    return format;
}

void rx_answer_put_header(rx_text *out, const rx_answer_format *format) {
    for (size_t i = 0; i < format->width; i++)
        rx_csv_text(out, format->names[i]);
}

void rx_answer_put_label(rx_text *out, const rx_answer_format *format, size_t class_index) {
    const rx_text *label = &format->labels[class_index];
    rx_text_append(out, label->chars, label->length);
}

void rx_answer_put(rx_text *out, const rx_answer_format *format, const rx_scores *scores,
                   size_t row) {
    const rx_outcome *outcome = format->outcome;
    double score = rx_scores_shown(scores, row);
    if (outcome->classes > 0)
        rx_answer_put_label(out, format, scores->predicted[rx_scores_at(scores, 0, row)]);
    else
        rx_csv_number(out, score);
    rx_csv_number(out, score);
    for (size_t c = 0; c < outcome->classes; c++)
        rx_csv_number(out, rx_scores_probability(scores, outcome, c, row));
}

void rx_answer_put_none(rx_text *out, const rx_answer_format *format) {
    for (size_t i = 0; i < format->width; i++)
        rx_csv_text(out, "");
}
