/* Writes the files of a report in order: tables, models, figures, the page, and run.yaml. */
#include "report/report.h"

#include "base/files.h"
#include "base/system/clock.h"
#include "report/html/page.h"
#include "report/methods/methods.h"
#include "report/publish/run_record.h"
#include "report/tables/tables.h"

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

/* Writes what follows the figures, for a run and a sweep alike. */
static rx_status write_page(rx_arena *scratch, const rx_page *page, const char *destination,
                            rx_error *error) {
    const char *folder = page->folder;
    RX_TRY(rx_findings_write(scratch, page->findings, folder, page->experiment->report.bom, error));
    RX_TRY(write_text(scratch, folder, "experiment.yaml",
                      rx_experiment_yaml(scratch, page->experiment, destination), error));
    RX_TRY(write_text(scratch, folder, "index.html", rx_page_html(scratch, page), error));
    return rx_record_write(scratch, page->results, page->figures->gnuplot_version, folder, error);
}

rx_status rx_report_write(rx_arena *arena, const rx_results *results, const char *folder,
                          const char *destination, bool *gnuplot_hangs, rx_findings *findings,
                          rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    double start = rx_clock_seconds();
    RX_TRY(rx_tables_write(scratch, results, folder, error));
    RX_TRY(rx_analysis_tables_write(scratch, results, folder, error));
    if (results->experiment->report.predictions)
        RX_TRY(rx_predictions_write(scratch, results, folder, error));
    RX_TRY(write_models(scratch, results, folder, error));
    rx_methods methods = rx_make_methods(scratch, results);
    RX_TRY(
        write_text(scratch, folder, "methods.md", rx_methods_markdown(scratch, &methods), error));

    double tables_done = rx_clock_seconds();
    rx_figures figures = {.gnuplot_hangs = *gnuplot_hangs};
    *findings = (rx_findings){.arena = arena};
    rx_findings_merge(findings, &results->findings);
    RX_TRY(rx_figures_write(scratch, results, NULL, folder, &figures, findings, error));
    *gnuplot_hangs = figures.gnuplot_hangs;

    /* run.yaml gives the time of the report's stages too, so it is written from a copy. */
    rx_results timed = *results;
    timed.timings = RX_NEW(scratch, rx_timing, results->timing_count + 2);
    for (size_t i = 0; i < results->timing_count; i++)
        timed.timings[i] = results->timings[i];
    timed.timings[timed.timing_count++] = (rx_timing){"tables", tables_done - start};
    timed.timings[timed.timing_count++] = (rx_timing){"figures", rx_clock_seconds() - tables_done};
    rx_page page = {results->experiment, &timed, NULL, findings, &figures, folder};
    RX_TRY(write_page(scratch, &page, destination, error));
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_report_write_sweep(rx_arena *arena, const rx_sweep_results *sweep, const char *folder,
                                const char *destination, bool gnuplot_hangs, rx_findings *findings,
                                rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    RX_TRY(rx_sweep_table_write(scratch, sweep, folder, error));
    rx_figures figures = {.gnuplot_hangs = gnuplot_hangs};
    *findings = (rx_findings){.arena = arena};
    rx_findings_merge(findings, &sweep->findings);
    RX_TRY(rx_figures_write(scratch, NULL, sweep, folder, &figures, findings, error));
    rx_page page = {sweep->experiment, NULL, sweep, findings, &figures, folder};
    RX_TRY(write_page(scratch, &page, destination, error));
    rx_arena_free(scratch);
    return RX_OK;
}
