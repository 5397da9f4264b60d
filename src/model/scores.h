/* A model's answers for some rows. */
#ifndef RX_MODEL_SCORES_H
#define RX_MODEL_SCORES_H

#include "data/dataset.h"

/* The arrays hold `width` runs of values, one after the other, and may be one another. With two
 * classes the one run speaks of the positive class; with more there is one run for each class. */
typedef struct {
    size_t rows, width;
    bool constant; /* every row gets the same answer, stored once: the baseline */
    bool stated;   /* the probabilities were given as such, and may be exactly 0 or 1 */
    /* What ranks: uncalibrated log-odds, another kind of score, or a regression's prediction. */
    const double *raw;
    /* Both NULL for a model without probabilities. Losses use the log-odds, which keep the tails.
     */
    const double *probability, *log_odds;
    const rx_label *predicted; /* one run; NULL in a regression */
} rx_scores;

/* The `width` of every model of this outcome. */
static inline size_t rx_score_runs(const rx_outcome *outcome) {
    return outcome->classes > 2 ? outcome->classes : 1;
}

/* The length of one run. */
static inline size_t rx_scores_stored(const rx_scores *scores) {
    return scores->constant ? 1 : scores->rows;
}

/* Where a row's value lies in any of the arrays. */
static inline size_t rx_scores_at(const rx_scores *scores, size_t run, size_t row) {
    return scores->constant ? run : run * scores->rows + row;
}

/* A class's probability in a row; NaN if the model has none. */
double rx_scores_probability(const rx_scores *scores, const rx_outcome *outcome, size_t class_index,
                             size_t row);
/* The one score that tables show: with many classes, that of the predicted class. */
double rx_scores_shown(const rx_scores *scores, size_t row);

/* Sets `raw`, `log_odds` and `probability` from log-odds, or from probabilities. */
void rx_scores_from_log_odds(rx_arena *arena, const double *log_odds, rx_scores *scores);
void rx_scores_from_probabilities(rx_arena *arena, const double *probability, rx_scores *scores);

/* Sets `predicted`: positive above the threshold, or with many classes the first most probable. */
void rx_scores_decide(rx_arena *arena, const rx_outcome *outcome, double threshold,
                      rx_scores *scores);

#endif
