/* Moves values between scattered rows and the contiguous range of rows that covers them. */
#include "features/design/row_range.h"

#include "base/parallel.h"

#include <string.h>

bool rx_rows_rise(rx_rows rows) {
    uint32_t falls = 0;
    for (size_t i = 1; rows.index && i < rows.count; i++)
        falls += rows.index[i] < rows.index[i - 1];
    return falls == 0;
}

/* The range takes in a few rows more, so that it consists of whole, aligned vectors. */
rx_rows rx_covering_range(rx_rows rows, size_t first, size_t count) {
    enum { STEP = 8 };
    if (!rows.index)
        return (rx_rows){.first = rows.first + first, .count = count};
    size_t start = rows.index[first] - rows.index[first] % STEP;
    size_t end = rx_blocks(rows.index[first + count - 1] + 1, STEP) * STEP;
    size_t length = rx_min(end, rows.index[rows.count - 1] + 1) - start;
    return (rx_rows){.first = start, .count = length <= RX_MOST_RANGE_RATIO * count ? length : 0};
}

void rx_range_scatter(rx_rows range, rx_rows rows, const double *values, double *scattered) {
    memset(scattered, 0, range.count * sizeof *scattered);
    for (size_t i = 0; i < rows.count; i++)
        scattered[rx_row_at(rows, i) - range.first] += values[i];
}

void rx_range_gather(rx_rows range, rx_rows rows, const double *scattered, double *values) {
    for (size_t i = 0; i < rows.count; i++)
        values[i] += scattered[rx_row_at(rows, i) - range.first];
}
