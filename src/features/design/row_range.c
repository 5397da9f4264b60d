/* Moves values between scattered rows and the contiguous range of rows that covers them. */
#include "features/design/row_range.h"

#include "base/parallel.h"

#include <string.h>

rx_rows rx_covering_range(rx_rows rows) {
    if (!rows.index || rows.count == 0)
        return rows;
    size_t lowest = rows.index[0], highest = lowest;
    for (size_t i = 1; i < rows.count; i++) {
        lowest = rx_min(lowest, rows.index[i]);
        highest = rx_max(highest, rows.index[i]);
    }
    size_t count = highest - lowest + 1;
    return (rx_rows){.first = lowest,
                     .count = count <= RX_MOST_RANGE_RATIO * rows.count ? count : 0};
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
