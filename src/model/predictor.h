/* A trained model: all that a fold or the final fit has learned, which is enough to go from the
 * cells of a row to its scores and its predicted class. */
#ifndef RX_MODEL_PREDICTOR_H
#define RX_MODEL_PREDICTOR_H

#include "data/checks/profile.h"
#include "model/calibration.h"
#include "model/model.h"

typedef struct rx_predictor {
    const char *name;
    const rx_model_type *type;
    const void *state; /* only the type reads it */
    rx_outcome outcome;
    rx_read_options read;
    const char **ids; /* columns to copy beside each prediction */
    size_t id_count;
    rx_calibration calibration;
    rx_training_means means; /* for the type's `explain`; `values` is NULL if none were kept */
    double threshold;        /* NaN unless there are two classes */
    unsigned file_format; /* of the saved model that it is loaded from; 0 if it was just trained */
    rx_profile profile;   /* of the training rows; a fold has none, and a saved model may lack it */
} rx_predictor;

/* The type's scores, calibrated, and the classes that they predict. `findings` may be NULL. */
rx_status rx_predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                     rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error);

/* Hands `receive` the uncalibrated scores, without classes, of each fit of one problem. */
rx_status rx_predict_candidates(rx_arena *scratch, const rx_problem *problem, const rx_fit *fits,
                                size_t count, rx_rows rows, rx_score_receiver receive,
                                void *context, rx_error *error);

rx_wanted_columns rx_predictor_columns(rx_arena *arena, const rx_predictor *predictor);

/* The type's `scoring_cost`, by which analyses that score rows many times scale their work. */
static inline double rx_scoring_cost(const rx_predictor *predictor) {
    return predictor->type->scoring_cost ? predictor->type->scoring_cost(predictor->state) : 1;
}

#endif
