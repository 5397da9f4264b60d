/* Puts thresholds into words, in the units of the column that they apply to. */
#include "report/threshold_text.h"

#include "base/text.h"

const char *rx_describe_threshold(rx_arena *arena, const rx_model_result *model, double threshold) {
    /* A given threshold keeps its digits, and so does a learned one on a column's own scale. */
    bool rounded =
        rx_threshold_is_learned(model->spec->threshold) &&
        (model->scores->probability || !rx_model_can(model->spec->type, RX_TAKES_COLUMNS));
    return rx_format(arena, "%s %.*g", rx_inequality(model->scores), rounded ? 4 : 8, threshold);
}

const char *rx_threshold_origin(const rx_model_spec *spec) {
    return rx_threshold_is_learned(spec->threshold)     ? "learned in the final fit"
           : spec->threshold.kind == RX_THRESHOLD_FIXED ? "given"
                                                        : "the default";
}

const char *rx_describe_marker_rule(rx_arena *arena, const rx_results *results, size_t model) {
    const rx_model_result *result = &results->models[model];
    const rx_model_spec *spec = result->spec;
    if (!rx_model_can(spec->type, RX_TAKES_COLUMNS) ||
        results->dataset->outcome.kind != RX_TWO_CLASSES)
        return NULL;
    return rx_format(arena, "flags a row where %s%s %s (%s)",
                     spec->calibrate != RX_CALIBRATE_NONE ? "the calibrated probability from " : "",
                     spec->options.score_columns[0],
                     rx_describe_threshold(arena, result, result->predictor->threshold),
                     rx_threshold_origin(spec));
}
