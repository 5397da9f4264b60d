/* predictions.csv, by model, repeat, fold and row. */
#include "base/files.h"
#include "report/tables/csv.h"
#include "report/tables/prediction_cells.h"
#include "report/tables/tables.h"

/* One model's predictions in one fold. */
typedef struct {
    const rx_dataset *dataset;
    rx_prediction_format format;
    rx_rows rows;
    const rx_scores *scores;
    rx_text start;          /* the cells model, repeat and fold */
    rx_text constant_cells; /* the prediction's cells, if every row has the same */
} fold_predictions;

static void put_prediction(rx_text *out, const void *context, size_t position) {
    const fold_predictions *fold = context;
    const rx_dataset *dataset = fold->dataset;
    size_t row = rx_row_at(fold->rows, position);
    rx_text_append(out, fold->start.chars, fold->start.length);
    rx_csv_count(out, rx_row_number(dataset, row));
    if (dataset->outcome.kind != RX_REGRESSION)
        rx_prediction_put_label(out, &fold->format, dataset->truth.labels[row]);
    else
        rx_csv_number(out, dataset->truth.values[row]);
    if (fold->scores->constant)
        rx_text_append(out, fold->constant_cells.chars, fold->constant_cells.length);
    else
        rx_prediction_put(out, &fold->format, fold->scores, position);
    for (size_t i = 0; i < dataset->id_count; i++)
        rx_prediction_put_id(out, dataset->ids[i], row);
    rx_csv_end_row(out);
}

rx_status rx_predictions_write(rx_arena *scratch, const rx_results *results, const char *folder,
                               rx_error *error) {
    const rx_dataset *dataset = results->dataset;
    fold_predictions predictions = {.dataset = dataset,
                                    .format = rx_prediction_format_of(scratch, &dataset->outcome),
                                    .start = rx_text_new(scratch),
                                    .constant_cells = rx_text_new(scratch)};
    static const char *const leading[] = {"model", "repeat", "fold", "row", "actual", NULL};
    const char *header = rx_prediction_header(scratch, leading, &predictions.format,
                                              rx_id_names(scratch, dataset), dataset->id_count);
    rx_csv *csv = rx_csv_of_report(scratch, rx_path_join(scratch, folder, "predictions.csv"),
                                   header, results->experiment->report.bom);
    size_t cells = 1 + predictions.format.width + dataset->id_count;
    for (size_t m = 0; m < results->model_count; m++) {
        for (size_t f = 0; f < results->fold_count; f++) {
            const rx_fold *fold = &results->all_folds[f];
            predictions.rows = fold->test;
            predictions.scores = &results->models[m].all_scores[f];
            rx_text_clear(&predictions.start);
            rx_csv_text(&predictions.start, results->models[m].spec->name);
            rx_csv_count(&predictions.start, fold->repeat + 1);
            rx_csv_text(&predictions.start, fold->label);
            rx_text_clear(&predictions.constant_cells);
            if (predictions.scores->constant)
                rx_prediction_put(&predictions.constant_cells, &predictions.format,
                                  predictions.scores, 0);
            RX_TRY(rx_csv_write(csv, fold->test.count, cells, put_prediction, &predictions, error));
        }
    }
    return rx_csv_finish(csv, error);
}
