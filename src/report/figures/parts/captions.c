/* Writes the key entries and notes that several figures share. */
#include "report/figures/parts/captions.h"

#include "config/words.h"

#include <string.h>

const char *rx_caption_text(const rx_plot *plot, const char *text) {
    return rx_worded(plot->arena, plot->experiment, text);
}

const char *rx_caption_metric(const rx_plot *plot, const rx_metric *metric) {
    return rx_metric_heading(plot->arena, plot->experiment, metric);
}

const char *rx_caption_model(const rx_plot *plot, const rx_results *results, size_t model) {
    const char *name = results->models[model].spec->name;
    size_t most = plot->medium->longest_name;
    const char *shown = rx_shorten(plot->arena, name, most);
    /* Names that differ only in the part that is dropped keep as much as they can. */
    for (size_t other = 0; shown != name && other < results->model_count; other++)
        if (other != model &&
            strcmp(shown, rx_shorten(plot->arena, results->models[other].spec->name, most)) == 0)
            return rx_shorten(plot->arena, name, RX_LONGEST_NAME);
    return shown;
}

const char *rx_caption_class(const rx_plot *plot, const rx_results *results, size_t class_index) {
    return rx_shorten(plot->arena, results->dataset->outcome.labels[class_index], RX_LONGEST_LABEL);
}

const char *rx_caption_measure(const rx_plot *plot, const rx_model_result *model,
                               const char *metric, const char *label) {
    const rx_measure *measure = rx_measure_of(&model->evaluation, metric);
    if (isnan(measure->value))
        return "";
    if (!(measure->low < measure->high))
        return rx_format(plot->arena, ", %s %.3f", label, measure->value);
    return rx_format(plot->arena, ", %s %.3f (%.3f–%.3f)", label, measure->value, measure->low,
                     measure->high);
}

void rx_title_model(rx_plot *plot, const rx_results *results, size_t model, const char *what) {
    plot->title = rx_format(plot->arena, "%s: %s", what, rx_caption_model(plot, results, model));
}

void rx_key_model(rx_plot *plot, const rx_results *results, size_t model, const char *detail) {
    rx_plot_entry(plot, rx_model_style(model, rx_baseline_of(results)),
                  rx_format(plot->arena, "%s%s", rx_caption_model(plot, results, model), detail));
}

void rx_key_trivial_rules(rx_plot *plot) {
    rx_style solid = rx_reference_style();
    solid.dash = rx_dash(0);
    rx_plot_entry(plot, rx_reference_style(), "flag every row");
    rx_plot_entry(plot, solid, "flag no row");
}

void rx_note_validation(rx_plot *plot, const rx_results *results) {
    const rx_outcome *outcome = &results->dataset->outcome;
    bool in_sample = false;
    for (size_t model = 0; model < rx_baseline_of(results); model++)
        in_sample |= results->models[model].in_sample;
    if (outcome->kind == RX_TWO_CLASSES)
        rx_plot_note(plot, "Positive: %s = %s.",
                     rx_shorten(plot->arena, outcome->name, RX_LONGEST_LABEL),
                     rx_caption_class(plot, results, outcome->positive));
    if (in_sample)
        rx_plot_note(plot, "Scored on the training rows.");
    else if (results->experiment->validation.method != RX_VALIDATE_NONE)
        rx_plot_note(plot,
                     results->fold_count > 1 ? "Held-out rows of %zu folds." : "Held-out rows.",
                     results->fold_count);
}

void rx_note_intervals(rx_plot *plot, const char *what, const rx_band *curves, size_t count) {
    if (rx_curves_have_bounds(curves, count))
        rx_plot_note(plot, "%s: %s intervals.", what,
                     rx_format_confidence(plot->arena, plot->experiment->report.confidence));
}

void rx_note_final_fit(rx_plot *plot, const rx_results *results, const rx_dots *dots) {
    rx_plot_note(plot, "Fitted on %s.", rx_final_rows_in_words(results));
    if (dots->sampled)
        rx_plot_note(plot, "%s of them are drawn%s.",
                     rx_format_count(plot->arena, (double)dots->count),
                     dots->labels ? ", favouring any rare class" : "");
}

void rx_note_averaging(rx_plot *plot, const rx_results *results, const rx_band *curves) {
    bool folds = results->fold_count > 1 && !results->models[0].evaluation.ranking_pooled;
    bool classes = results->dataset->outcome.kind == RX_MANY_CLASSES;
    rx_note_validation(plot, results);
    if (classes)
        rx_plot_note(plot, "Each class against the rest, averaged vertically.");
    else if (folds)
        rx_plot_note(plot, "The folds' curves are averaged vertically.");
    if (results->model_count <= RX_MOST_BANDS)
        rx_note_intervals(plot, "Bands", curves, results->model_count);
}
