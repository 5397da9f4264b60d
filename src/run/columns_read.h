/* Which columns the final fits of a run read: their features, and the markers of given scores. */
#ifndef RX_RUN_COLUMNS_READ_H
#define RX_RUN_COLUMNS_READ_H

#include "run/results.h"

/* What `count` models want of the data, each column once. */
rx_wanted_columns rx_columns_wanted(rx_arena *arena, const rx_model_result *models, size_t count);

typedef struct {
    const rx_column **items;
    size_t count;
} rx_column_list;

/* The same as columns of the dataset, in the order of the file. */
rx_column_list rx_columns_read(rx_arena *arena, const rx_dataset *dataset,
                               const rx_model_result *models, size_t count);

#endif
