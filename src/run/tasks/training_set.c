#include "run/tasks/training_set.h"

#include "base/random.h"
#include "metrics/measures/held_out_rows.h"

#include <math.h>

double *rx_class_rows(rx_arena *arena, const rx_truth *truth, size_t classes) {
    return classes ? rx_class_totals(arena, truth, classes) : NULL;
}

/* rows / (classes * the class's rows), over the classes that are there. */
static const double *balancing_weights(rx_arena *arena, const rx_truth *truth, size_t classes) {
    double *weights = rx_class_rows(arena, truth, classes), total = 0, present = 0;
    for (size_t c = 0; c < classes; c++) {
        total += weights[c];
        present += weights[c] > 0;
    }
    for (size_t c = 0; c < classes; c++)
        weights[c] = weights[c] > 0 ? total / (present * weights[c]) : 0;
    return weights;
}

static void weigh_classes(rx_arena *arena, const double *class_weights, rx_truth *truth) {
    double *weights = RX_NEW(arena, double, truth->rows);
    for (size_t i = 0; i < truth->rows; i++)
        weights[i] = class_weights[truth->labels[i]] * (truth->weights ? truth->weights[i] : 1);
    truth->weights = weights;
}

rx_status rx_pose_problem(rx_arena *arena, rx_arena *scratch, const rx_training_set *lesson,
                          bool penalised, rx_linear_problem *problem, rx_error *error) {
    const rx_model_spec *spec = lesson->spec;
    const rx_dataset *dataset = lesson->dataset;
    size_t classes = dataset->outcome.classes;
    *problem = (rx_linear_problem){.model = spec->name,
                                   .place = spec->place,
                                   .outcome = &dataset->outcome,
                                   .sample.truth = rx_dataset_truth(scratch, dataset, lesson->rows),
                                   .reweighted = spec->resample != RX_RESAMPLE_NONE ||
                                                 spec->balanced || spec->class_weights,
                                   .whole_weights = dataset->whole_weights,
                                   .options = spec->fit};
    if (!rx_model_can(spec->type, RX_TAKES_FEATURES))
        return RX_OK;

    rx_transform *transform;
    rx_design *design;
    RX_TRY(rx_transform_learn(arena, spec->plan, lesson->rows, penalised, &transform, error));
    RX_TRY(rx_design_make(scratch, transform, dataset, lesson->rows, &design, error));
    problem->transform = transform;
    problem->sample.design = design;
    if (spec->resample != RX_RESAMPLE_NONE)
        RX_TRY(rx_resample(scratch, spec->resample, classes,
                           rx_random_key(lesson->random_key, "resample", 0, 0), &problem->sample,
                           error));
    rx_truth *truth = &problem->sample.truth;
    if (spec->balanced || spec->class_weights)
        weigh_classes(scratch,
                      spec->balanced ? balancing_weights(scratch, truth, classes)
                                     : spec->class_weights,
                      truth);
    return RX_OK;
}

double rx_default_threshold(const rx_model_spec *spec, const rx_outcome *outcome) {
    if (outcome->classes != 2)
        return NAN;
    bool probabilities = rx_model_can(spec->type, RX_GIVES_PROBABILITIES) ||
                         spec->given_probabilities || spec->calibrate != RX_CALIBRATE_NONE;
    return probabilities ? 0.5 : spec->type->raw_threshold;
}

rx_predictor rx_plain_predictor(rx_arena *arena, const rx_training_set *lesson,
                                const rx_transform *transform, const rx_linear_fit *fit) {
    const rx_model_spec *spec = lesson->spec;
    rx_predictor predictor = {.name = spec->name,
                              .type = spec->type,
                              .outcome = lesson->dataset->outcome,
                              .read = lesson->dataset->read,
                              .ids = rx_id_names(arena, lesson->dataset),
                              .id_count = lesson->dataset->id_count,
                              .transform = transform};
    predictor.threshold = spec->threshold.kind == RX_THRESHOLD_FIXED
                              ? spec->threshold.value
                              : rx_default_threshold(spec, &predictor.outcome);
    if (fit)
        predictor.fit = *fit;
    else
        rx_predictor_use_columns(arena, &predictor, spec->score_columns, spec->given_probabilities);
    return predictor;
}
