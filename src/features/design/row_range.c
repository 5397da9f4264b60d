#include "features/design/row_range.h"

#include "base/parallel.h"

#include <string.h>

rx_rows rx_span_of(rx_rows rows) {
    if (!rows.index || rows.count == 0)
        return rows;
    size_t lowest = rows.index[0], highest = lowest;
    for (size_t i = 1; i < rows.count; i++) {
        lowest = rx_min(lowest, rows.index[i]);
        highest = rx_max(highest, rows.index[i]);
    }
    size_t count = highest - lowest + 1;
    return (rx_rows){.first = lowest, .count = count <= RX_MOST_SPREAD * rows.count ? count : 0};
}

void rx_span_spread(rx_rows span, rx_rows rows, const double *values, double *spread) {
    memset(spread, 0, span.count * sizeof *spread);
    for (size_t i = 0; i < rows.count; i++)
        spread[rx_row_at(rows, i) - span.first] += values[i];
}

void rx_span_collect(rx_rows span, rx_rows rows, const double *spread, double *values) {
    for (size_t i = 0; i < rows.count; i++)
        values[i] += spread[rx_row_at(rows, i) - span.first];
}
