/* The sections of the page, one file each, and what they share. ../page.c puts them in order. */
#ifndef RX_REPORT_HTML_SECTIONS_SECTIONS_H
#define RX_REPORT_HTML_SECTIONS_SECTIONS_H

#include "report/html/page.h"
#include "report/html/table.h"
#include "report/run_summary.h"

/* Appends a section, or nothing if it has nothing to say. It shortens a long list, and links to the
 * CSV file that has the rest. */
typedef void rx_page_section(rx_text *out, const rx_page *page);

rx_page_section rx_section_verdict;
rx_page_section rx_section_ranking;
rx_page_section rx_section_warnings;
rx_page_section rx_section_comparison;
rx_page_section rx_section_comparator;
rx_page_section rx_section_costs;
rx_page_section rx_section_classes;
rx_page_section rx_section_markers;
rx_page_section rx_section_thresholds;
rx_page_section rx_section_explorer;
rx_page_section rx_section_probabilities;
rx_page_section rx_section_findings;
rx_page_section rx_section_chosen_figures;
rx_page_section rx_section_other_figures;
rx_page_section rx_section_pairs;
rx_page_section rx_section_caveats;
rx_page_section rx_section_coefficients;
rx_page_section rx_section_saved_models;
rx_page_section rx_section_data;
rx_page_section rx_section_columns;
rx_page_section rx_section_methods;
rx_page_section rx_section_files;
rx_page_section rx_section_sweep_verdict;
rx_page_section rx_section_runs;
rx_page_section rx_section_run_verdicts;

bool rx_figure_is(const rx_figure *figure, rx_figure_choice choice);
/* Those of `report.show`, or else those that say something about the run. Never one without a
 * picture that a browser can show. */
bool rx_page_shows_figure(const rx_page *page, const rx_figure *figure);
/* Those figures of the `kinds`, separated by spaces, that the page shows of its own accord. */
void rx_page_figures(rx_text *out, const rx_page *page, const char *kinds);
void rx_page_analysis(rx_text *out, const rx_analysis_result *analysis, bool titled);
/* Says that `file` has all `count` items, if fewer are `shown`. */
void rx_page_link_rest(rx_text *out, size_t count, size_t shown, const char *what,
                       const char *file);
/* Of many models, only the best and the first few get figures and coefficients on the page. */
bool rx_page_shows_model(const rx_results *results, size_t model);
/* A test of comparisons.csv in words: "a paired t test". */
const char *rx_page_test_name(const rx_results *results, const char *test);
/* Starts a row with the model's colour and name. */
void rx_page_model_row(rx_html_table *table, const rx_results *results, size_t model);
/* A cell with a value of the metric, which may be NULL, and its interval under it. */
void rx_page_estimate(rx_html_table *table, const rx_metric *metric, double value, double low,
                      double high);
/* The two-class counts and metrics of the held-out rows, each fold at its own threshold. */
rx_threshold_row rx_own_result(const rx_evaluation *evaluation);
/* The lowest and the highest of the thresholds that the model has in the folds. */
void rx_threshold_range(const rx_results *results, const rx_model_result *model, double *low,
                        double *high);
/* Flags the `most` largest weights, at least one. Of equal weights the earlier is taken. */
bool *rx_flag_largest(rx_arena *arena, const double *weights, size_t count, size_t most);

#endif
