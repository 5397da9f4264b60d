/* Turns sparse entries into ordinary columns, or into the one sparse column of a dataset. */
#include "data/table/table.h"

#include "base/parallel.h"
#include "base/system/memory.h"

static void spread_row(rx_table *table, size_t row, size_t end, const uint32_t *indices,
                       size_t count, rx_cells *columns, size_t width, size_t *kept) {
    rx_entries *entries = &table->entries;
    size_t next = 0, first = entries->starts[row];
    entries->starts[row] = *kept;
    for (size_t entry = first; entry < end; entry++) {
        uint32_t index = entries->indices[entry];
        while (next < count && indices[next] < index)
            next++;
        if (next < count && indices[next] == index)
            columns[next].numbers[row] = rx_entry_value(entries, entry);
        else if (index < width)
            rx_move_entry(entries, entry, (*kept)++);
    }
}

typedef struct {
    const size_t *starts;
    const uint32_t *indices;
    rx_index_range found[RX_MOST_PIECES];
} range_search;

static rx_index_range joined(rx_index_range a, rx_index_range b) {
    return (rx_index_range){rx_min(a.first, b.first), rx_max(a.end, b.end)};
}

static void search_rows(void *context, rx_piece piece) {
    range_search *job = context;
    rx_index_range range = {INT32_MAX, 0};
    for (const size_t *start = job->starts + piece.first; start < job->starts + piece.end; start++)
        if (start[1] > start[0])
            range = joined(range, (rx_index_range){job->indices[start[0]],
                                                   (size_t)job->indices[start[1] - 1] + 1});
    job->found[piece.index] = range;
}

rx_index_range rx_entries_range(const rx_table *table, size_t first, size_t end) {
    range_search job = {table->entries.starts + first, .indices = table->entries.indices};
    rx_index_range range = {INT32_MAX, 0};
    for (size_t piece = rx_parallel_pieces(end - first, search_rows, &job); piece-- > 0;)
        range = joined(range, job.found[piece]);
    return range;
}

rx_status rx_entries_spread(rx_table *table, const uint32_t *indices, size_t count,
                            size_t first_column, size_t width, rx_error *error) {
    rx_entries *entries = &table->entries;
    rx_cells *columns = table->columns + first_column;
    RX_TRY(rx_require_memory((double)count * (double)table->rows * sizeof(double),
                             "the table of data", error));
    for (size_t i = 0; i < count; i++) {
        columns[i].storage = RX_STORAGE_NUMBERS;
        columns[i].in_second_file = true;
        rx_cells_allocate(table, &columns[i], table->rows);
    }
    if (count || rx_entries_range(table, 0, table->rows).end > width) {
        size_t kept = 0;
        for (size_t row = 0; row < table->rows; row++)
            spread_row(table, row, entries->starts[row + 1], indices, count, columns, width, &kept);
        entries->starts[table->rows] = kept;
    }
    if (!width) {
        rx_release(entries->indices);
        rx_release(entries->codes ? (void *)entries->codes : (void *)entries->values);
        *entries = (rx_entries){0};
    }
    return RX_OK;
}

rx_column rx_entries_column(const rx_table *table, const char *name, size_t width,
                            const char *const *names) {
    const rx_entries *entries = &table->entries;
    return (rx_column){.name = name,
                       .kind = RX_COLUMN_SPARSE,
                       .role = "feature",
                       .reason = "the numbers of sparse rows",
                       .is_feature = true,
                       .never_scaled = true,
                       .sparse = {width, entries->starts, entries->indices, entries->codes,
                                  entries->values, names}};
}
