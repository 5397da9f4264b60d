/* The section "Methods": the text of methods.md. */
#include "report/html/sections/sections.h"

#include "report/methods/methods.h"

void rx_section_methods(rx_text *out, const rx_page *page) {
    rx_methods methods = rx_make_methods(out->arena, page->results);
    rx_html(out,
            "<p class=\"note\">What this run did, for a "
            "manuscript; <a href=\"methods.md\">methods.md</a> has the same text. How the data "
            "were collected, and what was tried in other runs, is for you to add.</p>\n");
    for (size_t p = 0; p < methods.paragraph_count; p++) {
        for (size_t s = 0; s < methods.paragraphs[p].count; s++)
            rx_html(out, s ? " %s" : "<p>%s", methods.paragraphs[p].sentences[s]);
        rx_html(out, "</p>\n");
    }
    if (!methods.reference_count)
        return;
    rx_html(out, "<ul class=\"note\">\n");
    for (size_t i = 0; i < methods.reference_count; i++)
        rx_html(out, "<li>%s</li>\n", methods.references[i]->entry);
    rx_html(out, "</ul>\n");
}
