/* Proposes roles for columns. A run leaves out only what cannot be a feature. `init` goes further
 * and judges by names too, since its reader sees each guess and can undo it. */
#include "cli/column_roles.h"

#include "base/dictionary.h"
#include "data/identifier_name.h"
#include "run/leaks/leaks.h"

#include <math.h>
#include <string.h>

enum { FEW_VALUES = 20 };

/* A few values are categories whatever the column's name, as in `student: yes`, and fractions are
 * measurements. */
static bool could_identify(rx_arena *arena, const rx_dataset *dataset, const rx_column *column) {
    size_t distinct = column->level_count;
    if (column->kind == RX_COLUMN_NUMBER) {
        rx_dictionary *values = rx_dictionary_new(arena);
        for (size_t row = 0; row < dataset->rows; row++) {
            double value = rx_number_at(column, row);
            if (isnan(value))
                continue;
            if (value != floor(value))
                return false;
            if (rx_dictionary_count(values) <= FEW_VALUES)
                rx_dictionary_add(values, (const char *)&value, sizeof value);
        }
        distinct = rx_dictionary_count(values);
    }
    return distinct > FEW_VALUES || distinct == dataset->rows;
}

static bool is_listed(const rx_dataset *dataset, const rx_column *column, rx_names names) {
    for (size_t i = 0; i < names.count; i++) {
        const rx_column *named;
        rx_error unused;
        if (rx_dataset_column(dataset, names.items[i], &named, &unused) == RX_OK && named == column)
            return true;
    }
    return false;
}

static const char *key_for_feature(rx_arena *arena, const rx_dataset *dataset,
                                   const rx_column *column, bool has_classes) {
    if (column->kind != RX_COLUMN_NUMBER && column->kind != RX_COLUMN_LEVELS)
        return "";
    if (column->kind == RX_COLUMN_LEVELS && rx_is_named_like_personal_name(arena, column->name))
        return "ignore";
    if (rx_is_named_like_identifier(arena, column->name) && could_identify(arena, dataset, column))
        return "id";
    /* In a regression a counter is often the very axis of the curve, such as a year. */
    return has_classes && rx_counts_rows(dataset, column) ? "ignore" : "";
}

static const char *key_for_left_out(rx_arena *arena, const rx_column *column, bool has_id) {
    if (rx_is_named_like_personal_name(arena, column->name))
        return "ignore";
    if (column->left_out != RX_LEFT_OUT_IDENTIFIER)
        return rx_left_out_key(column->left_out);
    return !has_id || rx_is_named_like_identifier(arena, column->name) ? "id" : "ignore";
}

const char *const *rx_propose_roles(rx_arena *arena, const rx_dataset *dataset,
                                    const rx_data_options *given, bool has_classes) {
    const char **keys = RX_NEW(arena, const char *, dataset->column_count);
    bool has_features = false, has_id = dataset->id_count > 0;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        keys[i] = column->left_out ? key_for_left_out(arena, column, has_id) : "";
        if (column->is_feature && !given->features.count)
            keys[i] = key_for_feature(arena, dataset, column, has_classes);
        if (*keys[i] && is_listed(dataset, column, given->categorical))
            keys[i] = "";
        has_id |= strcmp(keys[i], "id") == 0;
        has_features |= (column->is_feature && !*keys[i]) || strcmp(keys[i], "text") == 0;
    }
    /* Guesses that leave nothing to learn from are more likely wrong than right. */
    for (size_t i = 0; !has_features && i < dataset->column_count; i++)
        if (dataset->columns[i].is_feature)
            keys[i] = "";
    return keys;
}
