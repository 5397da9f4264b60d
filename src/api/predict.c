/* Streams a file through a saved model in batches, so that memory does not grow with its rows. */
#include "api/predict.h"

#include "config/overrides.h"
#include "data/checks/drift.h"
#include "data/stream.h"
#include "model/saved.h"
#include "report/tables/csv.h"
#include "report/tables/prediction_cells.h"

typedef struct {
    rx_prediction_format format;
    size_t id_count;
    rx_batch batch;
    rx_scores scores;
    size_t *positions; /* of each row of the file among the scores; RX_NONE if it was dropped */
    size_t unanswered, first_unanswered; /* rows of all batches whose score is not a number */
} scored_batch;

static size_t *positions_of(rx_arena *arena, const rx_batch *batch) {
    const rx_dataset *dataset = batch->dataset;
    bool complete = dataset->rows == batch->row_count;
    size_t *positions = RX_NEW(arena, size_t, batch->row_count);
    for (size_t i = 0; i < batch->row_count; i++)
        positions[i] = complete ? i : RX_NONE;
    for (size_t row = 0; !complete && row < dataset->rows; row++)
        positions[rx_row_number(dataset, row) - batch->first_row] = row;
    return positions;
}

static void put_row(rx_text *out, const void *context, size_t item) {
    const scored_batch *answers = context;
    rx_csv_count(out, answers->batch.first_row + item);
    if (answers->positions[item] == RX_NONE)
        rx_prediction_put_none(out, &answers->format);
    else
        rx_prediction_put(out, &answers->format, &answers->scores, answers->positions[item]);
    for (size_t i = 0; i < answers->id_count; i++)
        rx_prediction_put_id(out, &answers->batch.copies[i], item);
    rx_csv_end_row(out);
}

static rx_status write_batch(rx_arena *arena, const rx_predictor *predictor, scored_batch *answers,
                             rx_findings *findings, rx_csv *csv, rx_error *error) {
    const rx_batch *batch = &answers->batch;
    rx_rows rows = {.count = batch->dataset->rows};
    if (rows.count > 0)
        RX_TRY(
            rx_predict(arena, predictor, batch->dataset, rows, findings, &answers->scores, error));
    for (size_t row = 0; row < rows.count; row++)
        if (!rx_scores_answer(&answers->scores, row) && answers->unanswered++ == 0)
            answers->first_unanswered = rx_row_number(batch->dataset, row);
    answers->positions = positions_of(arena, batch);
    return rx_csv_write(csv, batch->row_count, answers->format.width + answers->id_count, put_row,
                        answers, error);
}

static rx_status write_predictions(rx_arena *arena, const rx_predictor *predictor,
                                   rx_stream *stream, rx_findings *findings, FILE *out,
                                   rx_error *error) {
    scored_batch answers = {.format = rx_prediction_format_of(arena, &predictor->outcome),
                            .id_count = predictor->id_count};
    const char *header = rx_prediction_header(arena, (const char *[]){"row", NULL}, &answers.format,
                                              predictor->ids, predictor->id_count);
    rx_csv *csv = rx_csv_into(arena, out, "the predictions", header);

    do {
        rx_arena *scratch = rx_arena_new(arena);
        RX_TRY(rx_stream_next(scratch, stream, &answers.batch, error));
        if (answers.batch.row_count > 0)
            RX_TRY(write_batch(scratch, predictor, &answers, findings, csv, error));

        rx_arena_free(scratch);
    } while (answers.batch.row_count > 0);

    if (answers.unanswered)
        rx_findings_add(findings, RX_FINDING_ROWS_LEFT_OUT, predictor->name, NULL,
                        "the score is not a number in %zu row%s (first in row %zu), so there is no "
                        "prediction there; look for values far beyond those of the training rows",
                        answers.unanswered, answers.unanswered == 1 ? "" : "s",
                        answers.first_unanswered);
    RX_TRY(rx_csv_begin(csv, error));
    return rx_csv_finish(csv, error);
}

/* A saved model may list missing-value codes for columns that the file lacks. In --set, such a
 * column is a typing mistake. */
static rx_status check_missing_value_columns(rx_arena *arena, const rx_predict_request *request,
                                             const rx_stream *stream, rx_error *error) {
    rx_read_options given = {0};
    RX_TRY(rx_read_options_override(arena, request->overrides, request->override_count, &given,
                                    error));
    for (size_t i = 0; i < given.missing_values.count; i++)
        if (given.missing_values.items[i].key.text)
            RX_TRY(rx_stream_require(stream, given.missing_values.items[i].key, error));
    for (size_t i = 0; i < given.not_missing.count; i++)
        if (given.not_missing.items[i].key.text)
            RX_TRY(rx_stream_require(stream, given.not_missing.items[i].key, error));
    return RX_OK;
}

rx_status rx_predict_file(rx_arena *arena, const rx_predict_request *request, FILE *out,
                          rx_error *error) {
    rx_predictor *predictor;
    RX_TRY(rx_predictor_load(arena, request->model_path, &predictor, error));
    rx_read_options *other = rx_options_for_other_formats(arena, &predictor->read);
    rx_data_format trained = predictor->read.format;
    RX_TRY(
        rx_read_options_override(arena, request->overrides, request->override_count, other, error));
    RX_TRY(rx_read_options_override(arena, request->overrides, request->override_count,
                                    &predictor->read, error));
    predictor->read.format = trained;
    predictor->read.for_other_formats = other;
    rx_stream *stream;
    rx_findings findings = {.arena = arena};
    RX_TRY(rx_stream_open(arena, request->data_path, &predictor->read,
                          rx_predictor_columns(arena, predictor), &findings, &stream, error));
    RX_TRY(check_missing_value_columns(arena, request, stream, error));
    rx_drift *drift = rx_drift_new(arena, predictor->profile);
    rx_stream_compare(stream, drift);
    RX_TRY(rx_stream_copy(stream, predictor->ids, &predictor->id_count, error));
    RX_TRY(write_predictions(arena, predictor, stream, &findings, out, error));
    /* The comparison counts the rows with an unseen level, so it goes before the scoring's word. */
    rx_findings of_scoring = findings;
    findings = (rx_findings){.arena = arena};
    rx_drift_check(drift, &findings);
    rx_findings_merge(&findings, &of_scoring);
    for (size_t i = 0; request->listener.finding && i < findings.count; i++)
        request->listener.finding(request->listener.context, &findings.items[i]);
    return RX_OK;
}
