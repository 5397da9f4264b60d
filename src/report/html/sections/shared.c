/* Helps the page's sections to choose which models and rows to show, to link to the rest, and to
 * write the cells that several of their tables have. */
#include "report/html/sections/sections.h"

#include "base/parallel.h"

#include <gsl/gsl_sort_double.h>

enum { MOST_SHOWN_MODELS = 5 };

bool rx_page_shows_model(const rx_results *results, size_t model) {
    return model < MOST_SHOWN_MODELS || model == results->verdict.best;
}

bool *rx_flag_largest(rx_arena *arena, const double *weights, size_t count, size_t most) {
    bool *flags = RX_NEW(arena, bool, count);
    size_t chosen = rx_min(count, most), ties = 0;
    double *largest = RX_NEW(arena, double, chosen);
    gsl_sort_largest(largest, chosen, weights, 1, count);
    for (size_t i = 0; i < chosen; i++)
        ties += largest[i] == largest[chosen - 1];
    for (size_t i = 0; i < count; i++) {
        bool tied = ties > 0 && weights[i] == largest[chosen - 1];
        flags[i] = tied || weights[i] > largest[chosen - 1];
        ties -= tied;
    }
    return flags;
}

void rx_page_link_rest(rx_text *out, size_t count, size_t shown, const char *what,
                       const char *file) {
    if (count > shown)
        rx_html(out,
                "<p class=\"note\">These are %zu of %zu %s; <a href=\"%s\">%s</a> has them "
                "all.</p>\n",
                shown, count, what, file, file);
}

rx_threshold_row rx_own_result(const rx_evaluation *evaluation) {
    return (rx_threshold_row){.tp = rx_measure_of(evaluation, "tp")->value,
                              .fn = rx_measure_of(evaluation, "fn")->value,
                              .fp = rx_measure_of(evaluation, "fp")->value,
                              .tn = rx_measure_of(evaluation, "tn")->value,
                              .accuracy = rx_measure_of(evaluation, "accuracy")->value,
                              .f1 = rx_measure_of(evaluation, "f1")->value,
                              .precision = rx_measure_of(evaluation, "precision")->value,
                              .recall = rx_measure_of(evaluation, "recall")->value,
                              .specificity = rx_measure_of(evaluation, "specificity")->value,
                              .cost = rx_measure_of(evaluation, "cost")->value};
}

void rx_threshold_range(const rx_results *results, const rx_model_result *model, double *low,
                        double *high) {
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t fold = 0; fold < results->fold_count; fold++) {
        *low = fmin(*low, model->trainings[fold].threshold);
        *high = fmax(*high, model->trainings[fold].threshold);
    }
}

void rx_page_estimate(rx_html_table *table, const rx_metric *metric, double value, double low,
                      double high) {
    rx_arena *arena = table->out->arena;
    rx_html_number(table, rx_format_metric(arena, metric, value),
                   rx_format_interval(arena, metric, low, high));
}

void rx_page_model_row(rx_html_table *table, const rx_results *results, size_t model) {
    rx_html_bare_row(table, model == results->verdict.best);
    rx_html(table->out, "<th class=\"model\" style=\"--colour:%s\">%s",
            rx_model_colour(results, model), results->models[model].spec->name);
    if (results->models[model].threshold_in_sample)
        rx_html(table->out, " <small>threshold chosen on these rows</small>");
    else if (results->models[model].in_sample)
        rx_html(table->out, " <small>scored on its training rows</small>");
    rx_html(table->out, "</th>");
}
