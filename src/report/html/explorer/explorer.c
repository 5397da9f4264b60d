/* The markup and the numbers of the threshold explorer, which explorer.js brings to life. Users'
 * text is only ever in the markup, escaped like the rest of the page, and never in the script.
 * It stays hidden in print and where scripts do not run. */
#include "report/html/sections/sections.h"

#include "config/words.h"
#include "report/threshold_text.h"

#include <math.h>
#include <string.h>

enum { MOST_MODELS = 10 };

/* build-aux/bootstrap writes these strings from the files of the same names. */
static const char style[] =
#include "report/html/explorer/explorer.css.inc"
    ;
static const char script[] =
#include "report/html/explorer/explorer.js.inc"
    ;

/* One line of a model's `data-stops`, in the order of FIELDS in explorer.js. */
static void put_stop(rx_text *out, const char *threshold, const rx_threshold_row *at) {
    rx_arena *arena = out->arena;
    const double counts[] = {at->tp, at->fn, at->fp, at->tn};
    const double rates[] = {at->accuracy, at->f1, at->precision, at->recall, at->specificity};
    rx_html(out, "%s", threshold);
    for (size_t i = 0; i < RX_COUNT(counts); i++)
        rx_html(out, "|%s", rx_format_rows(arena, counts[i]));
    for (size_t i = 0; i < RX_COUNT(rates); i++)
        rx_html(out, "|%s", rx_format_proportion(arena, rates[i]));
    double cost = at->cost * (at->tp + at->fn + at->fp + at->tn);
    if (!isnan(cost))
        rx_html(out, "|%s", rx_format_total_cost(arena, cost));
    rx_html(out, "\n");
}

static const char *stop_name(rx_arena *arena, const rx_scores *scores, double threshold) {
    if (isinf(threshold))
        return threshold < 0 ? "every row" : "no row";
    return rx_format(arena, "%s %.10g", rx_inequality(scores),
                     rx_mirror_threshold(scores, threshold));
}

/* The stops rise in the units that people read, and the model's own result is one of them. */
static void put_model(rx_text *out, const rx_results *results, size_t index, bool selected) {
    const rx_model_result *model = &results->models[index];
    const rx_evaluation *evaluation = &model->evaluation;
    double low, high;
    rx_threshold_range(results, model, &low, &high);
    const char *own_name = rx_describe_threshold(out->arena, model, low);
    if (low < high)
        own_name = rx_format(out->arena, "%s to %s, by fold", own_name,
                             rx_describe_threshold(out->arena, model, high) + strlen("> "));
    rx_threshold_row own_row = rx_own_result(evaluation);
    double own = rx_mirror_threshold(model->scores, low / 2 + high / 2);

    rx_html(out, "<option data-stops=\"");
    size_t own_at = RX_NONE, count = evaluation->stop_count;
    bool falling = model->scores->flags_below;
    for (size_t i = 0; i < count; i++) {
        const rx_threshold_row *stop = &evaluation->stops[falling ? count - 1 - i : i];
        if (own_at == RX_NONE && (falling ? stop->threshold <= own : stop->threshold >= own)) {
            own_at = i;
            put_stop(out, own_name, &own_row);
        }
        if (low < high || stop->threshold != own)
            put_stop(out, stop_name(out->arena, model->scores, stop->threshold), stop);
    }
    rx_html(out, "\" data-own=\"%zu\"%s>%s%s</option>\n", own_at, selected ? " selected" : "",
            model->spec->name,
            model->in_sample && !model->threshold_in_sample ? " (on its training rows)" : "");
}

static void put_controls(rx_text *out, const rx_results *results) {
    rx_html(out, "<div class=\"x-controls\"><label>Model <select autocomplete=\"off\">\n");
    for (size_t m = 0; m < results->model_count; m++)
        if (results->models[m].evaluation.stop_count &&
            (m < MOST_MODELS || m == results->verdict.best))
            put_model(out, results, m, m == results->verdict.best);
    rx_html(out, "</select></label>\n"
                 "<button type=\"button\">Back to its own threshold</button></div>\n");
}

static void put_chart(rx_text *out) {
    rx_html(out, "<div class=\"x-chart\"><p>Flagged: <b data-show=\"threshold\"></b> "
                 "<span class=\"x-own note\">(its own threshold)</span></p>\n"
                 "<div class=\"x-plot\" aria-hidden=\"true\"><span>1</span><span>0</span>"
                 "<svg viewBox=\"0 0 1 1\" preserveAspectRatio=\"none\"><path class=\"x-gap\"/>"
                 "<path class=\"x-ppv\"/><path class=\"x-tpr\"/><path class=\"x-accuracy\"/>"
                 "<path class=\"x-f1\"/><path class=\"x-home\"/><path class=\"x-cursor\"/>"
                 "<path class=\"x-accuracy x-dot\"/><path class=\"x-f1 x-dot\"/></svg></div>\n"
                 "<input type=\"range\" aria-label=\"Threshold\" autocomplete=\"off\">\n"
                 "<div class=\"x-ticks\" aria-hidden=\"true\"></div></div>\n");
}

static void put_rates(rx_text *out, const rx_results *results) {
    static const char *const rates[][2] = {{"accuracy", "Accuracy"},
                                           {"f1", "F1"},
                                           {"ppv", "Precision"},
                                           {"tpr", "Recall"},
                                           {"specificity", "Specificity"}};
    rx_html(out, "<dl>\n");
    for (size_t i = 0; i < RX_COUNT(rates); i++)
        rx_html(out, "<div class=\"x-%s\"><dt>%s</dt><dd data-show=\"%s\"></dd></div>\n",
                rates[i][0], rx_worded(out->arena, results->experiment, rates[i][1]), rates[i][0]);
    if (results->dataset->outcome.has_costs)
        rx_html(out, "<div><dt>Total cost</dt><dd data-show=\"cost\"></dd></div>\n");
    rx_html(out, "</dl>\n");
}

static void put_matrix(rx_text *out, const rx_outcome *outcome) {
    rx_html(out,
            "<table aria-label=\"Confusion matrix\"><thead><tr><th scope=\"col\">Actual class</th>"
            "<th scope=\"col\">Flagged</th><th scope=\"col\">Passed</th></tr></thead><tbody>\n"
            "<tr><th scope=\"row\">%s <small>positive</small></th><td><b data-show=\"tp\"></b> "
            "found</td>"
            "<td class=\"x-wrong\"><b data-show=\"fn\"></b> missed</td></tr>\n"
            "<tr><th scope=\"row\">%s <small>negative</small></th>"
            "<td class=\"x-wrong\"><b data-show=\"fp\"></b> falsely "
            "flagged</td><td><b data-show=\"tn\"></b> rightly passed</td></tr></tbody></table>\n",
            outcome->labels[outcome->positive], outcome->labels[outcome->reference]);
}

static void put_roc(rx_text *out, const rx_experiment *experiment) {
    rx_html(out,
            "<div class=\"x-roc\" aria-hidden=\"true\"><p>ROC curve: %s</p>"
            "<div class=\"x-plot\"><span>1</span><span>0</span>"
            "<svg viewBox=\"0 0 1 1\" preserveAspectRatio=\"none\">"
            "<path class=\"x-home\" d=\"M0 1L1 0\"/><path class=\"x-curve\"/>"
            "<path class=\"x-dot\"/></svg></div>"
            "<div class=\"x-ticks\"><span>0</span><span>1 − specificity</span><span>1</span></div>"
            "</div>\n",
            rx_worded(out->arena, experiment, "recall"));
}

void rx_section_explorer(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    bool has_stops = false;
    for (size_t m = 0; m < results->model_count; m++)
        has_stops |= results->models[m].evaluation.stop_count > 0;
    if (!has_stops)
        return;
    rx_html(out, "<div id=\"explorer\" hidden>\n<style>\n");
    rx_text_put(out, style);
    rx_html(out, "</style>\n<h3>Try another threshold</h3>\n"
                 "<p>Drag the threshold, or use the arrow keys. Accuracy gives credit for every "
                 "rightly passed row and F1 for none, so they part where most rows are passed. "
                 "The shaded area is the gap between them.</p>\n");
    put_controls(out, results);
    rx_html(out, "<div class=\"x-panels\">\n");
    put_chart(out);
    put_rates(out, results);
    put_matrix(out, &results->dataset->outcome);
    put_roc(out, results->experiment);
    rx_html(out,
            "</div>\n<p class=\"note\">The scale is stretched where the scores lie close together. "
            "The numbers and the curves pool all scored rows%s%s. A threshold that you pick here "
            "tends to do worse on new rows; a rule such as <code>threshold: f1</code> learns one "
            "from the training rows.</p>\n<script>\n",
            results->dataset->truth.weights ? " by their weights" : "",
            results->folds[results->fold_count - 1].repeat ? ", as means over the repeats" : "");
    rx_text_put(out, script);
    rx_html(out, "</script>\n</div>\n");
}
