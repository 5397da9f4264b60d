#include "report/html/page.h"

#include "base/files.h"
#include "report/html/html.h"
#include "report/wording.h"

#include <string.h>

enum { MOST_COLUMNS = 40 };

static void put_opening(rx_text *out, const rx_results *results) {
    const rx_verdict *verdict = &results->verdict;
    rx_html(out, "<p>%s</p>\n<section id=\"verdict\">\n<p class=\"headline\">%s</p>\n",
            rx_word_task(out->arena, results), verdict->headline);
    for (size_t i = 0; i < verdict->sentence_count; i++)
        rx_html(out, "<p>%s</p>\n", verdict->sentences[i]);
    rx_html(out, "</section>\n");
    rx_page_findings_link(out, &results->findings);
}

static const char *contents_of(rx_arena *arena, const rx_column *column) {
    switch (column->kind) {
    case RX_COLUMN_NUMBER:
        return "numbers";
    case RX_COLUMN_LEVELS:
        return rx_format(arena, "%s level%s", rx_format_count(arena, (double)column->level_count),
                         column->level_count == 1 ? "" : "s");
    case RX_COLUMN_TEXT:
        return "text";
    case RX_COLUMN_SPARSE:
        return rx_format(arena, "%s sparse features",
                         rx_format_count(arena, (double)column->sparse.width));
    default:
        return "";
    }
}

static void put_columns(rx_text *out, const rx_dataset *dataset) {
    rx_arena *arena = out->arena;
    /* Where not all fit, a column with a role of its own or with gaps tells the most. */
    double *interest = RX_NEW(arena, double, dataset->column_count);
    bool gaps = false;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        gaps |= column->gaps > 0;
        interest[i] = strcmp(column->name, dataset->outcome.name) == 0 ? 4
                      : column->is_feature                             ? 1 + (column->gaps > 0)
                      : column->kind != RX_COLUMN_UNREAD               ? 3
                                                                       : 2;
    }
    const bool *shown = rx_page_heaviest(arena, interest, dataset->column_count, MOST_COLUMNS);
    rx_html_table(out, NULL);
    rx_html_word_headings(out, "Column|Role|Holds");
    rx_html_number_headings(out, gaps ? "Gaps" : "");
    rx_html_body(out);
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        if (!shown[i])
            continue;
        rx_html(out, "<tr><th>%s</th><td>%s", column->name, column->role);
        if (!column->is_feature && column->kind == RX_COLUMN_UNREAD && column->reason)
            rx_html(out, "<small>%s</small>", column->reason);
        rx_html(out, "</td>");
        rx_html_word(out, contents_of(arena, column));
        if (gaps)
            rx_html_number(out, column->gaps ? rx_format_count(arena, (double)column->gaps) : "",
                           "");
        rx_html(out, "</tr>\n");
    }
    rx_html_table_end(out);
    if (dataset->column_count > MOST_COLUMNS)
        rx_html(out,
                "<p class=\"note\">And %zu more; <code>runexp --check</code> lists every column "
                "with its role.</p>\n",
                dataset->column_count - MOST_COLUMNS);
}

static void put_data(rx_text *out, const rx_dataset *dataset) {
    const char *path = dataset->sources[0].path;
    rx_html(out, "<h2 id=\"data\">The data</h2>\n<p>%zu rows %s %s", dataset->own_rows,
            path ? "from" : "of", path ? rx_path_name(out->arena, path) : "synthetic data");
    if (dataset->source_count > 1)
        rx_html(out, ", and %zu held-out rows from %s", dataset->rows - dataset->own_rows,
                rx_path_name(out->arena, dataset->sources[1].path));
    if (dataset->group_count > 0)
        rx_html(out, ", in %zu groups", dataset->group_count);
    rx_html(out, ".</p>\n");
    put_columns(out, dataset);
}

static void put_caveats(rx_text *out, const rx_results *results) {
    rx_html(out, "<h2 id=\"caveats\">What the intervals mean</h2>\n<ul>\n"
                 "<li>The intervals and tests of the metrics speak of these fitted models on new "
                 "rows like the held-out ones. They do not cover how the models would change with "
                 "other training rows, or rows from another time or place.</li>\n");
    for (size_t i = 0; i < results->caveat_count; i++)
        rx_html(out, "<li>%s</li>\n", results->caveats[i]);
    rx_html(out, "</ul>\n");
}

const char *rx_page(rx_arena *arena, const rx_results *results, const rx_figures *figures,
                    const char *folder) {
    rx_text out = rx_html_open(arena, results->experiment->title);
    put_opening(&out, results);
    rx_page_comparison(&out, results);
    rx_page_costs(&out, results);
    rx_page_thresholds(&out, results);
    rx_page_findings(&out, &results->findings);
    rx_page_figures(&out, figures, results);
    rx_page_pairs(&out, results);
    put_caveats(&out, results);
    rx_page_coefficients(&out, results);
    rx_page_fits(&out, results);
    put_data(&out, results->dataset);
    rx_page_files(&out, folder);
    return rx_html_close(&out);
}
