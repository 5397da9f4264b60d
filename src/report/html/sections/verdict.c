/* The opening of a run's page: what is predicted, and the verdict. */
#include "report/html/sections/sections.h"

void rx_section_verdict(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    const rx_verdict *verdict = &results->verdict;
    rx_html(out, "<p>%s</p>\n<section id=\"verdict\">\n<p class=\"headline\">%s</p>\n",
            rx_describe_task(out->arena, results), verdict->headline);
    for (size_t i = 0; i < verdict->sentence_count; i++)
        rx_html(out, "<p>%s</p>\n", verdict->sentences[i]);
    rx_html(out, "</section>\n");
}
