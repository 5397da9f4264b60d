/* What a model would predict for some rows if one column held other cells. It works for any type
 * through `predict`, and faster for a type that has `predict_replaced`. */
#ifndef RX_MODEL_WHAT_IF_H
#define RX_MODEL_WHAT_IF_H

#include "model/predictor.h"

/* A column's new cells: those of other rows, or else one value for all rows. */
typedef struct {
    const uint32_t *donors; /* for each of the rows, the dataset's row whose cell it takes */
    double number;          /* for a numeric column */
    int32_t level;          /* for levels or text: an index into the column's `levels` */
} rx_replacement;

typedef struct rx_what_if rx_what_if;

/* Only one thread at a time may use the result. */
rx_status rx_what_if_make(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                          rx_rows rows, rx_what_if **what_if, rx_error *error);

/* The rows' calibrated scores, without predicted classes. They may differ from rx_predict()'s by
 * rounding, and last until the next call. `column` is one of the dataset's, and not sparse. Calls
 * for one column are fastest in succession. */
rx_status rx_what_if_scores(rx_what_if *what_if, const rx_column *column,
                            rx_replacement replacement, rx_scores *scores, rx_error *error);

/* The type's `gradient`, which it must have, for the rows with those cells. */
rx_status rx_what_if_gradient(rx_what_if *what_if, const rx_column *column,
                              rx_replacement replacement, const double *weights, double *gradients,
                              rx_error *error);

#endif
