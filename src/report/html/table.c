/* Writes the tags of a table on the page. */
#include "report/html/table.h"

#include <string.h>

rx_html_table rx_html_table_new(rx_text *out, const char *caption, const char *headings) {
    rx_html_table table = {.out = out, .head = rx_text_new(out->arena)};
    if (caption)
        rx_html(&table.head, "<p class=\"caption\">%s</p>\n", caption);
    rx_html(&table.head, "<div class=\"scroll\"><table>\n<thead><tr>");
    char *rest = NULL;
    for (const char *heading = strtok_r(rx_strdup(out->arena, headings), "|", &rest); heading;
         heading = strtok_r(NULL, "|", &rest))
        rx_html_heading(&table, heading + (*heading == '#'), *heading == '#');
    return table;
}

void rx_html_heading(rx_html_table *table, const char *text, bool of_numbers) {
    rx_html(&table->head, of_numbers ? "<th class=\"n\">%s</th>" : "<th>%s</th>", text);
}

void rx_html_bare_row(rx_html_table *table, bool best) {
    if (table->rows++ == 0)
        rx_text_printf(table->out, "%s</tr></thead>\n<tbody>\n", table->head.chars);
    else
        rx_text_put(table->out, "</tr>\n");
    rx_text_put(table->out, best ? "<tr class=\"best\">" : "<tr>");
}

void rx_html_row(rx_html_table *table, const char *heading) {
    rx_html_bare_row(table, false);
    if (heading)
        rx_html(table->out, "<th>%s</th>", heading);
}

void rx_html_word(rx_html_table *table, const char *text) {
    rx_html(table->out, "<td>%s</td>", text);
}

void rx_html_number(rx_html_table *table, const char *text, const char *below) {
    rx_html(table->out,
            *below ? "<td class=\"n\">%s <small>%s</small></td>" : "<td class=\"n\">%s%s</td>",
            text, below);
}

void rx_html_numbers(rx_html_table *table, const char *(*format)(rx_arena *, double),
                     const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        rx_html_number(table, format(table->out->arena, values[i]), "");
}

void rx_html_table_end(rx_html_table *table) {
    if (table->rows > 0)
        rx_text_put(table->out, "</tr>\n</tbody></table></div>\n");
}
