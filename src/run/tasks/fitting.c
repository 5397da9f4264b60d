/* Tunes and fits a model, or weighs the members of a blend, and keeps the result in a store. */
#include "run/tasks/fitting.h"

rx_fit_store rx_fit_store_new(rx_arena *learned, rx_arena *working,
                              const rx_experiment *experiment) {
    return (rx_fit_store){learned, working,
                          RX_NEW(working, const rx_fitted *, experiment->model_count)};
}

static rx_status fit_to_rows(rx_arena *scratch, const rx_training_set *set,
                             rx_training_request request, rx_tuning *tuning, rx_fit *fit,
                             rx_error *error) {
    RX_TRY(rx_tune(scratch, set, tuning, error));
    rx_problem problem = rx_problem_of(set);
    problem.warm_starts = tuning->warm_start;
    problem.trace = request.trace;
    if (request.trace && request.fold && set->experiment->validation.method != RX_VALIDATE_NONE)
        problem.held_out = request.fold->test;
    return problem.type->fit(request.store->learned, scratch, &problem, &tuning->chosen, 1, fit,
                             error);
}

/* A calibrated member enters through Platt's sigmoid, whichever method it names. Isotonic steps
 * would follow the inner scores so closely that they won an undeserved weight. */
static rx_status prepare_member(rx_arena *scratch, const rx_training_set *set,
                                rx_training_request request, rx_predictor *member,
                                rx_inner_scores *inner, rx_error *error) {
    const rx_fitted *fitted;
    RX_TRY(rx_shared_fit(set, request, &fitted, error));
    *member = rx_plain_predictor(request.store->learned, set, fitted->plain.predictor.state);
    member->means = fitted->plain.predictor.means;
    *inner = fitted->inner;
    if (set->spec->calibrate == RX_CALIBRATE_NONE)
        return RX_OK;
    rx_truth truth = rx_dataset_truth(scratch, set->dataset, inner->rows);
    member->calibration = rx_calibration_fit(request.store->learned, RX_CALIBRATE_PLATT,
                                             &member->outcome, &truth, &inner->scores);
    rx_calibration_apply(scratch, &member->calibration, &inner->scores);
    return RX_OK;
}

static rx_status fit_to_members(rx_arena *scratch, const rx_training_set *set,
                                rx_training_request request, rx_tuning *tuning, rx_fit *fit,
                                rx_error *error) {
    size_t count = set->spec->of.count;
    rx_predictor *members = RX_NEW(request.store->learned, rx_predictor, count);
    rx_inner_scores *inner = RX_NEW(scratch, rx_inner_scores, count), blended;
    for (size_t m = 0; m < count; m++) {
        rx_training_set own = *set;
        own.spec = &set->experiment->models[set->spec->members[m]];
        RX_TRY(prepare_member(scratch, &own, request, &members[m], &inner[m], error));
    }
    rx_problem problem = rx_problem_of(set);
    RX_TRY(rx_blend_fit(request.store->learned, scratch, &problem, members, inner, count, fit,
                        &blended, error));
    *tuning = (rx_tuning){.converged = true, .rows = blended.rows, .scores = blended.scores};
    return RX_OK;
}

/* A copy lets the scores and fits of the other candidates go. */
static rx_inner_scores copy_inner_scores(rx_arena *arena, const rx_tuning *tuning) {
    uint32_t *index = RX_NEW(arena, uint32_t, tuning->rows.count);
    rx_rows rows = {.index = index, .count = tuning->rows.count};
    for (size_t i = 0; i < rows.count; i++)
        index[i] = (uint32_t)i;
    rx_scores scores = rx_scores_of_rows(arena, &tuning->scores, rows);
    for (size_t i = 0; i < rows.count; i++)
        index[i] = (uint32_t)rx_row_at(tuning->rows, i);
    return (rx_inner_scores){rows, scores};
}

rx_status rx_fit_model(const rx_training_set *set, rx_training_request request,
                       const rx_fitted **fitted, rx_error *error) {
    const rx_model_type *type = set->spec->type;
    rx_arena *learned = request.store->learned, *arena = request.store->working;
    rx_arena *scratch = rx_arena_new(arena);
    rx_tuning tuning;
    rx_fit fit;
    RX_TRY((rx_model_can(type, RX_TAKES_MEMBERS) ? fit_to_members : fit_to_rows)(
        scratch, set, request, &tuning, &fit, error));

    rx_fitted *made = RX_NEW(arena, rx_fitted, 1);
    *made = (rx_fitted){.findings.arena = arena,
                        .inner_converged = tuning.converged || !(fit.converged || fit.separated),
                        .inner = copy_inner_scores(arena, &tuning)};
    rx_trained *plain = &made->plain;
    plain->predictor = rx_plain_predictor(learned, set, fit.state);
    plain->loss_curve = rx_copy(arena, fit.curve, fit.curve_length, sizeof *fit.curve);
    plain->loss_curve_length = fit.curve_length;
    plain->training = (rx_training){
        .rows = (double)fit.rows,
        .solver = rx_strdup(arena, fit.solver ? fit.solver : ""),
        .iterations = fit.iterations,
        .converged = fit.converged,
        .objective = fit.objective,
        .candidate = fit.candidate,
        .tuning = rx_copy(arena, tuning.points, tuning.point_count, sizeof *tuning.points),
        .tuning_count = tuning.point_count};

    if (type->diagnose)
        type->diagnose(&fit, request.fold && !request.final ? request.fold->label : NULL,
                       &made->findings);
    if (request.final && type->infer)
        RX_TRY(type->infer(learned, &fit, set->experiment->report.confidence, &plain->inference,
                           &made->findings, error));
    if (request.final)
        rx_note_grid_edge(&made->findings, set->spec, &tuning);
    rx_arena_free(scratch);
    if (request.final && type->learn_means)
        RX_TRY(type->learn_means(learned, &plain->predictor, set->dataset, set->rows,
                                 &plain->predictor.means, error));
    *fitted = made;
    return RX_OK;
}

rx_status rx_shared_fit(const rx_training_set *set, rx_training_request request,
                        const rx_fitted **fitted, rx_error *error) {
    const rx_fitted **stored = &request.store->fits[set->spec->fit_owner];
    rx_training_set owner = *set;
    owner.spec = &set->experiment->models[set->spec->fit_owner];
    owner.keep_inner_scores = owner.spec->lends_inner_scores;
    if (!*stored)
        RX_TRY(rx_fit_model(&owner, request, stored, error));
    *fitted = *stored;
    return RX_OK;
}
