/* Start here for the analysis `subgroups`, which measures the models in each level of the columns
 * of `report.by`. subgroups.c makes the table, gaps.c the finding, and page.c the section of the
 * page. All three work on the held-out scores alone, so the analysis has no step in any task. */
#ifndef RX_RUN_ANALYSES_SUBGROUPS_SUBGROUPS_H
#define RX_RUN_ANALYSES_SUBGROUPS_SUBGROUPS_H

#include "run/analyses/analysis.h"

enum { RX_SUBGROUP_METRICS = 3 };

/* A level that has held-out rows. */
typedef struct {
    size_t column, level; /* indices into the dataset's subgroup columns, and into its levels */
    double rows;
    rx_estimate estimates[RX_SUBGROUP_METRICS];
    bool has_gap;    /* a finding names it */
    bool is_weakest; /* of its column, by one of the metrics */
} rx_subgroup;

/* What the page and the figure show. It is the figure data of one model. */
typedef struct {
    size_t model;
    const rx_metric *metrics[RX_SUBGROUP_METRICS];
    double overall[RX_SUBGROUP_METRICS]; /* in all held-out rows */
    rx_subgroup *items;                  /* column by column */
    size_t count;
    bool is_tested; /* some level could be tested for a gap */
} rx_subgroups;

/* One model's held-out rows of one repeat, as if they were one fold. */
typedef struct {
    const uint32_t *rows; /* of the dataset */
    rx_truth truth;
    rx_scores scores;
} rx_pooled_repeat;

/* "site is 'west'", "age is in (40, 55]" */
const char *rx_describe_subgroup(rx_arena *arena, const rx_dataset *dataset,
                                 const rx_subgroup *subgroup);

/* Raises `subgroup_gap`, and sets `has_gap` and `is_tested`. */
void rx_find_subgroup_gaps(const rx_gathering *gathering, const rx_study *study,
                           const rx_pooled_repeat *repeats, rx_subgroups *subgroups);

/* Writes the sentences and the short table, and sets `is_weakest`. */
void rx_summarise_subgroups(const rx_gathering *gathering, rx_subgroups *subgroups);

#endif
