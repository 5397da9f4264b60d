/* Writes the header and the cells of a table of predictions. */
#include "report/tables/prediction_cells.h"

#include "base/dictionary.h"
#include "report/tables/csv.h"

#include <string.h>

rx_prediction_format rx_prediction_format_of(rx_arena *arena, const rx_outcome *outcome) {
    rx_prediction_format format = {.outcome = outcome, .width = 2 + outcome->classes};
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

static bool reserve_name(rx_dictionary *taken, const char *name) {
    size_t before = rx_dictionary_count(taken);
    return rx_dictionary_add(taken, name, strlen(name)) == before;
}

/* An id column whose name is taken gets the prefix id_, so that column names stay unique. */
const char *rx_prediction_header(rx_arena *arena, const char *const *leading,
                                 const rx_prediction_format *format, const char *const *ids,
                                 size_t id_count) {
    rx_dictionary *taken = rx_dictionary_new(arena);
    rx_text header = rx_text_new(arena);
    for (; *leading; leading++) {
        reserve_name(taken, *leading);
        rx_csv_text(&header, *leading);
    }
    for (size_t i = 0; i < format->width; i++) {
        reserve_name(taken, format->names[i]);
        rx_csv_text(&header, format->names[i]);
    }
    bool *keeps_name = RX_NEW(arena, bool, id_count);
    for (size_t i = 0; i < id_count; i++)
        keeps_name[i] = reserve_name(taken, ids[i]);
    for (size_t i = 0; i < id_count; i++) {
        const char *name = ids[i];
        while (!keeps_name[i] && !reserve_name(taken, name))
            name = rx_format(arena, "id_%s", name);
        rx_csv_text(&header, name);
    }
    rx_csv_end_row(&header);
    return header.chars;
}

void rx_prediction_put_id(rx_text *out, const rx_column *id, size_t row) {
    rx_csv_text(out, id->codes[row] == RX_MISSING_LEVEL ? "" : id->levels[id->codes[row]]);
}

void rx_prediction_put_label(rx_text *out, const rx_prediction_format *format, size_t class_index) {
    const rx_text *label = &format->labels[class_index];
    rx_text_append(out, label->chars, label->length);
}

void rx_prediction_put(rx_text *out, const rx_prediction_format *format, const rx_scores *scores,
                       size_t row) {
    const rx_outcome *outcome = format->outcome;
    if (!rx_scores_answer(scores, row)) {
        rx_prediction_put_none(out, format);
        return;
    }
    double score = rx_scores_shown(scores, row);
    if (outcome->kind != RX_REGRESSION)
        rx_prediction_put_label(out, format, scores->predicted[rx_scores_at(scores, 0, row)]);
    else
        rx_csv_number(out, score);
    rx_csv_number(out, score);
    for (size_t c = 0; c < outcome->classes; c++)
        rx_csv_number(out, rx_scores_probability(scores, outcome, c, row));
}

void rx_prediction_put_none(rx_text *out, const rx_prediction_format *format) {
    for (size_t i = 0; i < format->width; i++)
        rx_csv_text(out, "");
}
