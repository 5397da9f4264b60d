/* What a model remembers of its training rows, so that new rows can be compared with them: each
 * column's share of missing values, its range and its distribution. */
#ifndef RX_DATA_CHECKS_PROFILE_H
#define RX_DATA_CHECKS_PROFILE_H

#include "data/stream.h"
#include "numeric/extremes.h"

/* A level has a bin of its own if it holds one row in RX_MOST_COMMON_LEVELS. */
enum { RX_DECILES = 10, RX_MOST_COMMON_LEVELS = 20, RX_MOST_BINS = RX_MOST_COMMON_LEVELS + 1 };

/* Rows and counts are effective ones: as many unweighted rows as would be equally precise. */
typedef struct {
    rx_wanted_column column;
    double rows, missing_share;
    size_t bin_count; /* 0 for text, and for a column without any value */
    double counts[RX_MOST_BINS];
    /* Each bin but the last has a cut, which is its highest number, or a level. */
    double cuts[RX_DECILES - 1];
    const char *common_levels[RX_MOST_COMMON_LEVELS];
    double low, high; /* of numbers */
} rx_column_profile;

typedef struct {
    rx_column_profile *items;
    size_t count;
} rx_profile;

/* Of the dataset's own rows, with one item for each of its columns. */
rx_profile rx_profile_dataset(rx_arena *arena, const rx_dataset *dataset);
/* The items of `whole`, the dataset's profile, for those columns of a model that can have one. */
rx_profile rx_profile_select(rx_arena *arena, rx_profile whole, const rx_dataset *dataset,
                             rx_wanted_columns wanted);

/* The rest is shared with the comparison in drift.c. */

/* A weighted count of rows, and what its precision needs. */
typedef struct {
    size_t rows;
    double weight, variance;
} rx_weighted_count;

/* `is_copies` says that the weight counts rows which were all observed. */
static inline void rx_count_row(rx_weighted_count *count, double weight, bool is_copies) {
    count->rows++;
    count->weight += weight;
    count->variance += is_copies ? weight : weight * weight;
}

/* The factor from weights to effective rows, by Kish's formula. */
static inline double rx_effective_scale(rx_weighted_count count) {
    return count.variance > 0 ? count.weight / count.variance : 0;
}

static inline size_t rx_bin_of_number(const rx_column_profile *profile, double value) {
    size_t bin = 0;
    for (size_t i = 0; i + 1 < profile->bin_count; i++)
        bin += value > profile->cuts[i];
    return bin;
}

typedef struct {
    rx_weighted_count all, missing;
} rx_missing_count;

/* The rows of the dataset's first file (0) or its second (1). */
rx_rows rx_rows_of_file(const rx_dataset *dataset, size_t file);
/* Adds one file's rows to `count`, with those that `missing: drop` left out. */
void rx_count_missing(const rx_dataset *dataset, size_t file, const rx_column *column,
                      rx_missing_count *count);
/* The extremes of a range of rows, which has no index. */
rx_extremes rx_number_range(const rx_column *column, rx_rows rows);

#endif
