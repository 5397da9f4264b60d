/* All that a fold, or the final fit, has learned: enough to go from cells to answers. */
#ifndef RX_MODEL_PREDICTOR_H
#define RX_MODEL_PREDICTOR_H

#include "model/calibration.h"
#include "model/model.h"

typedef struct {
    const char *name;
    const rx_model_type *type;
    rx_outcome outcome;
    rx_read_options read;
    const char **ids; /* columns to copy beside each prediction */
    size_t id_count;
    const rx_transform *transform; /* with RX_TAKES_FEATURES */
    const char *const *columns;    /* with RX_TAKES_COLUMNS: fit.outputs of them */
    rx_linear_fit fit;
    rx_calibration calibration;
    double threshold; /* NaN unless there are two classes */
} rx_predictor;

rx_status rx_predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                     rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error);

/* The steps after the margins: scores, calibration, decision. */
rx_scores rx_predict_from_margins(rx_arena *arena, const rx_predictor *predictor,
                                  const double *margins, size_t rows);

/* Makes a predictor of RX_TAKES_COLUMNS read these, as probabilities or as raw scores. */
void rx_predictor_use_columns(rx_arena *arena, rx_predictor *predictor, const char *const *columns,
                              bool probabilities);

rx_wanted_columns rx_predictor_columns(rx_arena *arena, const rx_predictor *predictor);

#endif
