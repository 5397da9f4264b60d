/* A section for each analysis that has something to say: its sentences, and links to its tables. */
#include "report/html/sections/sections.h"

void rx_section_analyses(rx_text *out, const rx_page *page) {
    for (size_t i = 0; i < page->results->analysis_count; i++) {
        const rx_analysis_result *analysis = &page->results->analyses[i];
        if (analysis->sentence_count || analysis->table_count)
            rx_html(out, "<h2 id=\"%s\">%s</h2>\n", analysis->name, analysis->title);
        for (size_t s = 0; s < analysis->sentence_count; s++)
            rx_html(out, "<p>%s</p>\n", analysis->sentences[s]);
        for (size_t t = 0; t < analysis->table_count; t++)
            rx_html(out, "<p class=\"note\"><a href=\"%s.csv\">%s.csv</a> has the numbers.</p>\n",
                    analysis->tables[t].name, analysis->tables[t].name);
    }
}
