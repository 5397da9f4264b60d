/* index.html, for a run or for a sweep. */
#ifndef RX_REPORT_HTML_PAGE_H
#define RX_REPORT_HTML_PAGE_H

#include "report/figures/figures.h"

/* What a page is made from. One of `results` and `sweep` is NULL. */
typedef struct {
    const rx_experiment *experiment;
    const rx_results *results;
    const rx_sweep_results *sweep;
    const rx_findings *findings;
    const rx_figures *figures;
    const char *folder; /* the page links to the files that are already in it */
} rx_page;

const char *rx_page_html(rx_arena *arena, const rx_page *page);

#endif
