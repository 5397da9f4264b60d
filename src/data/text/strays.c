/* Keeps a file's list of stray rows, which table/stray_rows.h finds, and numbers rows around them.
 */
#include "base/parallel.h"
#include "data/text/converted.h"

#include <string.h>

void rx_add_stray_row(rx_data_file *file, rx_stray_row row, const char *what) {
    rx_strays *strays = &file->strays;
    if (strays->total < RX_COUNT(strays->named)) {
        rx_arena *arena = file->text.arena;
        const char *where = file->converted ? rx_converted_place(file, row.offset, false)
                                            : rx_format(arena, "line %zu",
                                                        rx_data_file_place(file, row.offset).line);
        strays->named[strays->total] = rx_format(arena, "%s (%s)", where, what);
    }
    strays->total++;
    *RX_PUSH(file->text.arena, strays->items, strays->count) = row;
}

void rx_blank_stray_rows(const rx_strays *strays, char *text, size_t offset, size_t length) {
    for (size_t i = 0; i < strays->count; i++) {
        rx_stray_row row = strays->items[i];
        size_t end = rx_min(row.offset + row.length, offset + length);
        for (size_t at = rx_max(row.offset, offset); at < end; at++)
            if (!rx_is_line_end(text[at - offset]))
                text[at - offset] = ' ';
    }
}

size_t rx_row_among_strays(const rx_strays *strays, size_t row) {
    size_t low = 0, high = strays->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strays->items[middle].rows_before <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return row + low;
}
