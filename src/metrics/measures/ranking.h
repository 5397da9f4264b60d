/* Metrics of the order of scores, within one fold. */
#ifndef RX_METRICS_MEASURES_RANKING_H
#define RX_METRICS_MEASURES_RANKING_H

#include "metrics/measures/sorted_scores.h"

/* RX_ROC_AUC to RX_ROC_AUC_OVO index arrays of this length. */
enum { RX_RANK_STATISTICS = RX_ROC_AUC_OVO + 1 };

/* A row's influence is how far one copy of it moves a value. For the AUC it is DeLong's placement,
 * centred and scaled so that the squares sum to his variance. */
typedef struct {
    double value;
    double bias;          /* how far few rows raise it above its value on endless ones */
    double row_squares;   /* the sum of the rows' squared influences */
    double group_squares; /* the same of whole groups; without groups, of rows */
} rx_rank_value;

/* The groups within one fold, numbered from 0; `count` is 0 without groups. */
typedef struct {
    const uint32_t *of_row;
    size_t count;
    double per_class; /* the harmonic mean over the classes of how many groups hold each */
} rx_fold_groups;

rx_fold_groups rx_fold_groups_of(rx_arena *arena, const rx_truth *truth, size_t classes);
/* The groups' weighted sums of a value for each row. */
double *rx_group_sums(rx_arena *arena, rx_fold_groups groups, const rx_truth *truth,
                      const double *values);

typedef struct {
    rx_arena *arena;
    const rx_outcome *outcome;
    const rx_truth *truth;
    const rx_scores *scores;
    rx_fold_groups groups;
    unsigned statistics; /* a bit for each that is wanted */
    bool squares;        /* are wanted */
    bool influence;      /* is wanted */
    /* Sees the order of each class that has rows, and rows against it. May be NULL. */
    void (*visit)(void *context, size_t run, const rx_order *order);
    void *context;
} rx_ranking_task;

typedef struct {
    rx_rank_value overall[RX_RANK_STATISTICS];
    rx_rank_value (*of_run)[RX_RANK_STATISTICS];
    double *influence[RX_RANK_STATISTICS]; /* of each row on `overall` */
} rx_ranking;

rx_ranking rx_rank(const rx_ranking_task *task);

/* Whether some fold has two classes, so that folds are ranked one by one. */
bool rx_folds_can_rank(const rx_fold_scores *answers);
/* The raw scores of all folds as those of one. Constant scores stay constant: they differ between
 * folds only by what was held out, which would rank every row the wrong way. */
rx_scores rx_pooled_ranking_scores(rx_arena *arena, const rx_fold_scores *answers,
                                   const rx_truth *pooled);

/* Gathers folds' values into their mean and its spread. Start from {0}. */
typedef struct {
    double folds, sum, bias, squares, groups;
    rx_moments between; /* the folds' values, each weighing 1 / its groups */
} rx_fold_mean;

/* `groups` are those per class, since each class's influences are centred apart; 0 takes rows. */
void rx_fold_mean_add(rx_fold_mean *mean, rx_rank_value fold, double groups);
rx_spread rx_fold_mean_spread(const rx_fold_mean *mean);

#endif
