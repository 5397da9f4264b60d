/* Keeps the held-out rows whose score is not a number out of the metrics. */
#include "run/unanswered.h"

/* Marks the rows that a model has no answer for in `skipped`, which is made at the first. */
static void mark_unanswered(rx_arena *arena, rx_results *results, size_t model, bool **skipped) {
    const rx_dataset *dataset = results->dataset;
    bool *seen = NULL; /* repeats hold a row out several times */
    size_t count = 0, first = RX_NONE;
    for (size_t fold = 0; fold < results->fold_count; fold++) {
        const rx_scores *scores = &results->models[model].scores[fold];
        if (scores->constant || rx_scores_answer_all(scores))
            continue;
        for (size_t i = 0; i < scores->rows; i++) {
            if (rx_scores_answer(scores, i))
                continue;
            seen = seen ? seen : RX_NEW(arena, bool, dataset->rows);
            *skipped = *skipped ? *skipped : RX_NEW(arena, bool, dataset->rows);
            size_t row = rx_row_at(results->folds[fold].test, i);
            count += !seen[row];
            seen[row] = (*skipped)[row] = true;
            first = row < first ? row : first;
        }
    }
    if (count)
        rx_findings_add(&results->findings, RX_FINDING_ROWS_LEFT_OUT,
                        results->models[model].spec->name, NULL,
                        "the score is not a number in %zu held-out row%s (first in row %zu), so "
                        "there is no prediction there, and all models are measured on the other "
                        "rows; look for values far beyond those of the training rows",
                        count, count == 1 ? "" : "s", rx_row_number(dataset, first));
}

rx_status rx_set_aside_unanswered(rx_arena *arena, rx_results *results, rx_error *error) {
    bool *skipped = NULL;
    results->all_folds = results->folds;
    for (size_t m = 0; m < results->model_count; m++) {
        results->models[m].all_scores = results->models[m].scores;
        mark_unanswered(arena, results, m, &skipped);
    }
    if (!skipped)
        return RX_OK;
    rx_fold *folds = rx_copy(arena, results->folds, results->fold_count, sizeof *folds);
    results->folds = folds;
    for (size_t m = 0; m < results->model_count; m++)
        results->models[m].scores = RX_NEW(arena, rx_scores, results->fold_count);
    for (size_t fold = 0; fold < results->fold_count; fold++) {
        rx_rows test = folds[fold].test;
        uint32_t *rows = RX_NEW(arena, uint32_t, test.count);
        uint32_t *positions = RX_NEW(arena, uint32_t, test.count);
        size_t count = 0;
        for (size_t i = 0; i < test.count; i++)
            if (!skipped[rx_row_at(test, i)]) {
                rows[count] = (uint32_t)rx_row_at(test, i);
                positions[count++] = (uint32_t)i;
            }
        if (count == 0)
            return RX_INVALID_AT(error, RX_NOWHERE,
                                 "no held-out row of fold %s has a score that is a number from "
                                 "every model; look for values far beyond the others in its rows",
                                 folds[fold].label);
        folds[fold].test = (rx_rows){rows, .count = count};
        for (size_t m = 0; m < results->model_count; m++)
            results->models[m].scores[fold] = rx_scores_of_rows(
                arena, &results->models[m].all_scores[fold], (rx_rows){positions, .count = count});
    }
    return RX_OK;
}
