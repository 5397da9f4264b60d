/* The sections that only a sweep's page has. */
#include "report/html/sections/sections.h"

#include "base/parallel.h"
#include "config/words.h"
#include "report/sweep_summary.h"

#include <string.h>

enum { MOST_RUNS = 200, MOST_MODELS = 8 };

/* A dotted key may break into lines after its dots. */
static void put_key_heading(rx_text *out, const char *key) {
    rx_html(out, "<th>");
    for (const char *dot; (dot = strchr(key, '.')); key = dot + 1)
        rx_html(out, "%s.<wbr>", rx_strndup(out->arena, key, (size_t)(dot - key)));
    rx_html(out, "%s</th>", key);
}

static void put_run_link(rx_text *out, size_t run) {
    const char *number = rx_format(out->arena, "%zu", run + 1);
    rx_html(out, "<a href=\"runs/%s/index.html\">Run&nbsp;%s</a>", number, number);
}

static void put_metric_table(rx_text *out, const rx_sweep_results *sweep, const rx_metric *metric) {
    rx_arena *arena = out->arena;
    const rx_sweep_run *first = &sweep->runs[0];
    size_t models = rx_min(first->model_count, MOST_MODELS);
    rx_html_table table =
        rx_html_table_new(out, rx_metric_heading(arena, sweep->experiment, metric), "Report");
    for (size_t k = 0; k < sweep->experiment->sweep_key_count; k++)
        put_key_heading(&table.head, sweep->experiment->sweep_keys[k]);
    for (size_t m = 0; m < models; m++)
        rx_html_heading(&table, first->models[m], true);
    for (size_t r = 0; r < rx_min(sweep->experiment->sweep_runs, MOST_RUNS); r++) {
        rx_html_row(&table, NULL);
        rx_html(out, "<td>");
        put_run_link(out, r);
        rx_html(out, "</td>");
        for (size_t k = 0; k < sweep->experiment->sweep_key_count; k++)
            rx_html_word(&table, sweep->runs[r].values[k]);
        for (size_t m = 0; m < models; m++) {
            const rx_measure *at = rx_sweep_measure_of(&sweep->runs[r], first->models[m], metric);
            rx_page_estimate(&table, metric, at->value, at->low, at->high);
        }
    }
    rx_html_table_end(&table);
    rx_page_link_rest(out, first->model_count, models, "models", "sweep.csv");
}

void rx_section_run_verdicts(rx_text *out, const rx_page *page) {
    const rx_sweep_results *sweep = page->sweep;
    for (size_t r = 0; r < rx_min(sweep->experiment->sweep_runs, MOST_RUNS); r++) {
        rx_html(out, "<p>");
        put_run_link(out, r);
        rx_html(out, " <span class=\"note\">(%s)</span><br>%s</p>\n",
                rx_describe_sweep_values(out->arena, sweep, r), sweep->runs[r].headline);
    }
    rx_page_link_rest(out, sweep->experiment->sweep_runs, MOST_RUNS, "runs", "sweep.csv");
}

void rx_section_sweep_verdict(rx_text *out, const rx_page *page) {
    rx_html(out,
            "<p class=\"note\">%s</p>\n<section id=\"verdict\">\n<p class=\"headline\">%s</p>\n"
            "<p>Runs are not tested against each other, and the best of many runs looks better "
            "than it will on new rows.</p>\n</section>\n",
            rx_describe_sweep_task(out->arena, page->sweep),
            rx_describe_sweep(out->arena, page->sweep));
    rx_section_warnings(out, page);
    rx_page_figures(out, page, "sweep");
}

void rx_section_runs(rx_text *out, const rx_page *page) {
    const rx_sweep_results *sweep = page->sweep;
    const rx_metric *rank_by = sweep->runs[0].rank_by, *accuracy = rx_metric_find("accuracy");
    rx_html(out, "<p>Under a value stands its interval, where "
                 "one holds. It speaks of that run's fitted models on new rows.</p>\n");
    put_metric_table(out, sweep, rank_by);
    if (accuracy != rank_by && rx_sweep_measure(&sweep->runs[0], 0, accuracy))
        put_metric_table(out, sweep, accuracy);
}
