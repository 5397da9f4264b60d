/* The section "Are the probabilities right?": with two classes, each model's mean probability and
 * its calibration metrics. */
#include "report/html/sections/sections.h"

void rx_section_probabilities(rx_text *out, const rx_page *page) {
    static const char *const metrics[] = {"observed_expected", "calibration_slope",
                                          "calibration_intercept", "ici"};
    const rx_results *results = page->results;
    rx_arena *arena = out->arena;
    bool any = false;
    for (size_t m = 0; m < rx_baseline_of(results); m++)
        any |= results->models[m].evaluation.bin_count > 0;
    if (!any || results->dataset->outcome.kind != RX_TWO_CLASSES)
        return;
    rx_html_table table = rx_html_table_new(
        out, NULL, "Model|#Mean probability|#Observed / expected|#Slope|#Intercept|#ICI");
    bool in_sample = false;
    for (size_t m = 0; m < rx_baseline_of(results); m++) {
        const rx_evaluation *evaluation = &results->models[m].evaluation;
        if (evaluation->bin_count == 0)
            continue;
        in_sample |= results->models[m].in_sample;
        rx_page_model_row(&table, results, m);
        rx_html_number(&table, rx_format_percent(arena, rx_mean_probability(evaluation)), "");
        for (size_t i = 0; i < RX_COUNT(metrics); i++) {
            const rx_measure *at = rx_measure_of(evaluation, metrics[i]);
            rx_html(out, "<td class=\"n\">%s <small>%s</small></td>",
                    rx_format_metric(arena, at->metric, at->value),
                    rx_format_interval(arena, at->metric, at->low, at->high));
        }
    }
    rx_html_table_end(&table);
    double prevalence = rx_measure_of(&results->models->evaluation, "prevalence")->value;
    rx_html(out,
            "<p class=\"note\">Of these rows %s are positive. Right probabilities have that mean, "
            "an observed / expected ratio of 1, a slope of 1 and an intercept of 0. A ratio under "
            "1, or an intercept under 0, means that they are too high. A slope under 1 means that "
            "they are too extreme, and one over 1 that they stay too close to the average. The "
            "integrated calibration index (ICI) is how far a probability lies, on average, from "
            "the smooth "
            "calibration curve.%s</p>\n",
            rx_format_percent(arena, prevalence),
            in_sample ? " On the rows that it learned from, a model can look right by construction."
                      : "");
}
