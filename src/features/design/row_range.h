/* The rows of a fold fill most of a contiguous range of the dataset. Reading that whole range, with
 * weights of 0 for the other rows, is faster than gathering the fold's rows. */
#ifndef RX_FEATURES_DESIGN_ROW_RANGE_H
#define RX_FEATURES_DESIGN_ROW_RANGE_H

#include "data/dataset.h"

enum { RX_MOST_RANGE_RATIO = 8 };

bool rx_rows_rise(rx_rows rows);
/* A range that holds the `count` rows from position `first` of `rows`, which must rise. It is empty
 * where it would be over RX_MOST_RANGE_RATIO times as long. */
rx_rows rx_covering_range(rx_rows rows, size_t first, size_t count);

/* Writes each row's value at its position in the range, and 0 elsewhere. Repeated rows add up. */
void rx_range_scatter(rx_rows range, rx_rows rows, const double *values, double *scattered);
/* Adds to each row's value the one at its position in the range. */
void rx_range_gather(rx_rows range, rx_rows rows, const double *scattered, double *values);

#endif
