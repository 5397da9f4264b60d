/* The table of model types. Messages, the schema and the manual list them in this order. */
#include "model/model.h"

#include <string.h>

static const rx_model_type *const types[] = {
    &rx_logistic_type, &rx_softmax_type,        &rx_ovr_type,      &rx_svm_type,
    &rx_linear_type,   &rx_logistic_curve_type, &rx_boosting_type, &rx_naive_bayes_type,
    &rx_blend_type,    &rx_scores_type,         &rx_saved_type,
};

const rx_model_type *rx_model_type_at(size_t index) {
    return index < RX_COUNT(types) ? types[index] : NULL;
}

const rx_model_type *rx_model_type_find(const char *name) {
    for (size_t i = 0; i < RX_COUNT(types); i++)
        if (strcmp(types[i]->name, name) == 0)
            return types[i];
    return strcmp(rx_baseline_type.name, name) == 0 ? &rx_baseline_type : NULL;
}
