/* The order of the page's sections. A new section is a file in sections/ and a row here. */
#include "report/html/sections/sections.h"

#include "report/html/explorer.h"

// clang-format off
static rx_page_section *const run_sections[] = {
    rx_section_verdict,
    rx_section_findings_link,
    rx_section_comparison,
    rx_section_comparator,
    rx_section_costs,
    rx_section_markers,
    rx_section_thresholds,
    rx_html_explorer,
    rx_section_probabilities,
    rx_section_findings,
    rx_section_analyses,
    rx_section_figures,
    rx_section_pairs,
    rx_section_caveats,
    rx_section_coefficients,
    rx_section_saved_models,
    rx_section_data,
    rx_section_methods,
    rx_section_files,
    NULL,
};

static rx_page_section *const sweep_sections[] = {
    rx_section_sweep_verdict,
    rx_section_findings_link,
    rx_section_figures,
    rx_section_runs,
    rx_section_run_verdicts,
    rx_section_findings,
    rx_section_files,
    NULL,
};
// clang-format on

const char *rx_page_html(rx_arena *arena, const rx_page *page) {
    rx_text out = rx_html_open(arena, page->experiment->title);
    for (rx_page_section *const *section = page->sweep ? sweep_sections : run_sections; *section;
         section++)
        (*section)(&out, page);
    return rx_html_close(&out);
}
