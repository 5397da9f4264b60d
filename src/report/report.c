#include "report/report.h"

#include "base/files.h"
#include "report/html/page.h"
#include "report/publish/run_record.h"
#include "report/tables/tables.h"
#include "run/tasks/schedule.h"

#include <string.h>

static rx_status write_text(rx_arena *scratch, const char *folder, const char *file,
                            const char *text, rx_error *error) {
    return rx_write_file(rx_path_join(scratch, folder, file), text, strlen(text), error);
}

static rx_status write_models(rx_arena *scratch, const rx_results *results, const char *folder,
                              rx_error *error) {
    const char *models = rx_path_join(scratch, folder, "models");
    RX_TRY(rx_make_folder(scratch, models, error));
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        const char *file = rx_format(scratch, "%s.yaml", model->file_name);
        RX_TRY(write_text(scratch, models, file, model->saved, error));
    }
    return RX_OK;
}

/* What a single run and a sweep both have. */
static rx_status write_setup(rx_arena *scratch, const rx_experiment *experiment,
                             const rx_findings *findings, const char *folder,
                             const char *destination, rx_error *error) {
    RX_TRY(rx_findings_write(scratch, findings, folder, error));
    return write_text(scratch, folder, "experiment.yaml",
                      rx_experiment_yaml(scratch, experiment, destination), error);
}

static void add_timing(rx_arena *arena, rx_results *results, const char *stage, double start) {
    rx_timing *timings = RX_NEW(arena, rx_timing, results->timing_count + 1);
    for (size_t i = 0; i < results->timing_count; i++)
        timings[i] = results->timings[i];
    timings[results->timing_count++] = (rx_timing){stage, rx_seconds_now() - start};
    results->timings = timings;
}

rx_status rx_report_write(rx_arena *arena, rx_results *results, const char *folder,
                          const char *destination, bool *gnuplot_hangs, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    double start = rx_seconds_now();
    RX_TRY(rx_tables_write(scratch, results, folder, error));
    if (results->experiment->report.predictions)
        RX_TRY(rx_predictions_write(scratch, results, folder, error));
    RX_TRY(write_models(scratch, results, folder, error));
    add_timing(arena, results, "tables", start);

    start = rx_seconds_now();
    rx_figures figures = {.gnuplot_hangs = *gnuplot_hangs};
    RX_TRY(rx_figures_write(scratch, results, folder, &figures, &results->findings, error));
    *gnuplot_hangs = figures.gnuplot_hangs;
    add_timing(arena, results, "figures", start);

    RX_TRY(
        write_setup(scratch, results->experiment, &results->findings, folder, destination, error));
    RX_TRY(write_text(scratch, folder, "index.html", rx_page(scratch, results, &figures, folder),
                      error));
    RX_TRY(rx_record_write(scratch, results, figures.gnuplot_version, folder, error));
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_report_write_sweep(rx_arena *arena, rx_sweep_results *sweep, const char *folder,
                                const char *destination, bool gnuplot_hangs, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    RX_TRY(rx_sweep_table_write(scratch, sweep, folder, error));

    rx_figures figures = {.gnuplot_hangs = gnuplot_hangs};
    RX_TRY(rx_figures_write_sweep(scratch, sweep, folder, &figures, &sweep->findings, error));
    RX_TRY(write_setup(scratch, sweep->experiment, &sweep->findings, folder, destination, error));
    RX_TRY(write_text(scratch, folder, "index.html",
                      rx_sweep_page(scratch, sweep, &figures, folder), error));
    RX_TRY(rx_record_write(scratch, NULL, figures.gnuplot_version, folder, error));
    rx_arena_free(scratch);
    return RX_OK;
}
