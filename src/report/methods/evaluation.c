/* The sentences of the methods text about validation, metrics, intervals and tests. They name a
 * method only if some result came from it; docs/uncertainty.md defines each. */
#include "report/methods/sentences.h"

#include "report/run_summary.h"
#include "run/tasks/task.h"

#include <string.h>

static const rx_reference delong = {
    "DeLong et al. 1988",
    "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: a nonparametric approach. Biometrics "
    "1988;44:837-845."};
static const rx_reference holm = {
    "Holm 1979", "Holm S. A simple sequentially rejective multiple test procedure. Scandinavian "
                 "Journal of Statistics 1979;6:65-70."};
static const rx_reference mcnemar = {
    "McNemar 1947", "McNemar Q. Note on the sampling error of the difference between correlated "
                    "proportions or percentages. Psychometrika 1947;12:153-157."};
static const rx_reference nadeau = {
    "Nadeau and Bengio 2003", "Nadeau C, Bengio Y. Inference for the generalization error. Machine "
                              "Learning 2003;52:239-281."};
static const rx_reference wilson = {
    "Wilson 1927",
    "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 1927;22:209-212."};

void rx_methods_validation(const rx_methods_draft *draft) {
    const rx_results *results = draft->results;
    rx_validation_method method = results->experiment->validation.method;
    bool learns = false;
    for (size_t m = 0; m < rx_baseline_of(results); m++)
        learns |= rx_spec_learns(results->models[m].spec);
    if (method == RX_VALIDATE_NONE)
        rx_add_method(draft, "Performance was measured on all rows, with none held out%s",
                      learns ? "; a metric that rests on anything learned from them is apparent, "
                               "and got no interval or test"
                             : "");
    else if (method == RX_VALIDATE_FILE)
        rx_add_method(draft, "Performance was measured in the validation data%s",
                      learns ? ", and the models learned from the development data alone" : "");
    else
        rx_add_method(draft, "Performance was estimated by %s%s", results->validation,
                      learns ? ". Every step of training used the training rows alone, and a final "
                               "fit then used all rows"
                             : "");
    size_t unanswered = 0;
    for (size_t fold = 0; fold < results->fold_count; fold++)
        unanswered += results->all_folds[fold].test.count - results->folds[fold].test.count;
    if (unanswered)
        rx_add_method(draft, "The metrics leave out %s for which some model gave no score",
                      rx_counted(draft->arena, unanswered, "held-out case"));
}

/* Whether one of the user's models has an interval for the metric. */
static bool has_interval(const rx_results *results, const rx_metric *metric) {
    for (size_t m = 0; m < rx_baseline_of(results); m++)
        if (!isnan(rx_measure_of(&results->models[m].evaluation, metric->name)->low))
            return true;
    return false;
}

/* Flags, by rx_metric_index(), the metrics that the page shows, those of calibration, and those by
 * which models were tested. */
static bool *main_metrics(rx_arena *arena, const rx_results *results) {
    bool *flags = RX_NEW(arena, bool, rx_metric_count());
    const rx_metric *shown[RX_MOST_SHOWN_METRICS];
    for (size_t i = rx_shown_metrics(results, shown); i-- > 0;)
        flags[rx_metric_index(shown[i])] = true;
    for (size_t i = 0; i < rx_metric_count(); i++) {
        const rx_metric *metric = rx_metric_at(i);
        flags[i] |= metric->always_tested || metric->statistic == RX_CALIBRATION_SLOPE ||
                    metric->statistic == RX_CALIBRATION_INTERCEPT;
        flags[i] &= rx_any_model_has(results, metric);
    }
    return flags;
}

void rx_methods_metrics(const rx_methods_draft *draft) {
    rx_arena *arena = draft->arena;
    const rx_results *results = draft->results;
    const bool *is_main = main_metrics(arena, results);
    rx_phrases all = {0}, of_ranking = {0};
    for (size_t i = 0; i < rx_metric_count(); i++) {
        const rx_metric *metric = rx_metric_at(i);
        if (is_main[i])
            rx_add_phrase(arena, &all, "%s", rx_metric_in_words(draft, metric));
        if (is_main[i] && metric->family == RX_FROM_RANKING && !metric->pools_folds)
            rx_add_phrase(arena, &of_ranking, "%s", rx_metric_in_words(draft, metric));
    }
    if (!all.count)
        return;
    rx_add_method(draft, "The main metrics were %s, and the models were ranked by %s",
                  rx_join_phrases(arena, all),
                  rx_metric_in_words(draft, results->experiment->report.rank_by));
    if (results->dataset->outcome.kind == RX_MANY_CLASSES)
        rx_add_method(draft,
                      "Metrics of one class against the rest were averaged over the classes");
    size_t repeats = results->folds[results->fold_count - 1].repeat + 1;
    if (results->fold_count > repeats && of_ranking.count &&
        !results->models->evaluation.ranking_pooled)
        rx_add_method(
            draft,
            "The folds' values were averaged for %s, and their predictions pooled for the others",
            rx_join_phrases(arena, of_ranking));
    else if (results->fold_count > repeats)
        rx_add_method(draft, "The folds' predictions were pooled");
    if (repeats > 1)
        rx_add_method(draft, "Values and limits were averaged over the repeats");
}

void rx_methods_calibration_curve(const rx_methods_draft *draft) {
    if (rx_any_model_has(draft->results, rx_metric_find("ici")))
        rx_add_method(
            draft,
            "Calibration curves came from a logistic regression of the outcome on the predicted "
            "log-odds, as a restricted cubic spline where the data allowed one, and the integrated "
            "calibration index was the predictions' mean distance from that curve");
}

static bool is_classic(const rx_results *results) {
    return results->experiment->report.intervals == RX_CLASSIC_INTERVALS;
}

/* Whether the variances come from groups or from a survey's rows, and not from plain counts. */
static bool is_clustered(const rx_results *results) {
    return results->dataset->group_count || results->dataset->sampling_weights;
}

static const char *bootstrap_name(const rx_results *results) {
    if (is_clustered(results))
        return is_classic(results) ? "the percentile bootstrap" : "the jackknife";
    return results->dataset->outcome.kind == RX_TWO_CLASSES && !is_classic(results)
               ? "a Bayesian bootstrap of the confusion counts"
               : "a percentile bootstrap of the confusion counts";
}

static const char *interval_method(const rx_methods_draft *draft, const rx_metric *metric) {
    const rx_results *results = draft->results;
    switch (metric->interval) {
    case RX_WILSON_INTERVAL:
        if (results->dataset->outcome.kind == RX_MANY_CLASSES && !metric->of_counts_overall)
            return bootstrap_name(results);
        return rx_cite(draft,
                       is_clustered(results) ? "Wilson's method on the effective sample size"
                                             : "Wilson's method",
                       &wilson);
    case RX_BOOTSTRAP_INTERVAL:
        return bootstrap_name(results);
    case RX_DELONG_INTERVAL:
        return rx_cite(draft,
                       is_classic(results)
                           ? "DeLong's variance"
                           : "DeLong's variance on the logit scale with Student's t",
                       &delong);
    case RX_JACKKNIFE_INTERVAL:
        return "Wilson's method matched to the jackknife variance";
    case RX_SKEWED_T_INTERVAL:
        return metric->needs_costs && !is_classic(results) ? "a gamma approximation"
                                                           : "Student's t corrected for skewness";
    case RX_WALD_INTERVAL:
        return is_clustered(results) ? "Wald's method with a sandwich variance" : "Wald's method";
    case RX_DELTA_INTERVAL:
        return "the delta method";
    case RX_NO_INTERVAL:
        break;
    }
    return NULL;
}

/* "M for a and b; N for c", from each metric's method or NULL. */
static const char *by_method(const rx_methods_draft *draft, const char **methods) {
    rx_arena *arena = draft->arena;
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < rx_metric_count(); i++) {
        const char *method = methods[i];
        if (!method)
            continue;
        rx_phrases metrics = {0};
        for (size_t other = i; other < rx_metric_count(); other++)
            if (methods[other] && strcmp(methods[other], method) == 0) {
                rx_add_phrase(arena, &metrics, "%s",
                              rx_metric_in_words(draft, rx_metric_at(other)));
                methods[other] = NULL;
            }
        rx_text_item(&text, "; ", "%s for %s", method, rx_join_phrases(arena, metrics));
    }
    return text.chars;
}

void rx_methods_intervals(const rx_methods_draft *draft) {
    rx_arena *arena = draft->arena;
    const rx_results *results = draft->results;
    const bool *is_main = main_metrics(arena, results);
    const char **methods = RX_NEW(arena, const char *, rx_metric_count());
    for (size_t i = 0; i < rx_metric_count(); i++)
        if (is_main[i] && has_interval(results, rx_metric_at(i)))
            methods[i] = interval_method(draft, rx_metric_at(i));
    const char *list = by_method(draft, methods);
    if (!*list)
        return;
    rx_add_method(draft,
                  "The %s confidence intervals, which take the models as given, came from %s",
                  rx_format_confidence(arena, results->experiment->report.confidence), list);
    if (is_clustered(results))
        rx_add_method(draft, "The independent units of their variances were the %s",
                      results->dataset->group_count ? "groups" : "sampled rows");
}

static const char *test_method(const rx_methods_draft *draft, const rx_comparison *pair) {
    bool classic = is_classic(draft->results);
    if (pair->metric->needs_costs && !classic)
        return strcmp(pair->test, "t") == 0
                   ? "a test on the rows' costs that allows for rare, costly errors"
                   : rx_cite(draft,
                             "the more cautious of a test on the rows' costs and the corrected "
                             "resampled t test",
                             &nadeau);
    if (strcmp(pair->test, "mcnemar") == 0)
        return rx_cite(draft, "McNemar's exact test", &mcnemar);
    if (strcmp(pair->test, "delong") == 0)
        return rx_cite(draft, classic ? "DeLong's test" : "DeLong's test with Student's t",
                       &delong);
    if (strcmp(pair->test, "corrected_t") == 0)
        return rx_cite(draft, "the corrected resampled t test", &nadeau);
    return rx_format(draft->arena, "a %s test", pair->test);
}

void rx_methods_tests(const rx_methods_draft *draft) {
    rx_arena *arena = draft->arena;
    const rx_results *results = draft->results;
    const char **methods = RX_NEW(arena, const char *, rx_metric_count());
    bool adjusted = false, floored = false;
    for (size_t i = 0; i < results->comparisons.count; i++) {
        const rx_comparison *pair = &results->comparisons.items[i];
        if (!pair->metric || isnan(pair->p_value))
            continue;
        const char **method = &methods[rx_metric_index(pair->metric)];
        adjusted |= *method != NULL;
        floored |= pair->p_floored > pair->p_value && pair->p_floored >= 0.001;
        *method = *method ? *method : test_method(draft, pair);
    }
    const char *list = by_method(draft, methods), *against = results->experiment->report.against;
    if (*list)
        rx_add_method(draft, "Models were compared %s in two-sided paired tests, by %s",
                      against ? rx_format(arena, "with '%s'", against)
                              : "with each other and the baseline",
                      list);
    if (adjusted)
        rx_add_method(draft, "P-values were adjusted over the pairs of each metric by %s",
                      rx_cite(draft, "Holm's method", &holm));
    if (floored)
        rx_add_method(draft,
                      "Where few rows or groups made a difference, its p-value was raised to "
                      "the least that an exact test on so few could give");
    rx_phrases nested = {0};
    for (size_t i = 0; i < results->likelihood_ratio_count; i++)
        if (!results->likelihood_ratios[i].why_not)
            rx_add_phrase(arena, &nested, "'%s'",
                          results->models[results->likelihood_ratios[i].test.a].spec->name);
    if (nested.count)
        rx_add_method(
            draft,
            "The final fit of '%s' was compared with that of %s%s by a likelihood-ratio test",
            against, nested.count > 1 ? "each of " : "", rx_join_phrases(arena, nested));
}
