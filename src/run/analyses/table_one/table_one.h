/* The table of the participants: each column that the models read, described in all rows, in each
 * class and in a second file. describe.c computes the statistics, table_one.c lists them for
 * table_one.csv, and page.c sets them as a manuscript does. */
#ifndef RX_RUN_ANALYSES_TABLE_ONE_TABLE_ONE_H
#define RX_RUN_ANALYSES_TABLE_ONE_TABLE_ONE_H

#include "run/analyses/analysis.h"

/* The groups of rows are all of data.path, then each of its classes, then any second file. */
enum { RX_GROUP_OF_ALL, RX_GROUP_OF_FIRST_CLASS, RX_QUARTILES = 3 };

static inline size_t rx_group_of_second_file(const rx_dataset *dataset) {
    return RX_GROUP_OF_FIRST_CLASS + dataset->outcome.classes;
}

static inline size_t rx_described_group_count(const rx_dataset *dataset) {
    return rx_group_of_second_file(dataset) + (dataset->source_count > 1);
}

typedef struct {
    double rows, weight;
} rx_row_total;

/* One column in one group. What is undefined, or does not apply to its kind, is NaN. */
typedef struct {
    rx_row_total filled;
    double missing;
    double mean, sd, quartiles[RX_QUARTILES];
    rx_row_total *levels; /* by level; a numeric column has one, of the rows that hold 1 */
} rx_group_statistics;

typedef struct {
    const rx_column *column;
    bool is_indicator; /* numeric, and no value is other than 0 or 1 */
    rx_group_statistics *groups;
} rx_described_column;

/* The column holds numbers or levels. */
rx_described_column rx_describe_column(rx_arena *arena, const rx_dataset *dataset,
                                       const rx_column *column);

static inline double rx_level_share(const rx_group_statistics *group, size_t level) {
    return rx_divide(group->levels[level].weight, group->filled.weight);
}

/* The standardised mean difference of the positive class from the other; NaN unless there are two.
 * A numeric column ignores `level`. */
double rx_standardised_difference(const rx_outcome *outcome, const rx_described_column *described,
                                  size_t level);

/* `count` is at least 1. */
void rx_set_table_one(const rx_gathering *gathering, const rx_described_column *columns,
                      size_t count);

#endif
