/* The steps from training rows to a predictor, for a model of any type. */
#include "run/tasks/training.h"

#include "config/words.h"
#include "run/tasks/fitting.h"

static void learn_decision(rx_arena *learned, rx_arena *scratch, const rx_training_set *set,
                           rx_inner_scores inner, rx_predictor *predictor, rx_findings *findings) {
    const rx_model_spec *spec = set->spec;
    rx_truth truth = rx_dataset_truth(scratch, set->dataset, inner.rows);
    predictor->calibration =
        rx_calibration_fit(learned, spec->calibrate, &predictor->outcome, &truth, &inner.scores);
    if (!rx_threshold_is_learned(spec->threshold))
        return;
    rx_calibration_apply(scratch, &predictor->calibration, &inner.scores);
    rx_chosen_threshold chosen =
        rx_choose_threshold(scratch, spec->threshold, &predictor->outcome, &truth, &inner.scores);
    predictor->threshold = rx_mirror_threshold(&inner.scores, chosen.threshold);
    rx_threshold_kind kind = spec->threshold.kind;
    if (chosen.unreachable && (kind == RX_THRESHOLD_TOP || kind == RX_THRESHOLD_SPECIFICITY))
        rx_findings_add(findings, RX_FINDING_THRESHOLD_UNREACHABLE, spec->name, NULL,
                        "flagging even the highest score of the training rows, with its ties, "
                        "breaks `%s: %g`, so the threshold flags none of them; %s it, or add "
                        "features that tell those rows apart",
                        kind == RX_THRESHOLD_TOP ? "top" : "specificity", spec->threshold.value,
                        kind == RX_THRESHOLD_TOP ? "raise" : "lower");
    else if (chosen.unreachable)
        rx_findings_add(
            findings, RX_FINDING_THRESHOLD_UNREACHABLE, spec->name, NULL,
            "no threshold reaches a %s of %g in the training rows, so the nearest "
            "(%.3g) is used; lower the target, or add features that tell the classes apart",
            rx_worded(scratch, set->experiment,
                      kind == RX_THRESHOLD_RECALL ? "recall" : "precision"),
            spec->threshold.value, chosen.reached);
}

/* The fit may have been made under another model's name. */
static void report_fit(const rx_model_spec *spec, const rx_fitted *fitted, bool final,
                       rx_findings *findings) {
    for (size_t i = 0; i < fitted->findings.count; i++) {
        const rx_finding *found = &fitted->findings.items[i];
        rx_findings_add(findings, found->code, *found->model ? spec->name : NULL, found->column,
                        "%s", found->message);
    }
    if (final && !fitted->inner_converged &&
        (rx_spec_is_tuned(spec) || rx_spec_needs_inner_scores(spec)))
        rx_findings_add(
            findings, RX_FINDING_NOT_CONVERGED, spec->name, NULL,
            spec->type->adds_trees
                ? "early stopping reached its limit of rounds in the inner folds; raise the lowest "
                  "'learning_rate'"
                : "a fit of the inner cross-validation stopped short of the optimum; raise "
                  "'max_iterations', or leave out the weakest penalties");
}

rx_status rx_train(rx_arena *arena, rx_arena *learned, const rx_training_set *set,
                   rx_training_request request, rx_trained *trained, rx_findings *findings,
                   rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    const rx_fitted *fitted;
    rx_fit_store own;
    if (request.store) {
        RX_TRY(rx_shared_fit(set, request, &fitted, error));
    } else {
        own = rx_fit_store_new(learned, scratch, set->experiment);
        request.store = &own;
        RX_TRY(rx_fit_model(set, request, &fitted, error));
    }
    *trained = fitted->plain;
    trained->predictor = rx_plain_predictor(learned, set, fitted->plain.predictor.state);
    trained->predictor.means = fitted->plain.predictor.means;
    report_fit(set->spec, fitted, request.final, findings);
    if (rx_spec_needs_inner_scores(set->spec))
        learn_decision(learned, scratch, set, fitted->inner, &trained->predictor, findings);

    rx_training *training = &trained->training;
    training->threshold = trained->predictor.threshold;
    training->solver = rx_strdup(arena, training->solver);
    training->tuning =
        rx_copy(arena, training->tuning, training->tuning_count, sizeof *training->tuning);
    trained->loss_curve = rx_copy(arena, trained->loss_curve, trained->loss_curve_length,
                                  sizeof *trained->loss_curve);
    rx_arena_free(scratch);
    return RX_OK;
}
