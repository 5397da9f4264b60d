/* The cells predicted, score and p_CLASS..., shared by predictions.csv and `runexp predict`. */
#ifndef RX_REPORT_ANSWERS_H
#define RX_REPORT_ANSWERS_H

#include "base/text.h"
#include "model/scores.h"

typedef struct {
    const rx_outcome *outcome;
    rx_text *labels;    /* each class as a finished cell */
    const char **names; /* of the columns */
    size_t width;
} rx_answer_format;

rx_answer_format rx_answer_format_of(rx_arena *arena, const rx_outcome *outcome);

void rx_answer_put_header(rx_text *out, const rx_answer_format *format);
void rx_answer_put_label(rx_text *out, const rx_answer_format *format, size_t class_index);
void rx_answer_put(rx_text *out, const rx_answer_format *format, const rx_scores *scores,
                   size_t row);
/* Empty cells, for a row that has no answer. */
void rx_answer_put_none(rx_text *out, const rx_answer_format *format);

#endif
