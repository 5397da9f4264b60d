/* Streams a file through a saved model in batches, so that memory does not grow with its rows. */
#include "api/predict.h"

#include "api/rereadable.h"
#include "api/top_rows.h"
#include "base/parallel.h"
#include "config/overrides.h"
#include "data/checks/drift.h"
#include "data/stream.h"
#include "model/saved.h"
#include "report/tables/csv.h"
#include "report/tables/reason_cells.h"

#include <string.h>

typedef struct {
    rx_prediction_format format;
    size_t id_count;
    const rx_predict_options *options;
    rx_top_rows top; /* its limit is 0 if every row is written */
    rx_batch batch;
    rx_scores scores;
    rx_explainer explainer; /* of the same rows as the scores */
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
    size_t position = answers->positions[item], reasons = answers->options->reasons;
    if (reasons && position != RX_NONE && rx_scores_answer(&answers->scores, position))
        rx_reasons_put(out, &answers->explainer, &answers->scores, position, reasons);
    else
        for (size_t i = 0; i < rx_reason_cell_count(reasons); i++)
            rx_csv_text(out, "");
    for (size_t i = 0; i < answers->id_count; i++)
        rx_prediction_put_id(out, &answers->batch.copies[i], item);
    rx_csv_end_row(out);
}

static size_t cells_in_row(const scored_batch *answers) {
    return answers->format.width + rx_reason_cell_count(answers->options->reasons) +
           answers->id_count;
}

static rx_status prepare_reasons(rx_arena *arena, const rx_predictor *predictor, rx_rows rows,
                                 scored_batch *answers, rx_error *error) {
    if (!answers->options->reasons || rows.count == 0)
        return RX_OK;
    return predictor->type->explain(arena, predictor, answers->batch.dataset, rows,
                                    &answers->scores, &answers->explainer, error);
}

/* Rows rank by the raw score, which rises towards the class even where the shown one falls. */
static void offer_rows(scored_batch *answers) {
    const rx_scores *scores = &answers->scores;
    for (size_t item = 0; item < answers->batch.row_count; item++) {
        size_t position = answers->positions[item];
        if (position != RX_NONE && rx_scores_answer(scores, position))
            rx_top_rows_offer(&answers->top,
                              rx_shown_score(scores, rx_scores_shown(scores, position)),
                              answers->batch.first_row + item);
    }
}

/* A batch's cells do not outlast it, so those of its rows that are among the highest so far are
 * written as lines at once. No other row is explained. */
static rx_status keep_top_rows(rx_arena *arena, const rx_predictor *predictor,
                               scored_batch *answers, rx_error *error) {
    const rx_batch *batch = &answers->batch;
    rx_top_rows *top = &answers->top;
    offer_rows(answers);
    rx_top_row **kept = RX_NEW(arena, rx_top_row *, batch->row_count);
    for (size_t i = 0; i < top->count; i++)
        if (!top->items[i].line)
            kept[top->items[i].row - batch->first_row] = &top->items[i];
    uint32_t *index = RX_NEW(arena, uint32_t, batch->row_count);
    rx_rows rows = {.index = index};
    for (size_t item = 0; item < batch->row_count; item++)
        if (kept[item]) {
            index[rows.count] = (uint32_t)answers->positions[item];
            answers->positions[item] = rows.count++;
        }
    if (rows.count == 0)
        return RX_OK;
    RX_TRY(rx_predict(arena, predictor, batch->dataset, rows, NULL, &answers->scores, error));
    RX_TRY(prepare_reasons(arena, predictor, rows, answers, error));
    rx_text line = rx_text_new(arena);
    for (size_t item = 0; item < batch->row_count; item++)
        if (kept[item]) {
            rx_text_clear(&line);
            put_row(&line, answers, item);
            kept[item]->line = rx_strdup(top->arena, line.chars);
        }
    return RX_OK;
}

static void put_top_row(rx_text *out, const void *context, size_t item) {
    rx_text_put(out, ((const rx_top_rows *)context)->items[item].line);
}

/* Only its scores tell whether a model of any type ends in probabilities. */
static rx_status check_threshold(const scored_batch *answers, rx_error *error) {
    double threshold = answers->options->threshold;
    if (answers->scores.probability && (threshold < 0 || threshold > 1))
        return RX_INVALID_AT(error, (rx_place){.file = "runexp"},
                             "--threshold cannot be %g, since this model gives probabilities; give "
                             "a number from 0 to 1",
                             threshold);
    return RX_OK;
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
    RX_TRY(check_threshold(answers, error));
    if (answers->top.limit)
        return keep_top_rows(arena, predictor, answers, error);
    RX_TRY(prepare_reasons(arena, predictor, rows, answers, error));
    return rx_csv_write(csv, batch->row_count, cells_in_row(answers), put_row, answers, error);
}

static rx_status write_predictions(rx_arena *arena, const rx_predictor *predictor,
                                   const rx_predict_options *options, rx_stream *stream,
                                   rx_findings *findings, FILE *out, rx_error *error) {
    scored_batch answers = {.format = rx_prediction_format_of(arena, &predictor->outcome),
                            .options = options,
                            .top = {arena, options->top, 0, NULL},
                            .id_count = predictor->id_count};
    rx_prediction_format named = rx_format_with_reasons(arena, answers.format, options->reasons);
    const char *header = rx_prediction_header(arena, (const char *[]){"row", NULL}, &named,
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
    rx_top_rows_sort(&answers.top);
    RX_TRY(rx_csv_write(csv, answers.top.count, cells_in_row(&answers), put_top_row, &answers.top,
                        error));
    return rx_csv_finish(csv, error);
}

/* A saved model may list missing-value codes for columns that the file lacks. In --set, such a
 * column is a typing mistake. */
static rx_status check_missing_value_columns(rx_arena *arena, const rx_predict_request *request,
                                             const rx_stream *stream, rx_error *error) {
    rx_read_options given = {0};
    RX_TRY(rx_read_options_override(arena, request->overrides, request->override_count, &given,
                                    error));
    const rx_name_map maps[] = {given.missing_values, given.not_missing};
    for (size_t m = 0; m < RX_COUNT(maps); m++)
        for (size_t i = 0; i < maps[m].count; i++)
            if (maps[m].items[i].key.text)
                RX_TRY(rx_stream_require(stream, maps[m].items[i].key, error));
    return RX_OK;
}

static rx_status check_options(const rx_predict_request *request, const rx_predictor *predictor,
                               rx_error *error) {
    rx_place place = {.file = request->model_path};
    if (request->options.has_threshold && predictor->outcome.kind != RX_TWO_CLASSES)
        return RX_INVALID_AT(
            error, place, "--threshold needs two classes, and this model predicts %s; leave it out",
            predictor->outcome.kind == RX_REGRESSION ? "a number" : "the likeliest of more");
    if (request->options.reasons && !predictor->type->explain)
        return RX_INVALID_AT(
            error, place, "a model of the type %s cannot explain its scores; leave --explain out",
            predictor->type->name);
    if (request->options.reasons && predictor->type->learn_means && !predictor->means.values)
        return RX_INVALID_AT(error, place,
                             "--explain needs the means of the training rows, and this model was "
                             "saved without them; run its experiment again with this runexp, and "
                             "use the model that it saves");
    return RX_OK;
}

static bool is_copied(const rx_predictor *predictor, const char *name) {
    for (size_t i = 0; i < predictor->id_count; i++)
        if (strcmp(predictor->ids[i], name) == 0)
            return true;
    return false;
}

/* The model's own id columns may be absent from the file, but not those of --id. */
static rx_status copy_ids(rx_arena *arena, const rx_predict_options *options, rx_stream *stream,
                          rx_predictor *predictor, rx_error *error) {
    for (size_t i = 0; i < options->id_count; i++) {
        RX_TRY(rx_stream_require(stream, (rx_name){options->ids[i], {.file = "--id"}}, error));
        if (!is_copied(predictor, options->ids[i]))
            *RX_PUSH(arena, predictor->ids, predictor->id_count) = options->ids[i];
    }
    RX_TRY(rx_stream_copy(stream, predictor->ids, &predictor->id_count, error));
    for (size_t i = 0; i < options->id_count; i++)
        if (!is_copied(predictor, options->ids[i]))
            return RX_INVALID_AT(error, (rx_place){.file = "--id"},
                                 "\"%s\" cannot be copied; give the name of a column as the file's "
                                 "header has it",
                                 options->ids[i]);
    return RX_OK;
}

/* Reads all of the input in order to count its rows. The second reading raises the findings. */
static rx_status count_top_share(rx_arena *arena, const char *path, const rx_predictor *predictor,
                                 rx_predict_options *options, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_findings ignored = {.arena = scratch};
    rx_stream *stream;
    RX_TRY(rx_stream_open(scratch, path, &predictor->read, rx_predictor_columns(scratch, predictor),
                          &ignored, &stream, error));
    rx_predictor trial = *predictor;
    trial.ids = rx_copy(scratch, trial.ids, trial.id_count, sizeof *trial.ids);
    RX_TRY(copy_ids(scratch, options, stream, &trial, error));
    size_t rows = 0;
    for (rx_batch batch = {.row_count = 1}; batch.row_count > 0; rows += batch.row_count) {
        rx_arena *cells = rx_arena_new(scratch);
        RX_TRY(rx_stream_next(cells, stream, &batch, error));
        rx_arena_free(cells);
    }
    rx_arena_free(scratch);
    /* Rounding can leave a whole number of rows just below itself; the factor makes up for that. */
    options->top = rx_max(1, (size_t)((double)rows * options->top_percent / 100 * (1 + 1e-14)));
    return rx_rewind_input(path, error);
}

rx_status rx_predict_file(rx_arena *arena, const rx_predict_request *request, FILE *out,
                          rx_error *error) {
    rx_predictor *predictor;
    RX_TRY(rx_predictor_load(arena, request->model_path, &predictor, error));
    RX_TRY(check_options(request, predictor, error));
    rx_predict_options options = request->options;
    if (options.has_threshold)
        predictor->threshold = options.threshold;
    rx_read_options *other = rx_options_for_other_formats(arena, &predictor->read);
    rx_data_format trained = predictor->read.format;
    RX_TRY(
        rx_read_options_override(arena, request->overrides, request->override_count, other, error));
    RX_TRY(rx_read_options_override(arena, request->overrides, request->override_count,
                                    &predictor->read, error));
    predictor->read.format = trained;
    predictor->read.for_other_formats = other;
    const char *path = request->data_path;
    if (options.top_percent > 0) {
        RX_TRY(rx_make_rereadable(arena, &path, error));
        RX_TRY(count_top_share(arena, path, predictor, &options, error));
    }
    rx_stream *stream;
    rx_findings findings = {.arena = arena};
    RX_TRY(rx_stream_open(arena, path, &predictor->read, rx_predictor_columns(arena, predictor),
                          &findings, &stream, error));
    RX_TRY(check_missing_value_columns(arena, request, stream, error));
    rx_drift *drift = rx_drift_new(arena, predictor->profile);
    rx_stream_compare(stream, drift);
    RX_TRY(copy_ids(arena, &options, stream, predictor, error));
    RX_TRY(write_predictions(arena, predictor, &options, stream, &findings, out, error));
    /* Only the first finding about an unseen level is kept. That of the drift check goes first,
     * because it says how many rows have one. */
    rx_findings of_scoring = findings;
    findings = (rx_findings){.arena = arena};
    rx_drift_check(drift, &findings);
    rx_findings_merge(&findings, &of_scoring);
    for (size_t i = 0; request->listener.finding && i < findings.count; i++)
        request->listener.finding(request->listener.context, &findings.items[i]);
    return RX_OK;
}
