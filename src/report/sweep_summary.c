/* Looks up the metrics of a sweep's runs, and sums the sweep up in sentences. */
#include "report/sweep_summary.h"

#include "config/words.h"
#include "report/run_summary.h"

#include <math.h>
#include <string.h>

const rx_measure *rx_sweep_measure(const rx_sweep_run *run, size_t model, const rx_metric *metric) {
    for (size_t i = 0; i < run->measure_count; i++)
        if (run->measures[model][i].metric == metric)
            return &run->measures[model][i];
    return NULL;
}

const rx_measure *rx_sweep_measure_of(const rx_sweep_run *run, const char *model,
                                      const rx_metric *metric) {
    static const rx_measure none = {.value = NAN, .low = NAN, .high = NAN};
    for (size_t m = 0; m < run->model_count; m++)
        if (strcmp(run->models[m], model) == 0 && rx_sweep_measure(run, m, metric))
            return rx_sweep_measure(run, m, metric);
    return &none;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *rx_describe_sweep_task(rx_arena *arena, const rx_sweep_results *sweep) {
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

const char *rx_describe_sweep_values(rx_arena *arena, const rx_sweep_results *sweep, size_t run) {
    rx_text values = rx_text_new(arena);
    for (size_t k = 0; k < sweep->experiment->sweep_key_count; k++)
        rx_text_item(&values, ", ", "%s = %s", sweep->experiment->sweep_keys[k],
                     sweep->runs[run].values[k]);
    return values.chars;
}

typedef struct {
    size_t run, model;
    double value;
} sweep_cell;

static const char *place_of(rx_arena *arena, const rx_sweep_results *sweep, sweep_cell cell) {
    return rx_format(arena, "%s for '%s' in run %zu (%s)",
                     rx_format_metric(arena, sweep->runs[0].rank_by, cell.value),
                     sweep->runs[cell.run].models[cell.model], cell.run + 1,
                     rx_describe_sweep_values(arena, sweep, cell.run));
}

const char *rx_describe_sweep(rx_arena *arena, const rx_sweep_results *sweep) {
    const rx_metric *metric = sweep->runs[0].rank_by;
    for (size_t r = 1; r < sweep->experiment->sweep_runs; r++)
        if (metric == rx_metric_find("cost") &&
            !same_text(sweep->runs[r].costs, sweep->runs[0].costs))
            return "The costs differ between runs, so no run is best: compare the models within "
                   "each run, or hold 'report.costs' fixed.";
    sweep_cell best = {.value = NAN}, worst = best;
    for (size_t r = 0; r < sweep->experiment->sweep_runs; r++) {
        for (size_t m = 0; m < rx_sweep_baseline_of(&sweep->runs[r]); m++) {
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
        return rx_format(arena, "No run has a value for %s.",
                         rx_worded(arena, sweep->experiment, metric->label));
    if (best.value == worst.value)
        return rx_format(arena, "%s is %s wherever it is defined.",
                         rx_metric_heading(arena, sweep->experiment, metric),
                         rx_format_metric(arena, metric, best.value));
    return rx_format(arena, "%s is best at %s, and worst at %s.",
                     rx_metric_heading(arena, sweep->experiment, metric),
                     place_of(arena, sweep, best), place_of(arena, sweep, worst));
}
