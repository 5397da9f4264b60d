/* How the linear predictor of a final fit differs between values of one column, with the other
 * columns held fixed. Under a logistic model that is a log odds ratio. */
#ifndef RX_MODEL_CONTRAST_H
#define RX_MODEL_CONTRAST_H

#include "model/predictor.h"

typedef enum {
    RX_CONTRAST_ESTIMATED, /* with the limits and test that the fit's coefficients have */
    RX_CONTRAST_WALD,      /* with Wald's, although the coefficients have profile limits */
    RX_CONTRAST_DIVERGING, /* it rests on a term that separates the classes */
    RX_CONTRAST_DROPPED,   /* it rests on a term that is constant or follows from others */
    RX_CONTRAST_UNFITTED   /* the fit has no inference */
} rx_contrast_state;

/* NaN is an empty cell. */
typedef struct {
    rx_contrast_state state;
    double estimate, low, high, p_value;
} rx_contrast;

/* A value is a number, or the position of a level among those of rx_learned_levels_of(). Columns
 * count as in the model's plan, and all are numbers or levels. */
typedef struct {
    const rx_dataset *dataset;
    const double *held; /* a value for each column */
    size_t column;
    const double *values; /* of that column; each is compared with the one at `base` */
    size_t count, base;
    double confidence;
    bool is_profiled; /* the coefficients' limits and tests come from a profile likelihood */
} rx_contrast_request;

/* The transform of a linear type's predictor; NULL for any other type. */
const rx_transform *rx_predictor_transform(const rx_predictor *predictor);

/* Fills one contrast for each value. The predictor is of a linear type with one output. */
rx_status rx_contrast_values(rx_arena *arena, const rx_predictor *predictor,
                             const rx_inference *inference, const rx_contrast_request *request,
                             rx_contrast *contrasts, rx_error *error);

#endif
