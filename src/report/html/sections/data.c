/* The sections on the data: the source of the rows, and the role of each column. */
#include "report/html/sections/sections.h"

#include "base/files.h"

#include <string.h>

enum { MOST_COLUMNS = 40 };

static const char *contents_of(rx_arena *arena, const rx_column *column) {
    switch (column->kind) {
    case RX_COLUMN_NUMBER:
        return "numbers";
    case RX_COLUMN_LEVELS:
        return rx_counted(arena, column->level_count, "level");
    case RX_COLUMN_TEXT:
        return "text";
    case RX_COLUMN_SPARSE:
        return rx_format(arena, "%s sparse features",
                         rx_format_count(arena, (double)column->sparse.width));
    default:
        return "";
    }
}

void rx_section_columns(rx_text *out, const rx_page *page) {
    const rx_dataset *dataset = page->results->dataset;
    rx_arena *arena = out->arena;
    /* If not all columns fit, the target comes first, then those with another special role, then
     * those that are unused or have missing values. */
    double *priority = RX_NEW(arena, double, dataset->column_count);
    bool any_missing = false;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        any_missing |= column->missing_count > 0;
        priority[i] = strcmp(column->name, dataset->outcome.name) == 0 ? 4
                      : column->is_feature               ? 1 + (column->missing_count > 0)
                      : column->kind != RX_COLUMN_UNREAD ? 3
                                                         : 2;
    }
    const bool *shown = rx_flag_largest(arena, priority, dataset->column_count, MOST_COLUMNS);
    rx_html_table table = rx_html_table_new(
        out, NULL, any_missing ? "Column|Role|Holds|#Missing" : "Column|Role|Holds");
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        if (!shown[i])
            continue;
        rx_html_row(&table, NULL);
        rx_html(out, "<th>%s", column->name);
        if (column->label)
            rx_html(out, " <small>%s</small>", column->label);
        rx_html(out, "</th><td>%s", column->role);
        if (!column->is_feature && column->kind == RX_COLUMN_UNREAD && column->reason)
            rx_html(out, " <small>%s</small>", column->reason);
        rx_html(out, "</td>");
        rx_html_word(&table, contents_of(arena, column));
        if (any_missing)
            rx_html_number(
                &table,
                column->missing_count ? rx_format_count(arena, (double)column->missing_count) : "",
                "");
    }
    rx_html_table_end(&table);
    if (dataset->column_count > MOST_COLUMNS)
        rx_html(out,
                "<p class=\"note\">And %zu more; <code>runexp --check</code> lists every column "
                "with its role.</p>\n",
                dataset->column_count - MOST_COLUMNS);
}

void rx_section_data(rx_text *out, const rx_page *page) {
    const rx_dataset *dataset = page->results->dataset;
    const char *path = dataset->sources[0].path;
    rx_html(out, "<p>%zu rows %s %s", dataset->own_rows, path ? "from" : "of",
            path ? rx_path_name(out->arena, path) : "synthetic data");
    if (dataset->source_count > 1)
        rx_html(out, ", and %zu held-out rows from %s", dataset->rows - dataset->own_rows,
                rx_path_name(out->arena, dataset->sources[1].path));
    if (dataset->group_count > 0)
        rx_html(out, ", in %zu groups", dataset->group_count);
    size_t features = 0;
    for (size_t i = 0; i < dataset->column_count; i++)
        features += dataset->columns[i].is_feature;
    rx_html(out, ". The target is %s", dataset->outcome.name);
    if (features > 0)
        rx_html(out, ", and the models learn from %zu of the %zu columns", features,
                dataset->column_count);
    rx_html(out, ".</p>\n");
}
