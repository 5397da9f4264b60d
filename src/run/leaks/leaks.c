/* Runs the searches for leaks, and holds the simplest: that for a feature that counts the rows. */
#include "run/leaks/leaks.h"

#include <math.h>

static void list_features(rx_leak_search *search) {
    const rx_dataset *dataset = search->dataset;
    bool *used = RX_NEW(search->scratch, bool, dataset->column_count);
    for (size_t model = 0; model < search->results->model_count; model++) {
        const rx_feature_plan *plan = search->results->models[model].spec->plan;
        size_t planned = 0;
        const rx_column *const *columns = plan ? rx_feature_plan_columns(plan, &planned) : NULL;
        for (size_t i = 0; i < planned; i++)
            used[columns[i] - dataset->columns] = true;
    }
    for (size_t i = 0; i < dataset->column_count; i++)
        if (used[i])
            *RX_PUSH(search->scratch, search->features, search->feature_count) =
                &dataset->columns[i];
}

/* The range is measured against the file's rows, so that rows left out count as no skips. */
bool rx_counts_rows(const rx_dataset *dataset, const rx_column *column) {
    enum { FEWEST_ROWS = 50 };
    const double most_per_row = 1.25;
    if (dataset->own_rows < FEWEST_ROWS || column->kind != RX_COLUMN_NUMBER)
        return false;
    double first = NAN, latest = -INFINITY;
    size_t filled = 0;
    for (size_t row = 0; row < dataset->own_rows; row++) {
        double value = rx_number_at(column, row);
        if (isnan(value))
            continue;
        if (value <= latest || value != floor(value))
            return false;
        first = filled++ ? first : value;
        latest = value;
    }
    return (double)filled * most_per_row >= (double)dataset->own_rows &&
           latest - first < most_per_row * (double)rx_row_number(dataset, dataset->own_rows - 1);
}

static void find_row_counters(const rx_leak_search *search) {
    if (search->dataset->outcome.kind == RX_REGRESSION)
        return;
    for (size_t i = 0; i < search->feature_count; i++) {
        const rx_column *column = search->features[i];
        if (rx_counts_rows(search->dataset, column))
            rx_findings_add(search->findings, RX_FINDING_ROW_COUNTER_SUSPECTED, NULL, column->name,
                            "the feature '%s' counts the rows, so a model can learn the order of "
                            "the file, which gives the class away wherever the file is sorted; "
                            "unless it measures something, add it to 'data.ignore'",
                            column->name);
    }
}

void rx_find_leaks(rx_arena *arena, rx_results *results) {
    rx_leak_search search = {rx_arena_new(arena), results, results->dataset,
                             .findings = &results->findings};
    list_features(&search);
    rx_find_target_leaks(&search);
    find_row_counters(&search);
    if (results->experiment->validation.method != RX_VALIDATE_NONE) {
        rx_find_repeated_rows(&search);
        rx_find_repeated_subjects(&search);
    }
    rx_arena_free(search.scratch);
}
