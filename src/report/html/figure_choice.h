/* Which figures the page shows: those of `report.show`, or else those that say something about the
 * run. */
#ifndef RX_REPORT_HTML_FIGURE_CHOICE_H
#define RX_REPORT_HTML_FIGURE_CHOICE_H

#include "report/html/page.h"

bool rx_figure_is(const rx_figure *figure, rx_figure_choice choice);
/* Never for a figure without a picture that a browser can show. */
bool rx_page_shows_figure(const rx_page *page, const rx_figure *figure);

#endif
