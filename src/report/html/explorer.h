/* The threshold explorer of a run's page. */
#ifndef RX_REPORT_HTML_EXPLORER_H
#define RX_REPORT_HTML_EXPLORER_H

#include "report/html/page.h"

/* Appends it with its own style and script, or nothing unless there are two classes. It stays
 * hidden in print and where scripts do not run. */
void rx_html_explorer(rx_text *out, const rx_page *page);

#endif
