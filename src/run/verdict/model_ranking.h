/* Ranks the models by a metric, and says which leads the paired tests support. */
#ifndef RX_RUN_VERDICT_MODEL_RANKING_H
#define RX_RUN_VERDICT_MODEL_RANKING_H

#include "run/results.h"

static inline double rx_value_of(const rx_results *results, size_t model, const char *metric) {
    return rx_measure_of(&results->models[model].evaluation, metric)->value;
}

/* Whether two values agree to a millionth, as those of two solvers of one problem do. */
bool rx_is_tied(double a, double b);

/* The first model by `metric`, leaving out `except`; RX_NONE if none has a value. A tie goes to the
 * baseline, or else to the earlier model. */
size_t rx_first_ranked(const rx_results *results, const rx_metric *metric, size_t except);

/* Holm's p-value for one model's lead over another by `rank_by`; NaN where there is no test. */
double rx_p_of_lead(const rx_results *results, size_t model, size_t other);
bool rx_lead_is_significant(const rx_results *results, size_t model, size_t other);

/* The strongest model that `best` does not clearly beat; RX_NONE if there is none. */
size_t rx_closest_rival(const rx_results *results, size_t best);

/* A metric that guessing cannot improve and by which the model beats the baseline, or NULL. */
const rx_metric *rx_evidence_of_skill(const rx_results *results, size_t model);
/* The metrics that rx_evidence_of_skill() tries, in words: "AUC or log loss". */
const char *rx_metrics_of_skill(const rx_results *results);

#endif
