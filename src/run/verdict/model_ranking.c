/* The rules by which one model counts as ahead of another, or of guessing. */
#include "run/verdict/model_ranking.h"

#include <math.h>
#include <string.h>

bool rx_final_fit_is_penalised(const rx_results *results, size_t model) {
    const rx_model_type *type = results->models[model].spec->type;
    const rx_candidate *chosen = &results->models[model].trainings[results->fold_count].candidate;
    return rx_candidate_value(type, chosen, "l2") > 0 || rx_candidate_value(type, chosen, "l1") > 0;
}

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

static const rx_comparison *test_of(const rx_results *results, size_t model, size_t other,
                                    const rx_metric *metric) {
    const rx_comparison *test = rx_comparison_of(results->comparisons, model, other, metric);
    return test ? test : rx_comparison_of(results->baseline_tests, model, other, metric);
}

bool rx_are_paired(const rx_results *results, size_t model, size_t other) {
    size_t comparator = rx_comparator_of(results);
    return comparator == RX_NONE || model == comparator || other == comparator ||
           rx_is_baseline(results, model) || rx_is_baseline(results, other);
}

double rx_p_of_lead(const rx_results *results, size_t model, size_t other) {
    const rx_comparison *test = test_of(results, model, other, results->experiment->report.rank_by);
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
        if (model != best && rx_are_paired(results, best, model) &&
            !rx_lead_is_significant(results, best, model) && is_ahead(metric, value, highest)) {
            rival = model;
            highest = value;
        }
    }
    return rival;
}

double rx_value_of_rule(const rx_results *results, const rx_trivial_rule *rule) {
    return rx_measure_of(&rule->evaluation, results->experiment->report.rank_by->name)->value;
}

bool rx_is_ahead_of_rule(const rx_results *results, size_t model, const rx_trivial_rule *rule) {
    const rx_metric *metric = results->experiment->report.rank_by;
    return is_ahead(metric, rx_value_of(results, model, metric->name),
                    rx_value_of_rule(results, rule));
}

double rx_p_of_lead_over_rule(size_t model, const rx_trivial_rule *rule) {
    const rx_comparison *test = &rule->tests[model];
    if (isnan(test->p_verdict))
        return NAN;
    return rx_metric_better(test->metric, test->difference, 0) ? test->p_verdict : 1;
}

bool rx_beats_rule(const rx_results *results, size_t model, const rx_trivial_rule *rule) {
    return rx_is_ahead_of_rule(results, model, rule) &&
           rx_p_of_lead_over_rule(model, rule) < significance_level(results);
}

const rx_trivial_rule *rx_hardest_rule(const rx_results *results, size_t model) {
    if (!results->trivial || !results->trivial->tests)
        return NULL;
    const rx_trivial_rule *all = &results->trivial[RX_FLAG_ALL];
    const rx_trivial_rule *none = &results->trivial[RX_FLAG_NONE];
    bool beats_all = rx_beats_rule(results, model, all);
    if (beats_all != rx_beats_rule(results, model, none))
        return beats_all ? none : all;
    return is_ahead(results->experiment->report.rank_by, rx_value_of_rule(results, none),
                    rx_value_of_rule(results, all))
               ? none
               : all;
}

size_t rx_tested_pairs(const rx_results *results) {
    size_t pairs = 0;
    for (size_t i = 0; i < results->comparisons.count; i++) {
        const rx_comparison *pair = &results->comparisons.items[i];
        pairs += pair->metric == results->experiment->report.rank_by && !isnan(pair->p_value);
    }
    return pairs;
}

/* With n groups no p-value is below 2 / 2^n, and Holm's method multiplies the least one by the
 * number of tests. */
size_t rx_groups_if_too_few(rx_arena *arena, const rx_study *study, size_t tests) {
    if (!study->group_count || study->rows_are_groups)
        return 0;
    double most = 1 + log2(fmax((double)tests, 1) / (1 - study->confidence));
    bool *seen = RX_NEW(arena, bool, study->group_count);
    size_t groups = 0;
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        for (size_t row = 0; row < truth->rows && (double)groups <= most; row++) {
            groups += !seen[truth->groups[row]];
            seen[truth->groups[row]] = true;
        }
    }
    rx_release(seen);
    return (double)groups <= most ? groups : 0;
}

const char *rx_threshold_to_try(const rx_results *results, size_t model) {
    static const char *const thresholds[][2] = {
        {"f1", "'threshold: f1'"},
        {"jaccard", "'threshold: f1'"},
        {"f_beta", "a 'threshold' with a goal for recall or precision"},
        {"cost", "'threshold: cost'"},
        {"mcc", "'threshold: mcc'"},
        {"kappa", "'threshold: mcc'"},
        {"balanced_accuracy", "'threshold: youden'"},
        {"youden_j", "'threshold: youden'"}};
    if (results->dataset->outcome.kind != RX_TWO_CLASSES ||
        rx_threshold_is_learned(results->models[model].spec->threshold))
        return NULL;
    for (size_t i = 0; i < RX_COUNT(thresholds); i++)
        if (strcmp(results->experiment->report.rank_by->name, thresholds[i][0]) == 0)
            return thresholds[i][1];
    return NULL;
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
    double margin_of_error = !test              ? 0
                             : test->a == model ? test->high - test->difference
                                                : test->difference - test->low;
    return is_ahead(metric, rx_value_of(results, model, metric->name) + margin_of_error,
                    entropy_of_classes(results));
}

/* F1 is no evidence, since random flags beat an F1 of 0. Nor is accuracy: under leave-one-out the
 * baseline of two equal classes is wrong on every row. */
static const rx_metric *metric_with_skill(const rx_results *results, size_t model, bool floored) {
    static const rx_statistic candidates[] = {RX_ROC_AUC, RX_LOG_LOSS, RX_RMSE, RX_MAE};
    size_t baseline = rx_baseline_of(results);
    const rx_metric *untested_lead = NULL;
    bool tested = false;
    for (size_t i = 0; i < RX_COUNT(candidates); i++) {
        const rx_metric *metric = rx_metric_of(candidates[i]);
        const rx_comparison *test = test_of(results, model, baseline, metric);
        bool ahead = is_ahead(metric, rx_value_of(results, model, metric->name),
                              rx_value_of(results, baseline, metric->name)) &&
                     clears_best_constant(results, model, metric, test);
        if (ahead && test && favours(test, model) &&
            (floored ? test->p_floored : test->p_value) < significance_level(results))
            return metric;
        tested |= test != NULL;
        if (ahead && !untested_lead)
            untested_lead = metric;
    }
    return tested ? NULL : untested_lead;
}

const rx_metric *rx_evidence_of_skill(const rx_results *results, size_t model) {
    return metric_with_skill(results, model, true);
}

bool rx_has_sign_of_skill(const rx_results *results, size_t model) {
    return metric_with_skill(results, model, false) != NULL;
}

const char *rx_metrics_of_skill(const rx_results *results) {
    return results->dataset->outcome.kind == RX_REGRESSION ? "RMSE or MAE" : "AUC or log loss";
}
