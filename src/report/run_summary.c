/* Formats metrics, describes the task, and picks the metrics to show. */
#include "report/run_summary.h"

#include "config/words.h"

#include <math.h>

const char *rx_format_metric(rx_arena *arena, const rx_metric *metric, double value) {
    bool has_units =
        !metric || metric->needs_costs ||
        (metric->family == RX_FROM_RESIDUALS && metric->direction == RX_LOWER_IS_BETTER);
    if (has_units)
        return rx_format_significant(arena, value);
    /* A ratio, a slope or an intercept has no best end that rounding could falsely reach. */
    bool aims_between =
        metric->family == RX_FROM_CALIBRATION && metric->direction != RX_LOWER_IS_BETTER;
    return aims_between ? rx_format_decimals(arena, value) : rx_format_proportion(arena, value);
}

const char *rx_format_interval(rx_arena *arena, const rx_metric *metric, double low, double high) {
    if (isnan(low) || isnan(high))
        return "";
    return rx_format(arena, "%s to %s", rx_format_metric(arena, metric, low),
                     rx_format_metric(arena, metric, high));
}

const char *rx_format_total_cost(rx_arena *arena, double total) {
    return fabs(total) < 100 ? rx_format_significant(arena, total)
                             : rx_format_count(arena, round(total));
}

const char *rx_describe_task(rx_arena *arena, const rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    const rx_outcome *outcome = &dataset->outcome;
    const char *rows = rx_format_count(arena, (double)dataset->own_rows);
    if (outcome->kind == RX_REGRESSION)
        return rx_format(arena, "Predicting the number %s, from %s rows.", outcome->name, rows);
    if (outcome->kind == RX_MANY_CLASSES)
        return rx_format(
            arena,
            rx_worded(arena, results->experiment,
                      "Predicting %s, which has %s classes, from %s rows. Each class is the "
                      "positive class in turn, and precision, recall, F1 and AUC are their mean."),
            outcome->name, rx_format_count(arena, (double)outcome->classes), rows);
    double positives = results->class_rows[outcome->positive];
    double all = results->class_rows[0] + results->class_rows[1];
    return rx_format(arena, "Predicting %s. Positive class: %s (%s of %s %srows, %.3g%%).",
                     outcome->name, outcome->labels[outcome->positive],
                     rx_format_rows(arena, positives), rx_format_rows(arena, all),
                     dataset->truth.weights ? "weighted " : "", 100 * positives / all);
}

bool rx_any_model_has(const rx_results *results, const rx_metric *metric) {
    /* The baseline does not count, since it has a log loss even where no other model has one. */
    for (size_t m = 0; m < rx_baseline_of(results); m++)
        if (!isnan(rx_measure_of(&results->models[m].evaluation, metric->name)->value))
            return true;
    return false;
}

size_t rx_shown_metrics(const rx_results *results,
                        const rx_metric *metrics[RX_MOST_SHOWN_METRICS]) {
    static const char *const usual[] = {"cost",   "f1",      "accuracy", "precision",
                                        "recall", "roc_auc", "log_loss", "average_precision",
                                        "rmse",   "mae",     "r2"};
    static const char *const clinical[] = {"cost",      "roc_auc", "recall", "specificity",
                                           "precision", "npv",     "brier",  "log_loss"};
    bool is_clinical = results->experiment->report.words == RX_CLINICAL_WORDS &&
                       results->dataset->outcome.kind == RX_TWO_CLASSES;
    size_t count = 0, listed = is_clinical ? RX_COUNT(clinical) : RX_COUNT(usual);
    metrics[count++] = results->experiment->report.rank_by;
    for (size_t i = 0; i < listed && count < RX_MOST_SHOWN_METRICS; i++) {
        const rx_metric *metric = rx_metric_find(is_clinical ? clinical[i] : usual[i]);
        if (metric != metrics[0] && rx_any_model_has(results, metric))
            metrics[count++] = metric;
    }
    return count;
}
