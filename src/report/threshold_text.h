/* Thresholds in words, for the page, the figures and the terminal. */
#ifndef RX_REPORT_THRESHOLD_TEXT_H
#define RX_REPORT_THRESHOLD_TEXT_H

#include "run/results.h"

/* One of the model's thresholds with its inequality: "< 12". */
const char *rx_describe_threshold(rx_arena *arena, const rx_model_result *model, double threshold);

/* Where the final fit's threshold comes from: "given". */
const char *rx_threshold_origin(const rx_model_spec *spec);

/* The final fit's rule, as in "flags a row where haemoglobin < 12 (given)"; NULL unless the model
 * reads its scores from a column and there are two classes. */
const char *rx_describe_marker_rule(rx_arena *arena, const rx_results *results, size_t model);

#endif
