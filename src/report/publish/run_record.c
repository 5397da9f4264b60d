/* Writes run.yaml, and reads back its list of the files that runexp wrote. */
#include "report/publish/run_record.h"

#include "base/files.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/system/blas_library.h"
#include "base/system/file_tree.h"
#include "numeric/elementwise.h"

#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <yaml.h>

static void put_entry(rx_text *out, const char *key, const char *text) {
    rx_text_printf(out, "%s: %s\n", key, rx_yaml_quoted(out->arena, text));
}

static void put_environment(rx_text *out, const char *gnuplot_version) {
    char now[32];
    struct tm parts;
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    rx_text_put(out, "versions:\n");
    put_entry(out, "  runexp", PACKAGE_VERSION);
    put_entry(out, "  compiler", __VERSION__);
    put_entry(out, "  gsl", gsl_version);
    put_entry(out, "  libyaml", yaml_get_version_string());
    if (gnuplot_version)
        put_entry(out, "  gnuplot", gnuplot_version);
    put_entry(out, "  blas", rx_blas_description());
    put_entry(out, "kernel", rx_kernel_name());
    rx_text_printf(out, "threads: %zu\n", rx_workers());
    put_entry(out, "finished", now);
}

static void put_work(rx_text *out, const rx_results *results) {
    rx_text_printf(out, "tasks: {total: %zu, done: %zu, reused: %zu}\n", results->tasks,
                   results->tasks - results->tasks_reused, results->tasks_reused);
    if (results->redone_because)
        put_entry(out, "redone_because", results->redone_because);
    rx_text_put(out, results->timing_count ? "timings: # seconds\n" : "timings: {}\n");
    for (size_t i = 0; i < results->timing_count; i++) {
        char seconds[RX_NUMBER_SIZE];
        rx_format_number(round(results->timings[i].seconds * 1000) / 1000, seconds);
        rx_text_printf(out, "  %s: %s\n", rx_yaml_quoted(out->arena, results->timings[i].stage),
                       seconds);
    }
    rx_text_put(out, results->dataset->source_count ? "inputs:\n" : "inputs: []\n");
    for (size_t i = 0; i < results->dataset->source_count; i++) {
        const rx_source *source = &results->dataset->sources[i];
        put_entry(out, "  - path", rx_printable(out->arena, source->path));
        rx_text_printf(out, "    bytes: %" PRIu64 "\n    checksum: \"%016" PRIx64 "\"\n",
                       source->bytes, source->checksum);
    }
}

static bool list_file(void *context, const rx_tree_entry *entry) {
    if (entry->step == RX_TREE_FILE) {
        rx_text_put(context, "  - ");
        rx_yaml_put_text(context, entry->relative);
        rx_text_put(context, "\n");
    }
    return true;
}

rx_status rx_record_write(rx_arena *scratch, const rx_results *results, const char *gnuplot_version,
                          const char *folder, rx_error *error) {
    rx_text out = rx_text_new(scratch);
    put_environment(&out, gnuplot_version);
    if (results)
        put_work(&out, results);
    rx_text_put(&out, "files: # the next run replaces these, and keeps all others\n");
    rx_text_put(&out, "  - " RX_RECORD_FILE "\n");
    RX_TRY(rx_tree_walk(scratch, folder, list_file, &out, error));
    return rx_write_file(rx_path_join(scratch, folder, RX_RECORD_FILE), out.chars, out.length,
                         error);
}

rx_status rx_record_read(rx_arena *scratch, const char *path, rx_dictionary *written,
                         rx_error *error) {
    /* Room for the files of the largest sweep. */
    const rx_yaml_limits limits = {.bytes = (size_t)1 << 30, .depth = 8, .nodes = (size_t)1 << 25};
    rx_arena *arena = rx_arena_new(scratch);
    rx_yaml *record;
    const rx_yaml *versions;
    const char *version, **files;
    size_t count;
    RX_TRY(rx_yaml_load(arena, path, limits, &record, error));
    RX_TRY(rx_yaml_get(record, "versions", RX_YAML_MAP, &versions, error));
    RX_TRY(rx_yaml_get_text(versions, "runexp", &version, error));
    RX_TRY(rx_yaml_get_texts(arena, record, "files", &files, &count, error));
    for (size_t i = 0; i < count; i++) {
        rx_dictionary_add(written, files[i], strlen(files[i]));
        for (const char *slash = files[i]; (slash = strchr(slash, '/')); slash++)
            rx_dictionary_add(written, files[i], (size_t)(slash - files[i]) + 1);
    }
    rx_arena_free(arena);
    return RX_OK;
}
