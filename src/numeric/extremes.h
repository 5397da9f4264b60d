/* The range of an array of doubles, and whether it has missing values. */
#ifndef RX_NUMERIC_EXTREMES_H
#define RX_NUMERIC_EXTREMES_H

#include <stdbool.h>
#include <stddef.h>

/* NaN is left out of the range. Without any other value, it runs from infinity to -infinity. */
typedef struct {
    double least, most;
    bool has_nan;
} rx_extremes;

/* A long array is shared among the threads. */
rx_extremes rx_extremes_of(size_t count, const double *values);

#endif
