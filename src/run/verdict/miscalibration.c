/* The finding `miscalibrated`: probabilities that are too high or too low on average, or too
 * extreme or too timid, with the remedy that fits the likely cause. */
#include "run/verdict/result_findings.h"

#include "base/format.h"
#include "run/verdict/model_ranking.h"

typedef enum {
    NO_FAULT,
    WRONG_ON_AVERAGE,
    TOO_EXTREME,
    TOO_TIMID,
    UNINFORMATIVE
} calibration_fault;

/* Whether a measure that should be 1 is both surely and far from it. */
static bool is_off(const rx_measure *measure) {
    return (measure->high < 1 && measure->value < 0.8) ||
           (measure->low > 1 && measure->value > 1.25);
}

/* Whether the odds in the highest bin are less than twice those in the lowest. */
static bool is_nearly_constant(const rx_evaluation *evaluation) {
    double least = evaluation->bins[0].predicted;
    double most = evaluation->bins[evaluation->bin_count - 1].predicted;
    return most * (1 - least) < 2 * least * (1 - most);
}

static calibration_fault fault_of(const rx_results *results, size_t model) {
    const rx_evaluation *evaluation = &results->models[model].evaluation;
    if (results->dataset->outcome.kind != RX_TWO_CLASSES || rx_is_baseline(results, model))
        return NO_FAULT;
    if (is_off(rx_measure_of(evaluation, "observed_expected")))
        return WRONG_ON_AVERAGE;
    const rx_measure *slope = rx_measure_of(evaluation, "calibration_slope");
    if (!is_off(slope))
        return NO_FAULT;
    if (slope->value > 1)
        return TOO_TIMID;
    if (slope->low > 0 || (slope->value > 0 && rx_evidence_of_skill(results, model)))
        return TOO_EXTREME;
    /* A model that gives every row about the base rate is right, whatever slope its noise has. */
    return is_nearly_constant(evaluation) ? NO_FAULT : UNINFORMATIVE;
}

/* What is wrong, to follow "it". */
static const char *symptom(rx_arena *arena, const rx_results *results, size_t model,
                           calibration_fault fault) {
    static const char *const words[] = {[TOO_EXTREME] = "are too extreme",
                                        [TOO_TIMID] = "stay too close to the average",
                                        [UNINFORMATIVE] = "the outcomes do not follow"};
    const rx_evaluation *evaluation = &results->models[model].evaluation;
    if (fault == WRONG_ON_AVERAGE)
        return rx_format(arena, "predicts %s on average, and %s occur",
                         rx_format_percent(arena, rx_mean_probability(evaluation)),
                         rx_format_percent(arena, rx_value_of(results, model, "prevalence")));
    return rx_format(arena,
                     "gives probabilities that %s (calibration slope %.2f, where 1 is right)",
                     words[fault], rx_value_of(results, model, "calibration_slope"));
}

/* The key that changes the classes' shares in training, or NULL. */
static const char *rebalancing_key(const rx_model_spec *spec) {
    if (spec->balanced || spec->class_weights)
        return "class_weight";
    return spec->resample != RX_RESAMPLE_NONE ? "resample" : NULL;
}

static bool could_tune_l2(const rx_model_spec *spec) {
    return rx_hyperparameter_index(spec->type, "l2") != RX_NONE && !rx_spec_is_tuned(spec) &&
           !spec->options.solver.firth && !spec->type->adds_trees;
}

/* A calibration is learned from the training rows, so it cannot mend a difference between those
 * and the held-out rows. Only a split that is not random makes such a difference likely. */
static bool rows_may_differ(const rx_results *results) {
    rx_validation_method method = results->experiment->validation.method;
    return method == RX_VALIDATE_TIME || method == RX_VALIDATE_FILE || method == RX_VALIDATE_COLUMN;
}

static const char *remedy(rx_arena *arena, const rx_results *results, size_t model,
                          calibration_fault fault) {
    const rx_model_spec *spec = results->models[model].spec;
    bool calibrated = spec->calibrate != RX_CALIBRATE_NONE;
    if (fault == WRONG_ON_AVERAGE && !calibrated && rebalancing_key(spec))
        return rx_format(
            arena,
            "'%s' shifts them, so put 'threshold: f1' in its place, or keep it and add "
            "both that threshold and 'calibrate: platt'",
            rebalancing_key(spec));
    if (fault != WRONG_ON_AVERAGE && spec->calibrate == RX_CALIBRATE_ISOTONIC)
        return "'calibrate: platt' needs fewer rows than 'isotonic'";
    if (calibrated && !rows_may_differ(results))
        return "its calibration does not carry over to held-out rows, so get more rows or use "
               "fewer features";
    bool learns = rx_model_can(spec->type, RX_TAKES_FEATURES);
    if (calibrated || (fault == WRONG_ON_AVERAGE && learns && rows_may_differ(results)))
        return "the held-out rows seem to differ from the training rows, which 'calibrate' cannot "
               "mend, so train on rows like those that you will predict";
    if (results->experiment->validation.method == RX_VALIDATE_NONE)
        return "add 'calibrate: platt', and judge the result with 'validation.method: kfold'";
    if (fault != WRONG_ON_AVERAGE && could_tune_l2(spec))
        return "set the penalty to 'auto', as in 'l2: auto', or add 'calibrate: platt'";
    return "add 'calibrate: platt'";
}

void rx_find_miscalibration(rx_arena *arena, rx_results *results) {
    for (size_t model = 0; model < results->model_count; model++) {
        calibration_fault fault = fault_of(results, model);
        if (fault != NO_FAULT)
            rx_findings_add(
                &results->findings, RX_FINDING_MISCALIBRATED, results->models[model].spec->name,
                NULL, "it %s; its probabilities cannot be read as risks: %s%s",
                symptom(arena, results, model, fault), remedy(arena, results, model, fault),
                rx_spec_assumes_probabilities(results->models[model].spec)
                    ? ". If the column is not meant as a probability, set 'kind: score'"
                    : "");
    }
}
