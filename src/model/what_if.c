/* Scores rows with one column's cells replaced. */
#include "model/what_if.h"

#include <math.h>

struct rx_what_if {
    rx_arena *arena, *latest; /* the second holds the latest scores */
    const rx_predictor *predictor;
    const rx_dataset *dataset;
    rx_rows rows;
    void *prepared; /* by a type that has `predict_replaced` */
    /* The new cells, at their rows' places in the dataset. The other places are never read. */
    double *numbers;
    int32_t *codes;
};

rx_status rx_what_if_make(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                          rx_rows rows, rx_what_if **what_if, rx_error *error) {
    rx_what_if *made = *what_if = RX_NEW(arena, rx_what_if, 1);
    *made = (rx_what_if){arena,
                         rx_arena_new(arena),
                         predictor,
                         dataset,
                         rows,
                         .numbers = RX_NEW(arena, double, dataset->rows),
                         .codes = RX_NEW(arena, int32_t, dataset->rows)};
    if (!predictor->type->predict_replaced)
        return RX_OK;
    return predictor->type->prepare_replacing(arena, predictor, dataset, rows, &made->prepared,
                                              error);
}

static rx_column replaced_column(const rx_what_if *what_if, const rx_column *column,
                                 rx_replacement with) {
    rx_rows rows = what_if->rows;
    rx_column replaced = *column;
    if (column->kind == RX_COLUMN_NUMBER) {
        for (size_t i = 0; i < rows.count; i++)
            what_if->numbers[rx_row_at(rows, i)] =
                with.donors ? rx_number_at(column, with.donors[i]) : with.number;
        replaced.numbers = what_if->numbers;
        replaced.bytes = NULL;
        replaced.fixed = NULL;
        replaced.missing_count += !with.donors && isnan(with.number);
    } else {
        for (size_t i = 0; i < rows.count; i++)
            what_if->codes[rx_row_at(rows, i)] =
                with.donors ? column->codes[with.donors[i]] : with.level;
        replaced.codes = what_if->codes;
        replaced.missing_count += !with.donors && with.level == RX_MISSING_LEVEL;
    }
    return replaced;
}

static rx_dataset changed_dataset(rx_arena *arena, const rx_dataset *dataset,
                                  const rx_column *column, const rx_column *cells) {
    rx_dataset changed = *dataset;
    changed.columns = rx_copy(arena, dataset->columns, dataset->column_count, sizeof *column);
    changed.columns[column - dataset->columns] = *cells;
    return changed;
}

rx_status rx_what_if_gradient(rx_what_if *what_if, const rx_column *column,
                              rx_replacement replacement, const double *weights, double *gradients,
                              rx_error *error) {
    rx_arena *scratch = rx_arena_new(what_if->arena);
    rx_column replaced = replaced_column(what_if, column, replacement);
    rx_dataset changed = changed_dataset(scratch, what_if->dataset, column, &replaced);
    RX_TRY(what_if->predictor->type->gradient(scratch, what_if->predictor, &changed, what_if->rows,
                                              weights, gradients, error));
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_what_if_scores(rx_what_if *what_if, const rx_column *column,
                            rx_replacement replacement, rx_scores *scores, rx_error *error) {
    const rx_predictor *predictor = what_if->predictor;
    rx_arena_free(what_if->latest);
    rx_arena *arena = what_if->latest = rx_arena_new(what_if->arena);
    rx_column replaced = replaced_column(what_if, column, replacement);
    *scores =
        (rx_scores){.rows = what_if->rows.count, .width = rx_score_columns(&predictor->outcome)};
    if (what_if->prepared) {
        predictor->type->predict_replaced(arena, predictor, what_if->prepared, column, &replaced,
                                          scores);
    } else {
        rx_dataset changed = changed_dataset(arena, what_if->dataset, column, &replaced);
        RX_TRY(predictor->type->predict(arena, predictor, &changed, what_if->rows, NULL, scores,
                                        error));
    }
    rx_calibration_apply(arena, &predictor->calibration, scores);
    return RX_OK;
}
