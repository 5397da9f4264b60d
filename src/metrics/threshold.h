/* Rules that choose the decision threshold of a model of two classes. */
#ifndef RX_METRICS_THRESHOLD_H
#define RX_METRICS_THRESHOLD_H

#include "model/scores.h"

typedef enum {
    RX_THRESHOLD_DEFAULT,
    RX_THRESHOLD_FIXED,
    RX_THRESHOLD_F1,
    RX_THRESHOLD_YOUDEN,
    RX_THRESHOLD_MCC,
    RX_THRESHOLD_RECALL,
    RX_THRESHOLD_PRECISION,
    RX_THRESHOLD_COST,      /* by the rule's own two costs */
    RX_THRESHOLD_ROW_COSTS, /* by the costs in the rows' truth */
    RX_THRESHOLD_SPECIFICITY,
    RX_THRESHOLD_TOP /* a budget: the share of the rows that may be flagged */
} rx_threshold_kind;

typedef struct {
    rx_threshold_kind kind;
    double value; /* the fixed threshold, or the rate or share that is the goal */
    double cost_fp, cost_fn;
} rx_threshold_rule;

static inline bool rx_threshold_is_learned(rx_threshold_rule rule) {
    return rule.kind > RX_THRESHOLD_FIXED;
}

typedef struct {
    double threshold; /* finite */
    /* The goal cannot be met, and this threshold comes nearest. A budget or a specificity can
     * always be met by flagging no row, so they are unreachable where nothing else meets them. */
    bool unreachable;
    double reached; /* the rule's metric there */
} rx_chosen_threshold;

/* The threshold applies to the probabilities where there are any, else to the raw scores. */
rx_chosen_threshold rx_choose_threshold(rx_arena *scratch, rx_threshold_rule rule,
                                        const rx_outcome *outcome, const rx_truth *truth,
                                        const rx_scores *scores);

#endif
