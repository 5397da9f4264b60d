/* Collects the columns that the final fits of a run read. */
#include "run/columns_read.h"

#include "base/dictionary.h"

#include <string.h>

rx_wanted_columns rx_columns_wanted(rx_arena *arena, const rx_model_result *models, size_t count) {
    rx_dictionary *names = rx_dictionary_new(arena);
    rx_wanted_column *all = NULL;
    size_t found = 0;
    for (size_t m = 0; m < count; m++) {
        rx_wanted_columns columns = rx_predictor_columns(arena, models[m].predictor);
        for (size_t i = 0; i < columns.count; i++) {
            const char *name = columns.items[i].name;
            if (rx_dictionary_add(names, name, strlen(name)) == found)
                *RX_PUSH(arena, all, found) = columns.items[i];
        }
    }
    return (rx_wanted_columns){.items = all, .count = found};
}

rx_column_list rx_columns_read(rx_arena *arena, const rx_dataset *dataset,
                               const rx_model_result *models, size_t count) {
    rx_wanted_columns wanted = rx_columns_wanted(arena, models, count);
    bool *is_read = RX_NEW(arena, bool, dataset->column_count);
    for (size_t i = 0; i < wanted.count; i++) {
        const rx_column *column;
        rx_error unused;
        rx_name name = {.text = wanted.items[i].name};
        if (rx_dataset_column(dataset, name, &column, &unused) == RX_OK)
            is_read[column - dataset->columns] = true;
    }
    rx_column_list list = {0};
    for (size_t i = 0; i < dataset->column_count; i++)
        if (is_read[i])
            *RX_PUSH(arena, list.items, list.count) = &dataset->columns[i];
    return list;
}
