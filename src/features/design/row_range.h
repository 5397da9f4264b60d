/* The rows of a fold fill much of a range of the dataset. Reading that whole range, with
 * factors of 0 for the other rows, is faster than picking the rows out. */
#ifndef RX_FEATURES_DESIGN_ROW_RANGE_H
#define RX_FEATURES_DESIGN_ROW_RANGE_H

#include "data/dataset.h"

enum { RX_MOST_SPREAD = 8 };

/* The range that holds `rows`, which may be in any order. It is empty where it would be over
 * RX_MOST_SPREAD times as long. */
rx_rows rx_span_of(rx_rows rows);

/* Moves a value for each of `rows` to its place in the span. Repeated rows add up. */
void rx_span_spread(rx_rows span, rx_rows rows, const double *values, double *spread);
/* Adds to each row's value the one at its place in the span. */
void rx_span_collect(rx_rows span, rx_rows rows, const double *spread, double *values);

#endif
