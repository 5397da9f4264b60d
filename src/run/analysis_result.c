/* Fills the tables of analyses, and finds them and the figures' data by name. */
#include "run/results.h"

#include <string.h>

static rx_result_table *table_in(const rx_analysis_result *result, const char *name) {
    for (size_t i = 0; i < result->table_count; i++)
        if (strcmp(result->tables[i].name, name) == 0)
            return &result->tables[i];
    return NULL;
}

void rx_add_result_row(rx_arena *arena, rx_analysis_result *result, const char *table,
                       const char *const *columns, const rx_result_cell *cells) {
    rx_result_table *to = table_in(result, table);
    if (!to) {
        to = RX_PUSH(arena, result->tables, result->table_count);
        *to = (rx_result_table){.name = table, .columns = columns};
        while (columns[to->width])
            to->width++;
    }
    to->cells = rx_grow(arena, to->cells, (to->rows + 1) * to->width, sizeof *cells);
    memcpy(to->cells + to->rows++ * to->width, cells, to->width * sizeof *cells);
}

const rx_result_cell *rx_result_cell_at(const rx_result_table *table, size_t row,
                                        const char *column) {
    for (size_t i = 0; i < table->width; i++)
        if (strcmp(table->columns[i], column) == 0)
            return &table->cells[row * table->width + i];
    return NULL;
}

const rx_result_table *rx_find_result_table(const rx_results *results, const char *name) {
    const rx_result_table *table = NULL;
    for (size_t i = 0; !table && i < results->analysis_count; i++)
        table = table_in(&results->analyses[i], name);
    return table;
}

const void *rx_figure_data(const rx_results *results, const char *analysis, size_t model) {
    for (size_t i = 0; i < results->analysis_count; i++)
        if (strcmp(results->analyses[i].name, analysis) == 0)
            return results->analyses[i].figure_data[model];
    return NULL;
}
