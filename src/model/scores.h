/* A model's scores, probabilities and predicted classes for some rows. */
#ifndef RX_MODEL_SCORES_H
#define RX_MODEL_SCORES_H

#include "data/dataset.h"

/* Each array is a matrix of `width` columns, stored column after column, and two of them may be the
 * same array. With two classes the one column is the positive class's; with more, each class has
 * its own. */
typedef struct {
    size_t rows, width;
    bool constant; /* every row gets the same answer, stored once: the baseline */
    bool stated;   /* the probabilities were given as such, and may be exactly 0 or 1 */
    /* For a given column whose low values mean the positive class. The arrays always rise towards
     * the positive class, while people give and read numbers in the column's own units. */
    bool negated;     /* `raw` is the column with its sign changed */
    bool flags_below; /* thresholds apply to the column, and a row is positive below one */
    /* What rows are ranked by: uncalibrated log-odds, another kind of score, or a regression's
     * prediction. */
    const double *raw;
    /* Both NULL for a model without probabilities. Losses use the log-odds, which keep the tails.
     */
    const double *probability, *log_odds;
    const rx_label *predicted; /* one column; NULL in a regression */
} rx_scores;

/* The `width` of every model of this outcome. */
static inline size_t rx_score_columns(const rx_outcome *outcome) {
    return outcome->kind == RX_MANY_CLASSES ? outcome->classes : 1;
}

/* The length of one column. */
static inline size_t rx_scores_stored(const rx_scores *scores) {
    return scores->constant ? 1 : scores->rows;
}

/* Where a row's value lies in any of the arrays. */
static inline size_t rx_scores_at(const rx_scores *scores, size_t column, size_t row) {
    return scores->constant ? column : column * scores->rows + row;
}

/* A raw score in the units that people read. */
static inline double rx_shown_score(const rx_scores *scores, double raw) {
    return scores->negated ? 0 - raw : raw;
}

/* Turns a threshold as people give and read it into the one that the probabilities, or else the raw
 * scores, must exceed. It is its own inverse. */
static inline double rx_mirror_threshold(const rx_scores *scores, double threshold) {
    return scores->flags_below ? (scores->probability ? 1 : 0) - threshold : threshold;
}

/* How a positive row's value compares with the threshold that people read. */
static inline const char *rx_inequality(const rx_scores *scores) {
    return scores->flags_below ? "<" : ">";
}

/* False where a score is not a number, as when two terms overflow with opposite signs. Such a row's
 * probabilities and predicted class mean nothing, and must be neither shown nor measured. */
bool rx_scores_answer(const rx_scores *scores, size_t row);
bool rx_scores_answer_all(const rx_scores *scores);
/* A class's probability in a row; NaN if the model has none. */
double rx_scores_probability(const rx_scores *scores, const rx_outcome *outcome, size_t class_index,
                             size_t row);
/* The one score that tables show: with many classes, that of the predicted class. */
double rx_scores_shown(const rx_scores *scores, size_t row);

/* A copy of the scores at the positions that `positions.index` lists. */
rx_scores rx_scores_of_rows(rx_arena *arena, const rx_scores *scores, rx_rows positions);

/* Log-odds of these scores that can be added up. A given probability may be 0 or 1, so it counts as
 * one at least 1e-6 from both, and so does any other that is exactly 0 or 1. */
double rx_finite_log_odds(const rx_scores *scores, double log_odds);

/* Sets `raw`, `log_odds` and `probability` from log-odds, or from probabilities. */
void rx_scores_from_log_odds(rx_arena *arena, const double *log_odds, rx_scores *scores);
void rx_scores_from_probabilities(rx_arena *arena, const double *probability, rx_scores *scores);

/* Sets `predicted`: positive beyond the threshold, which is as people give it, or with many
 * classes the first most probable. */
void rx_scores_decide(rx_arena *arena, const rx_outcome *outcome, double threshold,
                      rx_scores *scores);

#endif
