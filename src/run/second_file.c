/* Runs the checks on new rows over a run's second file, once for each column that models read. */
#include "run/second_file.h"

#include "data/checks/drift.h"
#include "run/columns_read.h"

void rx_check_second_file(rx_arena *arena, rx_profile profile, rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    if (dataset->rows == dataset->own_rows)
        return;
    rx_arena *scratch = rx_arena_new(arena);
    rx_wanted_columns columns = rx_columns_wanted(scratch, results->models, results->model_count);
    rx_drift *drift = rx_drift_new(scratch, rx_profile_select(scratch, profile, dataset, columns));
    rx_drift_add(drift, dataset, 1);
    rx_drift_check(drift, &results->findings);
    rx_arena_free(scratch);
}
