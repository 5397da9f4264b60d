/* The steps from training rows to a predictor, for a model of any type. */
#include "run/tasks/training.h"

#include "config/words.h"
#include "run/tasks/tuning.h"

static void learn_decision(rx_arena *learned, rx_arena *scratch, const rx_training_set *set,
                           rx_tuning *inner, rx_predictor *predictor, rx_findings *findings) {
    const rx_model_spec *spec = set->spec;
    predictor->calibration = rx_calibration_fit(learned, spec->calibrate, &predictor->outcome,
                                                &inner->truth, &inner->scores);
    if (!rx_threshold_is_learned(spec->threshold))
        return;
    rx_calibration_apply(scratch, &predictor->calibration, &inner->scores);
    rx_chosen_threshold chosen = rx_choose_threshold(scratch, spec->threshold, &predictor->outcome,
                                                     &inner->truth, &inner->scores);
    predictor->threshold = rx_mirror_threshold(&inner->scores, chosen.threshold);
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

rx_status rx_train(rx_arena *arena, rx_arena *learned, const rx_training_set *set,
                   rx_training_request request, rx_trained *trained, rx_findings *findings,
                   rx_error *error) {
    const rx_model_spec *spec = set->spec;
    const rx_model_type *type = spec->type;
    rx_arena *scratch = rx_arena_new(arena);
    rx_tuning tuning;
    RX_TRY(rx_tune(scratch, set, &tuning, error));

    rx_problem problem = rx_problem_of(set);
    problem.warm_starts = tuning.warm_start;
    problem.trace = request.trace;
    if (request.trace && request.fold && set->experiment->validation.method != RX_VALIDATE_NONE)
        problem.held_out = request.fold->test;
    rx_fit fit;
    RX_TRY(type->fit(learned, scratch, &problem, &tuning.chosen, 1, &fit, error));
    *trained =
        (rx_trained){.predictor = rx_plain_predictor(learned, set, fit.state),
                     .loss_curve = rx_copy(arena, fit.curve, fit.curve_length, sizeof *fit.curve),
                     .loss_curve_length = fit.curve_length};

    if (type->diagnose)
        type->diagnose(&fit, request.fold && !request.final ? request.fold->label : NULL, findings);
    if (request.final && !tuning.converged && (fit.converged || fit.separated))
        rx_findings_add(findings, RX_FINDING_NOT_CONVERGED, spec->name, NULL,
                        "a fit of the inner cross-validation stopped short of the optimum; raise "
                        "'max_iterations', or leave out the weakest penalties");
    if (request.final && type->infer)
        RX_TRY(type->infer(arena, &fit, set->experiment->report.confidence, &trained->inference,
                           findings, error));
    learn_decision(learned, scratch, set, &tuning, &trained->predictor, findings);
    if (request.final)
        rx_note_grid_edge(findings, spec, &tuning);

    trained->training = (rx_training){
        .rows = (double)fit.rows,
        .solver = rx_strdup(arena, fit.solver ? fit.solver : ""),
        .iterations = fit.iterations,
        .converged = fit.converged,

        .objective = fit.objective,
        .candidate = fit.candidate,
        .threshold = trained->predictor.threshold,
        .tuning = rx_copy(arena, tuning.points, tuning.point_count, sizeof *tuning.points),
        .tuning_count = tuning.point_count};
    rx_arena_free(scratch);
    return RX_OK;
}
