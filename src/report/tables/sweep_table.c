/* sweep.csv: every metric, with one row for each run and model. */
#include "base/files.h"
#include "report/sweep_summary.h"
#include "report/tables/csv.h"
#include "report/tables/tables.h"

#include <math.h>

typedef struct {
    const rx_sweep_results *sweep;
    const rx_metric **metrics; /* those that any run has, since a sweep may change the classes */
    size_t metric_count;
} sweep_table;

static void put_sweep_run(rx_text *out, const void *context, size_t item) {
    const sweep_table *table = context;
    const rx_sweep_run *run = &table->sweep->runs[item];
    for (size_t m = 0; m < run->model_count; m++) {
        rx_csv_count(out, item + 1);
        for (size_t k = 0; k < table->sweep->experiment->sweep_key_count; k++)
            rx_csv_text(out, run->values[k]);
        rx_csv_text(out, run->models[m]);
        for (size_t i = 0; i < table->metric_count; i++) {
            const rx_measure *measure = rx_sweep_measure(run, m, table->metrics[i]);
            rx_csv_number(out, measure ? measure->value : NAN);
        }
        rx_csv_end_row(out);
    }
}

rx_status rx_sweep_table_write(rx_arena *scratch, const rx_sweep_results *sweep, const char *folder,
                               rx_error *error) {
    const rx_experiment *experiment = sweep->experiment;
    rx_text header = rx_text_new(scratch);
    rx_csv_text(&header, "run");
    for (size_t k = 0; k < experiment->sweep_key_count; k++)
        rx_csv_text(&header, experiment->sweep_keys[k]);
    rx_csv_text(&header, "model");

    sweep_table table = {.sweep = sweep};
    const rx_metric *metric;
    for (size_t i = 0; (metric = rx_metric_at(i)); i++) {
        bool present = false;
        for (size_t r = 0; r < experiment->sweep_runs && !present; r++)
            present = rx_sweep_measure(&sweep->runs[r], 0, metric) != NULL;
        if (present) {
            *RX_PUSH(scratch, table.metrics, table.metric_count) = metric;
            rx_csv_text(&header, metric->name);
        }
    }
    rx_csv_end_row(&header);

    rx_csv *csv = rx_csv_of_report(scratch, rx_path_join(scratch, folder, "sweep.csv"),
                                   header.chars, experiment->report.bom);
    size_t cells = sweep->runs[0].model_count * table.metric_count;
    RX_TRY(rx_csv_write(csv, experiment->sweep_runs, cells, put_sweep_run, &table, error));
    return rx_csv_finish(csv, error);
}
