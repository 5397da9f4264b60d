/* The first screen of a run's page: the verdict, the threshold to use, the warnings that change the
 * conclusion, and the ranking. */
#include "report/html/sections/sections.h"

#include "report/threshold_text.h"

#include <math.h>

enum { OPEN_SENTENCES = 2 };

/* All but the warnings, which stand with the findings. */
static void put_sentences(rx_text *out, const rx_verdict *verdict) {
    size_t said = 0;
    rx_html(out, "<p class=\"headline\">%s</p>\n", verdict->headline);
    for (size_t i = 0; i < verdict->sentence_count; i++) {
        if (verdict->is_warning[i])
            continue;
        if (said++ == OPEN_SENTENCES)
            rx_html(out, "<details><summary>The rest of the verdict</summary>\n");
        rx_html(out, "<p>%s</p>\n", verdict->sentences[i]);
    }
    if (said > OPEN_SENTENCES)
        rx_html(out, "</details>\n");
}

static const char *rule_of(rx_arena *arena, const rx_results *results, size_t model) {
    const char *marker_rule = rx_describe_marker_rule(arena, results, model);
    if (marker_rule)
        return marker_rule;
    const rx_model_result *result = &results->models[model];
    const rx_outcome *outcome = &results->dataset->outcome;
    return rx_format(arena, "flags a row where its %s '%s' is %s (%s)",
                     result->scores->probability ? "probability of" : "score for",
                     outcome->labels[outcome->positive],
                     rx_describe_threshold(arena, result, result->predictor->threshold),
                     rx_threshold_origin(result->spec));
}

static const char *scored_rows_of(const rx_results *results, const rx_model_result *model) {
    if (model->in_sample || model->threshold_in_sample)
        return "the rows that it learned from";
    if (results->experiment->validation.method == RX_VALIDATE_NONE)
        return "these rows";
    return rx_threshold_is_learned(model->spec->threshold)
               ? "held-out rows, with a threshold learned without them,"
               : "held-out rows";
}

/* The final fit's threshold, which `runexp predict` applies. */
static void put_threshold(rx_text *out, const rx_results *results) {
    rx_arena *arena = out->arena;
    size_t best = results->verdict.best;
    if (results->dataset->outcome.kind != RX_TWO_CLASSES || best == RX_NONE ||
        rx_is_baseline(results, best) || isnan(results->models[best].predictor->threshold))
        return;
    const rx_model_result *model = &results->models[best];
    rx_threshold_row at = rx_own_result(&model->evaluation);
    rx_html(out,
            "<div class=\"card\"><h2>The threshold</h2>\n<p><b>'%s' %s.</b> On %s it finds "
            "%s of the %s positives, misses %s, and falsely flags %s of the %s negatives%s.",
            model->spec->name, rule_of(arena, results, best), scored_rows_of(results, model),
            rx_format_rows(arena, at.tp), rx_format_rows(arena, at.tp + at.fn),
            rx_format_rows(arena, at.fn), rx_format_rows(arena, at.fp),
            rx_format_rows(arena, at.fp + at.tn),
            results->folds[results->fold_count - 1].repeat > 0 ? ", in an average repeat" : "");
    rx_html(out, " <a class=\"screen\" href=\"#threshold\">Other&nbsp;thresholds</a></p></div>\n");
}

void rx_section_verdict(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_html(out, "<p class=\"note\">%s</p>\n<div class=\"answer\">\n<section id=\"verdict\">\n",
            rx_describe_task(out->arena, results));
    put_sentences(out, &results->verdict);
    rx_html(out, "</section>\n");
    rx_section_ranking(out, page);
    put_threshold(out, results);
    rx_section_warnings(out, page);
    rx_html(out, "</div>\n");
}
