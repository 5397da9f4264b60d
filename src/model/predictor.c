#include "model/predictor.h"

#include <math.h>

rx_scores rx_predict_from_margins(rx_arena *arena, const rx_predictor *predictor,
                                  const double *margins, size_t rows) {
    rx_scores scores = {.rows = rows, .width = rx_score_runs(&predictor->outcome)};
    predictor->type->score(arena, &predictor->fit, &predictor->outcome, margins, &scores);
    rx_calibration_apply(arena, &predictor->calibration, &scores);
    rx_scores_decide(arena, &predictor->outcome, predictor->threshold, &scores);
    return scores;
}

static rx_status check_given(const rx_predictor *predictor, const rx_dataset *dataset,
                             const rx_column *column, rx_rows rows, rx_error *error) {
    bool probabilities = predictor->fit.parameters[0] != 0;
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i);
        double value = rx_number_at(column, row);
        if (isnan(value) || (probabilities && (value < 0 || value > 1)))
            return RX_INVALID_AT(
                error, (rx_place){.file = dataset->sources[row >= dataset->own_rows].path},
                "row %zu has no %s in the column '%s'; the model '%s' needs one",
                rx_row_number(dataset, row), probabilities ? "probability from 0 to 1" : "score",
                column->name, predictor->name);
    }
    return RX_OK;
}

static rx_status read_margins(rx_arena *arena, const rx_predictor *predictor,
                              const rx_dataset *dataset, rx_rows rows, const double **margins,
                              rx_error *error) {
    double *copy = NULL;
    for (size_t run = 0; run < predictor->fit.outputs; run++) {
        const rx_column *column;
        RX_TRY(
            rx_dataset_column(dataset, (rx_name){.text = predictor->columns[run]}, &column, error));
        RX_TRY(check_given(predictor, dataset, column, rows, error));
        if (predictor->fit.outputs == 1 && !rows.index && column->numbers) {
            *margins = column->numbers + rows.first;
            break;
        }
        if (!copy)
            *margins = copy = RX_NEW(arena, double, predictor->fit.outputs *rows.count);
        for (size_t i = 0; i < rows.count; i++)
            copy[run * rows.count + i] = rx_number_at(column, rx_row_at(rows, i));
    }
    return RX_OK;
}

rx_status rx_predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                     rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    const double *margins = NULL;
    if (predictor->columns) {
        RX_TRY(read_margins(arena, predictor, dataset, rows, &margins, error));
    } else if (predictor->transform) {
        const rx_linear_fit *fit = &predictor->fit;
        double *computed = RX_NEW(arena, double, fit->outputs *rows.count);
        rx_arena *scratch = rx_arena_new(arena);
        RX_TRY(rx_transform_apply(predictor->transform, dataset, rows, fit->beta, fit->outputs,
                                  computed, findings, scratch, error));
        rx_arena_free(scratch);
        margins = computed;
    }
    *scores = rx_predict_from_margins(arena, predictor, margins, rows.count);
    return RX_OK;
}

rx_wanted_columns rx_predictor_columns(rx_arena *arena, const rx_predictor *predictor) {
    if (predictor->transform) {
        rx_wanted_columns inputs = rx_transform_columns(arena, predictor->transform);
        inputs.target = predictor->outcome.name;
        return inputs;
    }
    size_t count = predictor->columns ? predictor->fit.outputs : 0;
    rx_wanted_column *wanted = RX_NEW(arena, rx_wanted_column, count);
    for (size_t i = 0; i < count; i++)
        wanted[i] = (rx_wanted_column){.name = predictor->columns[i], .kind = RX_COLUMN_NUMBER};
    return (rx_wanted_columns){wanted, count, predictor->outcome.name};
}
