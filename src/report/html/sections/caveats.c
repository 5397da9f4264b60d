/* The section on what the intervals cover, and where they are known to fall short. */
#include "report/html/sections/sections.h"

void rx_section_caveats(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_html(out, "<h2 id=\"caveats\">What the intervals mean</h2>\n<ul>\n"
                 "<li>The intervals and tests of the metrics speak of these fitted models on new "
                 "rows like the held-out ones. They do not cover how the models would change with "
                 "other training rows, or rows from another time or place.</li>\n");
    for (size_t i = 0; i < results->caveat_count; i++)
        rx_html(out, "<li>%s</li>\n", results->caveats[i]);
    rx_html(out, "</ul>\n");
}
