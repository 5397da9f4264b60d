/* index.html, and the sections that it is made of. */
#ifndef RX_REPORT_HTML_PAGE_H
#define RX_REPORT_HTML_PAGE_H

#include "report/figures/figures.h"

/* Both link to the files that are in `folder` by now. */
const char *rx_page(rx_arena *arena, const rx_results *results, const rx_figures *figures,
                    const char *folder);
const char *rx_sweep_page(rx_arena *arena, const rx_sweep_results *sweep, const rx_figures *figures,
                          const char *folder);

/* Each section appends nothing where it has nothing to say. Long lists are cut short, and point to
 * the table that has the rest. */

/* page_models.c */
void rx_page_comparison(rx_text *out, const rx_results *results);
void rx_page_costs(rx_text *out, const rx_results *results);
void rx_page_thresholds(rx_text *out, const rx_results *results);
void rx_page_pairs(rx_text *out, const rx_results *results);

/* page_fits.c */
void rx_page_coefficients(rx_text *out, const rx_results *results);
void rx_page_fits(rx_text *out, const rx_results *results);

/* page_parts.c; `results` is NULL in a sweep. */
void rx_page_findings(rx_text *out, const rx_findings *findings);
void rx_page_findings_link(rx_text *out, const rx_findings *findings);
void rx_page_figures(rx_text *out, const rx_figures *figures, const rx_results *results);
void rx_page_files(rx_text *out, const char *folder);
/* Points to `file` if fewer than all are shown. */
void rx_page_rest(rx_text *out, size_t count, size_t shown, const char *what, const char *file);

/* Of many models, only the best and the first few get figures and coefficients on the page. */
bool rx_page_features(const rx_results *results, size_t model);

/* Flags the `most` (at least one) items of the highest weight; ties go to the earlier. */
bool *rx_page_heaviest(rx_arena *arena, const double *weights, size_t count, size_t most);

#endif
