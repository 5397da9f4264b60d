/* A section for each analysis that has something to say: its sentences, its short tables, and links
 * to its full ones. */
#include "report/html/sections/sections.h"

#include "report/html/table.h"

#include <string.h>

static void put_page_table(rx_text *out, const rx_page_table *from) {
    rx_html_table table = rx_html_table_new(out, from->caption, from->headings);
    bool *of_numbers = NULL; /* for each column after the first */
    size_t count = 0;
    for (const char *bar = strchr(from->headings, '|'); bar; bar = strchr(bar + 1, '|'))
        *RX_PUSH(out->arena, of_numbers, count) = bar[1] == '#';
    for (size_t i = 0; i < from->more_heading_count; i++) {
        rx_page_heading heading = from->more_headings[i];
        rx_html_heading(&table, heading.text, heading.of_numbers);
        *RX_PUSH(out->arena, of_numbers, count) = heading.of_numbers;
    }
    for (size_t cell = 0; cell < from->cell_count;) {
        rx_html_row(&table, from->cells[cell++]);
        for (size_t i = 0; i < count; i++)
            if (of_numbers[i])
                rx_html_number(&table, from->cells[cell++], "");
            else
                rx_html_word(&table, from->cells[cell++]);
    }
    rx_html_table_end(&table);
    if (from->note)
        rx_html(out, "<p class=\"note\">%s</p>\n", from->note);
}

void rx_page_analysis(rx_text *out, const rx_analysis_result *analysis, bool titled) {
    if (titled && (analysis->sentence_count || analysis->table_count))
        rx_html(out, "<h3 id=\"%s\">%s</h3>\n", analysis->name, analysis->title);
    for (size_t s = 0; s < analysis->sentence_count; s++)
        rx_html(out, "<p>%s</p>\n", analysis->sentences[s]);
    for (size_t t = 0; t < analysis->page_table_count; t++)
        put_page_table(out, &analysis->page_tables[t]);
    for (size_t t = 0; t < analysis->table_count; t++)
        rx_html(out, "<p class=\"note\"><a href=\"%s.csv\">%s.csv</a> has the numbers.</p>\n",
                analysis->tables[t].name, analysis->tables[t].name);
}
