/* The rules by which one model counts as ahead of another, or of guessing. */
#include "run/verdict/model_ranking.h"

#include <math.h>

bool rx_is_tied(double a, double b) {
    return a == b || fabs(a - b) <= 1e-6 * fmin(fabs(a), fabs(b));
}

static bool is_ahead(const rx_metric *metric, double ours, double theirs) {
    return rx_metric_better(metric, ours, theirs) && !rx_is_tied(ours, theirs);
}

static double significance_level(const rx_results *results) {
    return 1 - results->experiment->report.confidence;
}

size_t rx_first_ranked(const rx_results *results, const rx_metric *metric, size_t except) {
    size_t best = RX_NONE;
    double highest = NAN;
    for (size_t i = 0; i < results->model_count; i++) {
        size_t model =
            (rx_baseline_of(results) + i) % results->model_count; /* the baseline first */
        double value = rx_value_of(results, model, metric->name);
        if (model != except && is_ahead(metric, value, highest)) {
            best = model;
            highest = value;
        }
    }
    return best;
}

/* A test of the folds' means can point the other way than the pooled values do. */
static bool favours(const rx_comparison *test, size_t model) {
    return rx_metric_better(test->metric, test->a == model ? test->difference : -test->difference,
                            0);
}

double rx_p_of_lead(const rx_results *results, size_t model, size_t other) {
    const rx_comparison *test =
        rx_comparison_of(results->comparisons, model, other, results->experiment->report.rank_by);
    if (!test)
        return NAN;
    return favours(test, model) ? test->p_verdict : 1;
}

bool rx_lead_is_significant(const rx_results *results, size_t model, size_t other) {
    return rx_p_of_lead(results, model, other) < significance_level(results);
}

size_t rx_closest_rival(const rx_results *results, size_t best) {
    const rx_metric *metric = results->experiment->report.rank_by;
    size_t rival = RX_NONE;
    double highest = NAN;
    for (size_t model = 0; model < results->model_count; model++) {
        double value = rx_value_of(results, model, metric->name);
        if (model != best && !rx_lead_is_significant(results, best, model) &&
            is_ahead(metric, value, highest)) {
            rival = model;
            highest = value;
        }
    }
    return rival;
}

/* The log loss of the best constant answer, which is the held-out rows' own class shares. */
static double entropy_of_classes(const rx_results *results) {
    size_t classes = results->dataset->outcome.classes;
    double total = 0, sum = 0;
    for (size_t k = 0; k < classes; k++) {
        double rows = rx_held_out_rows_of(&results->models->evaluation, classes, k);
        total += rows;
        sum += rows > 0 ? rows * log(rows) : 0;
    }
    return log(total) - sum / total;
}

/* Where folds are not stratified, the more of a class is held out the less of it the baseline has
 * seen, so that any constant guess can beat its log loss. A model's log loss therefore counts
 * only if it also beats that of the best constant answer. */
static bool clears_best_constant(const rx_results *results, size_t model, const rx_metric *metric,
                                 const rx_comparison *test) {
    if (metric->statistic != RX_LOG_LOSS)
        return true;
    double margin_of_error = test ? test->high - test->difference : 0;
    return is_ahead(metric, rx_value_of(results, model, metric->name) + margin_of_error,
                    entropy_of_classes(results));
}

/* F1 is no evidence, since random flags beat an F1 of 0. Nor is accuracy: under leave-one-out the
 * baseline of two equal classes is wrong on every row. */
const rx_metric *rx_evidence_of_skill(const rx_results *results, size_t model) {
    static const rx_statistic candidates[] = {RX_ROC_AUC, RX_LOG_LOSS, RX_RMSE, RX_MAE};
    size_t baseline = rx_baseline_of(results);
    const rx_metric *untested_lead = NULL;
    bool tested = false;
    for (size_t i = 0; i < RX_COUNT(candidates); i++) {
        const rx_metric *metric = rx_metric_of(candidates[i]);
        const rx_comparison *test = rx_comparison_of(results->comparisons, model, baseline, metric);
        bool ahead = is_ahead(metric, rx_value_of(results, model, metric->name),
                              rx_value_of(results, baseline, metric->name)) &&
                     clears_best_constant(results, model, metric, test);
        if (ahead && test && favours(test, model) && test->p_floored < significance_level(results))
            return metric;
        tested |= test != NULL;
        if (ahead && !untested_lead)
            untested_lead = metric;
    }
    return tested ? NULL : untested_lead;
}

const char *rx_metrics_of_skill(const rx_results *results) {
    return results->dataset->outcome.kind == RX_REGRESSION ? "RMSE or MAE" : "AUC or log loss";
}
