/* Ranks the models by a metric, and says which leads the paired tests support. */
#ifndef RX_RUN_VERDICT_MODEL_RANKING_H
#define RX_RUN_VERDICT_MODEL_RANKING_H

#include "run/results.h"

static inline double rx_value_of(const rx_results *results, size_t model, const char *metric) {
    return rx_measure_of(&results->models[model].evaluation, metric)->value;
}

/* Whether a model's final fit has `l2` or `l1` above 0. */
bool rx_final_fit_is_penalised(const rx_results *results, size_t model);

/* Whether two values agree to a millionth, as those of two solvers of one problem do. */
bool rx_is_tied(double a, double b);

/* The first model by `metric`, leaving out `except`; RX_NONE if none has a value. A tie goes to the
 * baseline, or else to the earlier model. */
size_t rx_first_ranked(const rx_results *results, const rx_metric *metric, size_t except);

/* Holm's p-value for one model's lead over another by `rank_by`; NaN where there is no test. */
double rx_p_of_lead(const rx_results *results, size_t model, size_t other);
bool rx_lead_is_significant(const rx_results *results, size_t model, size_t other);

/* Whether the two are tested against each other, which a comparator rules out for most pairs. */
bool rx_are_paired(const rx_results *results, size_t model, size_t other);

/* The strongest model that `best` is paired with and does not clearly beat; RX_NONE if there is
 * none. */
size_t rx_closest_rival(const rx_results *results, size_t best);

/* The value by `rank_by` of a rule that needs no model, and how a model stands against it. */
double rx_value_of_rule(const rx_results *results, const rx_trivial_rule *rule);
bool rx_is_ahead_of_rule(const rx_results *results, size_t model, const rx_trivial_rule *rule);
double rx_p_of_lead_over_rule(size_t model, const rx_trivial_rule *rule);
bool rx_beats_rule(const rx_results *results, size_t model, const rx_trivial_rule *rule);
/* The better of the rules that the model does not beat, or of both if it beats both. NULL where
 * `rank_by` sets no model against the rules. */
const rx_trivial_rule *rx_hardest_rule(const rx_results *results, size_t model);

/* The number of pairs that Holm's method adjusts for under `rank_by`. */
size_t rx_tested_pairs(const rx_results *results);
/* The number of held-out groups, if they are so few that none of that many tests can be
 * significant whatever the models do; else 0. */
size_t rx_groups_if_too_few(rx_arena *arena, const rx_study *study, size_t tests);

/* A threshold that suits `rank_by`, in words: "'threshold: f1'". NULL if there is none, or if the
 * model learns its threshold already. */
const char *rx_threshold_to_try(const rx_results *results, size_t model);

/* A metric that guessing cannot improve and by which the model beats the baseline, or NULL. */
const rx_metric *rx_evidence_of_skill(const rx_results *results, size_t model);
/* Whether it would have such evidence, were the p-values not held above their floor. */
bool rx_has_sign_of_skill(const rx_results *results, size_t model);
/* The metrics that rx_evidence_of_skill() tries, in words: "AUC or log loss". */
const char *rx_metrics_of_skill(const rx_results *results);

#endif
