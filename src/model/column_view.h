/* Shows a dataset to a model that was trained in another experiment, where its columns may have had
 * other kinds, spellings and missing-value codes. The dataset stays as it is for the other models.
 */
#ifndef RX_MODEL_COLUMN_VIEW_H
#define RX_MODEL_COLUMN_VIEW_H

#include "model/predictor.h"

/* Only the cells of `rows` may be read from the view. */
rx_status rx_column_view(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_dataset **view, rx_error *error);

/* Fails if a column of numbers has another unit than the model was trained on. */
rx_status rx_check_units(rx_arena *scratch, const rx_predictor *predictor,
                         const rx_dataset *dataset, rx_error *error);

#endif
