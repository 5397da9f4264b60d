/* Problems built from arrays, and their fits and inference. */
#ifndef RX_T_MODEL_SUPPORT_INFERENCE_H
#define RX_T_MODEL_SUPPORT_INFERENCE_H

#include "features/support.h"
#include "model/inference.h"
#include "model/types/linear_model.h"
#include "tap.h"

/* With the columns x1, x2, ... of a matrix given row after row. */
rx_dataset *table_of(rx_arena *arena, size_t rows, size_t columns, const double *cells);
/* Sixty rows of site (a, b, c), age and dose, made by formulas. With 0 classes the target is a
 * number; with 2 or 3 it is that number cut into classes. */
rx_dataset *clinic(rx_arena *arena, size_t classes);
/* Every row i repeated 1 + i % 3 times, or with `weighted` once with that weight. */
rx_dataset *clinic_with_copies(rx_arena *arena, size_t classes, bool weighted);

/* Classes are named 0, 1, ...; class 0 is the reference. */
void give_labels(rx_dataset *dataset, const rx_label *labels, size_t classes);

/* On all rows, scaled. */
rx_linear_problem whole_problem(rx_arena *arena, const rx_dataset *dataset);
rx_linear_problem expanded_problem(rx_arena *arena, const rx_dataset *dataset,
                                   rx_feature_options options, bool all_levels);

rx_linear_fit fit_under(rx_arena *arena, const rx_model_type *type,
                        const rx_linear_problem *problem, rx_penalty penalty);
/* At 95%. `findings` may be NULL. */
rx_inference infer_under(rx_arena *arena, const rx_model_type *type,
                         const rx_linear_problem *problem, rx_penalty penalty,
                         rx_findings *findings);
/* Bails out if there is none. */
rx_diagnostic diagnostic_named(const rx_inference *inference, const char *test);

/* The largest difference between all numbers of two inferences; infinite if their shapes differ. */
double inference_difference(const rx_inference *a, const rx_inference *b);

#endif
