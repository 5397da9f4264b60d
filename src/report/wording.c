#include "report/wording.h"

#include "report/tables/tables.h"

#include <math.h>
#include <string.h>

const char *rx_word_metric(rx_arena *arena, const rx_metric *metric, double value) {
    bool has_units =
        !metric || (metric->family == RX_FROM_RESIDUALS && metric->direction == RX_LOWER_IS_BETTER);
    return has_units ? rx_format_significant(arena, value) : rx_format_proportion(arena, value);
}

const char *rx_word_range(rx_arena *arena, const rx_metric *metric, double low, double high) {
    if (isnan(low) || isnan(high))
        return "";
    return rx_format(arena, "%s to %s", rx_word_metric(arena, metric, low),
                     rx_word_metric(arena, metric, high));
}

const char *rx_word_task(rx_arena *arena, const rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    const rx_outcome *outcome = &dataset->outcome;
    const char *rows = rx_format_count(arena, (double)dataset->own_rows);
    if (outcome->classes == 0)
        return rx_format(arena, "Predicting the number %s, from %s rows.", outcome->name, rows);
    if (outcome->classes > 2)
        return rx_format(
            arena,
            "Predicting %s, which has %s classes, from %s rows. Each class is the "
            "positive class in turn, and precision, recall, F1 and AUC are their mean.",
            outcome->name, rx_format_count(arena, (double)outcome->classes), rows);
    double positives = results->class_rows[outcome->positive];
    double all = results->class_rows[0] + results->class_rows[1];
    return rx_format(arena, "Predicting %s. Positive class: %s (%s of %s %srows, %.3g%%).",
                     outcome->name, outcome->labels[outcome->positive],
                     rx_format_rows(arena, positives), rx_format_rows(arena, all),
                     dataset->truth.weights ? "weighted " : "", 100 * positives / all);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *rx_word_sweep_task(rx_arena *arena, const rx_sweep_results *sweep) {
    const rx_sweep_run *first = &sweep->runs[0];
    for (size_t r = 1; r < sweep->experiment->sweep_runs; r++)
        if (!same_text(sweep->runs[r].target, first->target) ||
            !same_text(sweep->runs[r].positive, first->positive))
            return "The target or the positive class differs between runs; each run's page names "
                   "its own.";
    if (!first->positive)
        return rx_format(arena, "Predicting %s.", first->target);
    return rx_format(arena, "Predicting %s. Positive class: %s.", first->target, first->positive);
}

const char *rx_word_sweep_values(rx_arena *arena, const rx_sweep_results *sweep, size_t run) {
    rx_text values = rx_text_new(arena);
    for (size_t k = 0; k < sweep->experiment->sweep_key_count; k++)
        rx_text_printf(&values, "%s%s = %s", k ? ", " : "", sweep->experiment->sweep_keys[k],
                       sweep->runs[run].values[k]);
    return values.chars;
}

typedef struct {
    size_t run, model;
    double value;
} sweep_cell;

static const char *place_of(rx_arena *arena, const rx_sweep_results *sweep, sweep_cell cell) {
    return rx_format(arena, "%s for '%s' in run %zu (%s)",
                     rx_word_metric(arena, sweep->runs[0].rank_by, cell.value),
                     sweep->runs[cell.run].models[cell.model], cell.run + 1,
                     rx_word_sweep_values(arena, sweep, cell.run));
}

const char *rx_word_sweep(rx_arena *arena, const rx_sweep_results *sweep) {
    const rx_metric *metric = sweep->runs[0].rank_by;
    sweep_cell best = {.value = NAN}, worst = best;
    for (size_t r = 0; r < sweep->experiment->sweep_runs; r++) {
        for (size_t m = 0; m + 1 < sweep->runs[r].model_count; m++) { /* not the baseline */
            const rx_measure *measure = rx_sweep_measure(&sweep->runs[r], m, metric);
            if (!measure || isnan(measure->value))
                continue;
            sweep_cell cell = {r, m, measure->value};
            if (rx_metric_better(metric, cell.value, best.value))
                best = cell;
            if (isnan(worst.value) || rx_metric_better(metric, worst.value, cell.value))
                worst = cell;
        }
    }
    if (isnan(best.value))
        return rx_format(arena, "No run has a value for %s.", metric->label);
    if (best.value == worst.value)
        return rx_format(arena, "%s is %s wherever it is defined.",
                         rx_capitalized(arena, metric->label),
                         rx_word_metric(arena, metric, best.value));
    return rx_format(arena, "%s is best at %s, and worst at %s.",
                     rx_capitalized(arena, metric->label), place_of(arena, sweep, best),
                     place_of(arena, sweep, worst));
}

static bool any_model_has(const rx_results *results, const rx_metric *metric) {
    /* The baseline, which is last, has a log loss even where no other model has. */
    for (size_t m = 0; m + 1 < results->model_count; m++)
        if (!isnan(rx_measure_of(&results->models[m].evaluation, metric->name)->value))
            return true;
    return false;
}

size_t rx_shown_metrics(const rx_results *results,
                        const rx_metric *metrics[RX_MOST_SHOWN_METRICS]) {
    static const char *const usual[] = {"f1",      "accuracy", "precision",         "recall",
                                        "roc_auc", "log_loss", "average_precision", "rmse",
                                        "mae",     "r2"};
    size_t count = 0;
    metrics[count++] = results->experiment->report.rank_by;
    for (size_t i = 0; i < RX_COUNT(usual) && count < RX_MOST_SHOWN_METRICS; i++) {
        const rx_metric *metric = rx_metric_find(usual[i]);
        if (metric != metrics[0] && any_model_has(results, metric))
            metrics[count++] = metric;
    }
    return count;
}
