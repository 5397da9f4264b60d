/* The cells predicted, score and p_CLASS..., shared by predictions.csv and `runexp predict`. */
#ifndef RX_REPORT_TABLES_PREDICTION_CELLS_H
#define RX_REPORT_TABLES_PREDICTION_CELLS_H

#include "base/text.h"
#include "model/scores.h"

typedef struct {
    const rx_outcome *outcome;
    rx_text *labels;    /* each class as a finished cell */
    const char **names; /* of the columns */
    size_t width;
} rx_prediction_format;

rx_prediction_format rx_prediction_format_of(rx_arena *arena, const rx_outcome *outcome);

/* The header line: the names in `leading`, which ends in NULL, the prediction's, and the ids'. */
const char *rx_prediction_header(rx_arena *arena, const char *const *leading,
                                 const rx_prediction_format *format, const char *const *ids,
                                 size_t id_count);
void rx_prediction_put_id(rx_text *out, const rx_column *id, size_t row);
void rx_prediction_put_label(rx_text *out, const rx_prediction_format *format, size_t class_index);
void rx_prediction_put(rx_text *out, const rx_prediction_format *format, const rx_scores *scores,
                       size_t row);
/* Empty cells, for a row that has no prediction. */
void rx_prediction_put_none(rx_text *out, const rx_prediction_format *format);

#endif
