/* The section on what each model adds to the comparator, `report.against`. */
#include "report/html/sections/sections.h"

#include "config/words.h"

#include <math.h>

static void put_difference(rx_html_table *table, const rx_results *results,
                           const rx_comparison *pair, bool first_of_model) {
    rx_arena *arena = table->out->arena;
    const rx_metric *metric = pair->metric;
    const rx_model_result *model = &results->models[pair->a];
    rx_html_row(table, first_of_model ? model->spec->name : "");
    rx_html_word(table, rx_metric_heading(arena, results->experiment, metric));
    const rx_model_result *both[] = {&results->models[pair->b], model};
    for (size_t i = 0; i < RX_COUNT(both); i++) {
        double value = rx_measure_of(&both[i]->evaluation, metric->name)->value;
        rx_html_number(table, rx_format_metric(arena, metric, value), "");
    }
    const char *difference = rx_format_metric(arena, metric, pair->difference);
    const char *limits = rx_format_interval(arena, metric, pair->low, pair->high);
    rx_html_number(table, *limits ? rx_format(arena, "%s (%s)", difference, limits) : difference,
                   "");
    rx_html_number(table, rx_format_p_value(arena, pair->p_verdict), "");
    rx_html_word(table,
                 isnan(pair->p_verdict) ? "not tested" : rx_page_test_name(results, pair->test));
}

/* The ranking metric, and those that need no threshold. */
static void put_differences(rx_text *out, const rx_results *results, const char *comparator) {
    const rx_report_options *report = &results->experiment->report;
    rx_html_table table = rx_html_table_new(out, NULL, "Model|Measure");
    rx_html_heading(&table, comparator, true);
    rx_html_heading(&table, "This model", true);
    rx_html_heading(&table,
                    rx_format(out->arena, "Difference (%s CI)",
                              rx_format_confidence(out->arena, report->confidence)),
                    true);
    rx_html_heading(&table, "Adjusted p", true);
    rx_html_heading(&table, "Test", false);
    size_t latest = RX_NONE;
    for (size_t i = 0; i < results->comparisons.count; i++) {
        const rx_comparison *pair = &results->comparisons.items[i];
        if (rx_is_baseline(results, pair->a) ||
            (pair->metric != report->rank_by && rx_metric_needs_threshold(pair->metric)))
            continue;
        if (table.rows == 0)
            rx_html(out,
                    "<p>Each difference is the model's value less that of '%s', on the same rows. "
                    "For each measure, Holm's method adjusts the p-values for all pairs with '%s', "
                    "the baseline's included; the intervals are not adjusted. The other models "
                    "are not tested against each other.</p>\n",
                    comparator, comparator);
        put_difference(&table, results, pair, pair->a != latest);
        latest = pair->a;
    }
    rx_html_table_end(&table);
}

static void put_likelihood_ratios(rx_text *out, const rx_results *results) {
    rx_arena *arena = out->arena;
    rx_html_table table =
        rx_html_table_new(out, "Likelihood-ratio tests of the further terms, in the final fits",
                          "Model|#χ²|#df|#p|#Adjusted p");
    for (size_t i = 0; i < results->likelihood_ratio_count; i++) {
        const rx_likelihood_ratio *ratio = &results->likelihood_ratios[i];
        if (ratio->why_not)
            continue;
        rx_html_row(&table, results->models[ratio->test.a].spec->name);
        rx_html_number(&table, rx_format(arena, "%.2f", ratio->test.statistic), "");
        rx_html_number(&table, rx_format_count(arena, ratio->df), "");
        rx_html_numbers(&table, rx_format_p_value,
                        (double[]){ratio->test.p_value, ratio->test.p_adjusted}, 2);
    }
    rx_html_table_end(&table);
    if (table.rows && results->dataset->outcome.kind == RX_REGRESSION)
        rx_html(out, "<p class=\"note\">The p-values are the exact ones of the F test.</p>\n");
    for (size_t i = 0; i < results->likelihood_ratio_count; i++) {
        const rx_likelihood_ratio *ratio = &results->likelihood_ratios[i];
        if (ratio->why_not)
            rx_html(out, "<p class=\"note\">'%s' has no likelihood-ratio test: %s.</p>\n",
                    results->models[ratio->test.a].spec->name, ratio->why_not);
    }
}

void rx_section_comparator(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    if (results->likelihood_ratio_count == 0)
        return;
    const char *comparator = results->models[rx_comparator_of(results)].spec->name;
    rx_html(out, "<h3 id=\"comparator\">What each model adds to '%s'</h3>\n", comparator);
    put_differences(out, results, comparator);
    put_likelihood_ratios(out, results);
    rx_html(out, "<p class=\"note\"><a href=\"comparisons.csv\">comparisons.csv</a> has every "
                 "test.</p>\n");
}
