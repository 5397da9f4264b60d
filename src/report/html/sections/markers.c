/* The section that says how each column of given scores was read, and its threshold. */
#include "report/html/sections/sections.h"

#include "report/threshold_text.h"

static void put_reading(rx_text *out, const rx_results *results, size_t model) {
    const rx_model_spec *spec = results->models[model].spec;
    const rx_outcome *outcome = &results->dataset->outcome;
    bool lower = spec->options.direction == RX_LOWER_IS_POSITIVE;
    bool probabilities = spec->options.given_probabilities;
    rx_html(out, "<li><b>%s</b> reads ", spec->name);
    if (outcome->kind == RX_MANY_CLASSES)
        rx_html(out, "its columns as %s, and predicts the class with the %s",
                probabilities ? "probabilities" : "scores",
                spec->calibrate != RX_CALIBRATE_NONE ? "highest calibrated probability"
                : lower                              ? "lowest"
                                                     : "highest");
    else if (probabilities)
        rx_html(out, "%s as the probability of ‘%s’", spec->options.score_columns[0],
                outcome->labels[lower ? 1 - outcome->positive : outcome->positive]);
    else
        rx_html(out, "%s as a score whose %s values mean ‘%s’", spec->options.score_columns[0],
                lower ? "lower" : "higher", outcome->labels[outcome->positive]);
    const char *rule = rx_describe_marker_rule(out->arena, results, model);
    if (rule)
        rx_html(out, ", and %s", rule);
    rx_html(out, ".");
    if (rx_spec_assumes_probabilities(spec))
        rx_html(out, " The values count as probabilities only because all lie from 0 to 1. If they "
                     "are measurements or shares, set <code>kind: score</code>; if not, "
                     "<code>kind: probability</code> says so.");
    rx_html(out, "</li>\n");
}

void rx_section_markers(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_text items = rx_text_new(out->arena);
    for (size_t m = 0; m < results->model_count; m++)
        if (rx_model_can(results->models[m].spec->type, RX_TAKES_COLUMNS))
            put_reading(&items, results, m);
    if (items.length)
        rx_text_printf(out, "<ul>\n%s</ul>\n", items.chars);
}
