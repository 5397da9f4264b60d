/* Scores rows with a trained model of any type. */
#include "model/predictor.h"

rx_status rx_predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                     rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    *scores = (rx_scores){.rows = rows.count, .width = rx_score_columns(&predictor->outcome)};
    RX_TRY(predictor->type->predict(arena, predictor, dataset, rows, findings, scores, error));
    rx_calibration_apply(arena, &predictor->calibration, scores);
    rx_scores_decide(arena, &predictor->outcome, predictor->threshold, scores);
    return RX_OK;
}

rx_status rx_predict_candidates(rx_arena *scratch, const rx_problem *problem, const rx_fit *fits,
                                size_t count, rx_rows rows, rx_score_receiver receive,
                                void *context, rx_error *error) {
    const rx_model_type *type = problem->type;
    if (type->predict_all)
        return type->predict_all(scratch, problem, fits, count, rows, receive, context, error);
    rx_predictor model = {
        .name = problem->model, .type = type, .outcome = problem->dataset->outcome};
    for (size_t i = 0; i < count; i++) {
        rx_arena *arena = rx_arena_new(scratch);
        rx_scores scores = {.rows = rows.count, .width = rx_score_columns(&model.outcome)};
        model.state = fits[i].state;
        RX_TRY(type->predict(arena, &model, problem->dataset, rows, NULL, &scores, error));
        receive(context, i, &scores);
        rx_arena_free(arena);
    }
    return RX_OK;
}

rx_wanted_columns rx_predictor_columns(rx_arena *arena, const rx_predictor *predictor) {
    rx_wanted_columns wanted = {0};
    if (predictor->type->columns)
        wanted = predictor->type->columns(arena, predictor->state);
    wanted.target = predictor->outcome.name;
    return wanted;
}
