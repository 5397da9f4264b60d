/* The section that compares the models: the main metrics of each model, with intervals. */
#include "report/html/sections/sections.h"

#include "config/words.h"

#include <math.h>
#include <string.h>

/* A sentence that explains a column of the table. */
static const char *explanation_of(const rx_metric *metric) {
    static const char *const explanations[][2] = {
        {"precision", "Precision is the share of flagged rows that are truly positive."},
        {"recall", "Recall is the share of positives that were found."},
        {"specificity", "Specificity is the share of negatives that were passed."},
        {"f1", "F1 is high only when precision and recall both are."},
        {"balanced_accuracy", "Balanced accuracy is the mean of the classes' recalls."},
        {"roc_auc", "AUC is the chance that a positive outscores a negative, so 0.5 is guessing."},
        {"log_loss", "Log loss judges the probabilities, and lower is better."},
        {"cost", "The cost per row is a mean under the stated costs, and lower is better."},
        {"rmse", "RMSE and MAE are typical errors in the target's units, and lower is better."}};
    for (size_t i = 0; i < RX_COUNT(explanations); i++)
        if (strcmp(metric->name, explanations[i][0]) == 0)
            return explanations[i][1];
    return NULL;
}

void rx_section_comparison(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_arena *arena = out->arena;
    const rx_metric *metrics[RX_MOST_SHOWN_METRICS];
    size_t count = rx_shown_metrics(results, metrics);
    rx_html(out, "<p>Validation: %s.</p>\n", results->validation);
    rx_html_table table = rx_html_table_new(out, NULL, "Model");
    rx_html(&table.head, "<th class=\"n rank\">%s <small>ranks the models</small></th>",
            rx_metric_heading(arena, results->experiment, metrics[0]));
    for (size_t i = 1; i < count; i++)
        rx_html_heading(&table, rx_metric_heading(arena, results->experiment, metrics[i]), true);
    bool intervals = false, undefined = false;
    for (size_t m = 0; m < results->model_count; m++) {
        rx_page_model_row(&table, results, m);
        for (size_t i = 0; i < count; i++) {
            const rx_measure *at = rx_measure_of(&results->models[m].evaluation, metrics[i]->name);
            const char *range = rx_format_interval(arena, metrics[i], at->low, at->high);
            rx_html(out, "<td class=\"%s\">%s <small>%s</small></td>", i == 0 ? "n rank" : "n",
                    rx_format_metric(arena, metrics[i], at->value), range);
            intervals |= *range != '\0';
            undefined |= isnan(at->value) != 0;
        }
    }
    rx_html_table_end(&table);

    rx_html(out, "<p class=\"note\">");
    if (intervals)
        rx_html(out, "Under a value stands its <a href=\"#caveats\">%s interval</a>. ",
                rx_format_confidence(arena, results->experiment->report.confidence));
    if (undefined)
        rx_html(out, "A dash marks a value that is undefined. ");
    rx_html(out, "The baseline ignores the features and always answers with the %s. ",
            results->dataset->outcome.kind == RX_REGRESSION ? "mean" : "commonest class");
    for (size_t i = 0; i < count; i++)
        if (explanation_of(metrics[i]))
            rx_html(out, "%s ", rx_worded(arena, results->experiment, explanation_of(metrics[i])));
    rx_html(out, "</p>\n");
}
