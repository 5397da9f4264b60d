/* What all model types share: class weights, and looking up hyperparameters. */
#include "model/types/linear_model.h"

#include <math.h>
#include <string.h>

/* rows / (classes * the class's rows), over the classes that are there. */
static const double *balancing_weights(rx_arena *arena, const rx_truth *truth, size_t classes) {
    double *weights = rx_class_totals(arena, truth, classes), total = 0, present = 0;
    for (size_t c = 0; c < classes; c++) {
        total += weights[c];
        present += weights[c] > 0;
    }
    for (size_t c = 0; c < classes; c++)
        weights[c] = weights[c] > 0 ? total / (present * weights[c]) : 0;
    return weights;
}

void rx_weigh_classes(rx_arena *arena, const rx_problem *problem, rx_truth *truth) {
    const double *by_class = problem->class_weights;
    if (problem->balanced)
        by_class = balancing_weights(arena, truth, problem->dataset->outcome.classes);
    if (!by_class)
        return;
    double *weights = RX_NEW(arena, double, truth->rows);
    for (size_t i = 0; i < truth->rows; i++)
        weights[i] = by_class[truth->labels[i]] * (truth->weights ? truth->weights[i] : 1);
    truth->weights = weights;
}

size_t rx_hyperparameter_count(const rx_model_type *type) {
    size_t count = 0;
    while (count < RX_MAX_HYPERPARAMETERS && type->hyperparameters[count])
        count++;
    return count;
}

size_t rx_hyperparameter_index(const rx_model_type *type, const char *name) {
    for (size_t i = 0; i < rx_hyperparameter_count(type); i++)
        if (strcmp(type->hyperparameters[i]->name, name) == 0)
            return i;
    return RX_NONE;
}

const char *rx_hyperparameter_name_at(size_t index) {
    const rx_model_type *type;
    for (size_t t = 0; (type = rx_model_type_at(t)); t++)
        for (size_t i = 0; i < rx_hyperparameter_count(type); i++) {
            const char *name = type->hyperparameters[i]->name;
            size_t first = 0;
            while (rx_hyperparameter_index(rx_model_type_at(first), name) == RX_NONE)
                first++;
            if (first == t && index-- == 0)
                return name;
        }
    return NULL;
}

double rx_candidate_value(const rx_model_type *type, const rx_candidate *candidate,
                          const char *name) {
    size_t index = rx_hyperparameter_index(type, name);
    if (index != RX_NONE)
        return candidate->values[index];
    return type->linear && rx_is_penalty_name(name) ? 0 : NAN;
}
