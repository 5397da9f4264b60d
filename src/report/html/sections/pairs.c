/* The section "Are the differences real?": paired tests between the models. */
#include "report/html/sections/sections.h"

#include "config/words.h"

#include <math.h>
#include <string.h>

enum { MOST_MODELS_FOR_ALL_PAIRS = 4 };

const char *rx_page_test_name(const rx_results *results, const char *test) {
    if (strcmp(test, "delong") == 0 &&
        results->experiment->report.intervals != RX_CLASSIC_INTERVALS)
        return "DeLong's test with Student's t";
    static const char *const names[][2] = {{"delong", "DeLong's test"},
                                           {"mcnemar", "McNemar's exact test"},
                                           {"bootstrap", "a paired bootstrap"},
                                           {"jackknife", "a paired jackknife"},
                                           {"t", "a paired t test"},
                                           {"corrected_t", "a corrected t test over the folds"}};
    for (size_t i = 0; i < RX_COUNT(names); i++)
        if (strcmp(test, names[i][0]) == 0)
            return names[i][1];
    return test;
}

/* The model that is ahead comes first, so that all differences have one sign. */
static void put_pair(rx_html_table *table, const rx_results *results, rx_comparison pair) {
    if (rx_metric_better(pair.metric, 0, pair.difference))
        pair = (rx_comparison){.a = pair.b,
                               .b = pair.a,
                               .metric = pair.metric,
                               .difference = -pair.difference,
                               .low = -pair.high,
                               .high = -pair.low,
                               .p_verdict = pair.p_verdict};
    rx_html_row(table, NULL);
    rx_html(table->out, "<th>%s <span class=\"note\">minus</span> %s</th>",
            results->models[pair.a].spec->name, results->models[pair.b].spec->name);
    rx_page_estimate(table, pair.metric, pair.difference, pair.low, pair.high);
    rx_html_number(table, rx_format_p_value(table->out->arena, pair.p_verdict), "");
    bool real = pair.p_verdict < 1 - results->experiment->report.confidence;
    rx_html_word(table, pair.difference == 0    ? "level"
                        : isnan(pair.p_verdict) ? "not tested"
                        : real                  ? "more than noise"
                                                : "could be noise");
}

/* Of many models, only the pairs with the best one. */
static void put_pairs(rx_text *out, const rx_results *results, const rx_metric *metric) {
    size_t best = results->verdict.best == RX_NONE ? 0 : results->verdict.best;
    bool all = results->model_count <= MOST_MODELS_FOR_ALL_PAIRS;
    rx_html_table table = {0};
    for (size_t i = 0; i < results->comparisons.count; i++) {
        const rx_comparison *pair = &results->comparisons.items[i];
        if (pair->metric != metric || !(all || pair->a == best || pair->b == best))
            continue;
        if (table.rows == 0)
            table = rx_html_table_new(
                out,
                rx_format(out->arena, "%s, by %s",
                          rx_metric_heading(out->arena, results->experiment, metric),
                          rx_page_test_name(results, pair->test)),
                "Pair|#Difference|#Adjusted p|Reading");
        put_pair(&table, results, *pair);
    }
    rx_html_table_end(&table);
}

void rx_section_pairs(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    /* The section on the comparator takes the place of this one. */
    if (results->comparisons.count == 0 || results->likelihood_ratio_count)
        return;
    rx_html(out, "<p>In each pair the model that is ahead comes first. The two are tested on the "
                 "same rows, which is sharper than seeing whether "
                 "their intervals overlap. The p-values are adjusted for the number of pairs by "
                 "Holm's method; the intervals are not.</p>\n");
    const rx_metric *rank_by = results->experiment->report.rank_by;
    const rx_metric *auc = rx_metric_find("roc_auc");
    put_pairs(out, results, rank_by);
    if (auc != rank_by)
        put_pairs(out, results, auc);
    rx_html(out, "<p class=\"note\"><a href=\"comparisons.csv\">comparisons.csv</a> has every pair "
                 "and every test.</p>\n");
}
