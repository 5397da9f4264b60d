/* predictions.csv, by model, repeat, fold and row. */
#include "base/files.h"
#include "report/tables/csv.h"
#include "report/tables/prediction_cells.h"
#include "report/tables/tables.h"

/* One model's answers in one fold. */
typedef struct {
    const rx_dataset *dataset;
    rx_answer_format format;
    rx_rows rows;
    const rx_scores *scores;
    rx_text start;  /* the cells model, repeat and fold */
    rx_text answer; /* where every row has the same one */
} fold_answers;

static const char *header_of(rx_arena *arena, const rx_dataset *dataset,
                             const rx_answer_format *format) {
    static const char *const leading[] = {"model", "repeat", "fold", "row", "actual", NULL};
    return rx_answer_header(arena, leading, format, rx_id_names(arena, dataset), dataset->id_count);
}

static void put_prediction(rx_text *out, const void *context, size_t position) {
    const fold_answers *fold = context;
    const rx_dataset *dataset = fold->dataset;
    size_t row = rx_row_at(fold->rows, position);
    rx_text_append(out, fold->start.chars, fold->start.length);
    rx_csv_count(out, rx_row_number(dataset, row));
    if (dataset->outcome.classes > 0)
        rx_answer_put_label(out, &fold->format, dataset->truth.labels[row]);
    else
        rx_csv_number(out, dataset->truth.values[row]);
    if (fold->scores->constant)
        rx_text_append(out, fold->answer.chars, fold->answer.length);
    else
        rx_answer_put(out, &fold->format, fold->scores, position);
    for (size_t i = 0; i < dataset->id_count; i++)
        rx_answer_put_id(out, dataset->ids[i], row);
    rx_csv_end_row(out);
}

rx_status rx_predictions_write(rx_arena *scratch, const rx_results *results, const char *folder,
                               rx_error *error) {
    const rx_dataset *dataset = results->dataset;
    fold_answers answers = {.dataset = dataset,
                            .format = rx_answer_format_of(scratch, &dataset->outcome),
                            .start = rx_text_new(scratch),
                            .answer = rx_text_new(scratch)};
    rx_csv *csv = rx_csv_at(scratch, rx_path_join(scratch, folder, "predictions.csv"),
                            header_of(scratch, dataset, &answers.format));
    size_t cells = 1 + answers.format.width + dataset->id_count;
    for (size_t m = 0; m < results->model_count; m++) {
        for (size_t f = 0; f < results->fold_count; f++) {
            const rx_fold *fold = &results->folds[f];
            answers.rows = fold->test;
            answers.scores = &results->models[m].scores[f];
            rx_text_clear(&answers.start);
            rx_csv_text(&answers.start, results->models[m].spec->name);
            rx_csv_count(&answers.start, fold->repeat + 1);
            rx_csv_text(&answers.start, fold->label);
            rx_text_clear(&answers.answer);
            if (answers.scores->constant)
                rx_answer_put(&answers.answer, &answers.format, answers.scores, 0);
            RX_TRY(rx_csv_write(csv, fold->test.count, cells, put_prediction, &answers, error));
        }
    }
    return rx_csv_finish(csv, error);
}
