/* Turns a model's settings and training rows into the rx_problem that its type fits, and sets up
 * the rx_predictor that holds the result. */
#include "run/tasks/training_set.h"

#include "base/random.h"

#include <math.h>

double *rx_class_rows(rx_arena *arena, const rx_truth *truth, size_t classes) {
    return classes ? rx_class_totals(arena, truth, classes) : NULL;
}

rx_folds rx_inner_folds_of(rx_arena *arena, const rx_training_set *set) {
    return rx_make_inner_folds(arena, set->experiment, set->dataset, set->rows,
                               set->spec->tune_folds,
                               rx_random_key(set->random_key, "inner folds", 0, 0));
}

static size_t list_inner_folds(rx_arena *arena, const rx_problem *problem, rx_inner_fold **listed) {
    rx_training_set set = *(const rx_training_set *)problem->caller;
    set.rows = problem->rows;
    rx_folds folds = rx_inner_folds_of(arena, &set);
    *listed = RX_NEW(arena, rx_inner_fold, folds.count);
    for (size_t i = 0; i < folds.count; i++)
        (*listed)[i] = (rx_inner_fold){rx_fold_training_rows(arena, &folds.items[i], set.rows),
                                       folds.items[i].test};
    return folds.count;
}

rx_problem rx_problem_of(const rx_training_set *set) {
    const rx_model_spec *spec = set->spec;
    return (rx_problem){.type = spec->type,
                        .model = spec->name,
                        .place = spec->place,
                        .options = &spec->options,
                        .dataset = set->dataset,
                        .rows = set->rows,
                        .plan = spec->plan,
                        .resample = spec->resample,
                        .balanced = spec->balanced,
                        .class_weights = spec->class_weights,
                        .random_key = set->random_key,
                        .inner_folds = list_inner_folds,
                        .caller = set};
}

double rx_default_threshold(const rx_model_spec *spec, const rx_outcome *outcome) {
    if (outcome->kind != RX_TWO_CLASSES)
        return NAN;
    if (spec->options.saved)
        return spec->options.own_threshold;
    return rx_spec_ends_in_probabilities(spec) ? 0.5 : spec->type->raw_threshold;
}

rx_predictor rx_plain_predictor(rx_arena *arena, const rx_training_set *set, const void *state) {
    const rx_model_spec *spec = set->spec;
    return (rx_predictor){.name = spec->name,
                          .type = spec->type,
                          .state = state,
                          .outcome = set->dataset->outcome,
                          .read = set->dataset->read,
                          .ids = rx_id_names(arena, set->dataset),
                          .id_count = set->dataset->id_count,
                          .threshold = spec->threshold.kind == RX_THRESHOLD_FIXED
                                           ? spec->threshold.value
                                           : rx_default_threshold(spec, &set->dataset->outcome)};
}
