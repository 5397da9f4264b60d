/* Runs the checks on new rows over a run's second file, once for each column that models read. */
#include "run/second_file.h"

#include "base/dictionary.h"
#include "data/checks/drift.h"

#include <string.h>

static rx_wanted_columns columns_of_all_models(rx_arena *arena, const rx_results *results) {
    rx_dictionary *names = rx_dictionary_new(arena);
    rx_wanted_column *all = NULL;
    size_t count = 0;
    for (size_t m = 0; m < results->model_count; m++) {
        rx_wanted_columns columns = rx_predictor_columns(arena, results->models[m].predictor);
        for (size_t i = 0; i < columns.count; i++) {
            const char *name = columns.items[i].name;
            if (rx_dictionary_add(names, name, strlen(name)) == count)
                *RX_PUSH(arena, all, count) = columns.items[i];
        }
    }
    return (rx_wanted_columns){.items = all, .count = count};
}

void rx_check_second_file(rx_arena *arena, rx_profile profile, rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    if (dataset->rows == dataset->own_rows)
        return;
    rx_arena *scratch = rx_arena_new(arena);
    rx_wanted_columns columns = columns_of_all_models(scratch, results);
    rx_drift *drift = rx_drift_new(scratch, rx_profile_select(scratch, profile, dataset, columns));
    rx_drift_add(drift, dataset, 1);
    rx_drift_check(drift, &results->findings);
    rx_arena_free(scratch);
}
