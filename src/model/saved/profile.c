/* The key `profile` of a saved model, which describes its training rows. No prediction depends on
 * it, so a model may lack it, and releases that do not know it pass it over. */
#include "model/saved/parts.h"

#include <math.h>
#include <string.h>

void rx_save_profile(rx_text *out, rx_profile profile) {
    rx_text_put(out, profile.count ? "\nprofile:" : "");
    for (size_t i = 0; i < profile.count; i++) {
        const rx_column_profile *item = &profile.items[i];
        rx_save_text(out, "- column", item->column.name);
        rx_save_number(out, "  rows", item->rows);
        rx_save_number(out, "  missing_share", item->missing_share);
        if (!item->bin_count)
            continue;
        if (item->column.kind == RX_COLUMN_NUMBER) {
            rx_save_numbers(out, "  range", (double[]){item->low, item->high}, 2);
            rx_save_numbers(out, "  cuts", item->cuts, item->bin_count - 1);
        } else {
            rx_save_texts(out, "  common", item->common_levels, item->bin_count - 1);
        }
        rx_save_numbers(out, "  counts", item->counts, item->bin_count);
    }
}

static rx_status load_numbers(rx_arena *arena, const rx_yaml *node, rx_column_profile *item,
                              rx_error *error) {
    double *range, *cuts;
    size_t count;
    RX_TRY(rx_load_numbers(arena, node, "range", 2, -INFINITY, &range, error));
    if (range[0] > range[1])
        return rx_saved_invalid(node, "range", error);
    item->low = range[0];
    item->high = range[1];
    RX_TRY(rx_saved_finite(arena, node, "cuts", &cuts, &count, error));
    if (count + 1 != item->bin_count || count > RX_COUNT(item->cuts))
        return rx_saved_invalid(node, "cuts", error);
    for (size_t i = 0; i < count; i++)
        item->cuts[i] = cuts[i];
    return RX_OK;
}

static rx_status load_levels(rx_arena *arena, const rx_yaml *node, rx_column_profile *item,
                             rx_error *error) {
    const char **levels;
    size_t count;
    RX_TRY(rx_yaml_get_texts(arena, node, "common", &levels, &count, error));
    if (count + 1 != item->bin_count)
        return rx_saved_invalid(node, "common", error);
    for (size_t i = 0; i < count; i++)
        item->common_levels[i] = levels[i];
    return RX_OK;
}

static rx_status load_item(rx_arena *arena, const rx_yaml *node, rx_column_profile *item,
                           rx_error *error) {
    RX_TRY(rx_yaml_get_number(node, "rows", &item->rows, error));
    if (!(item->rows > 0))
        return rx_saved_invalid(node, "rows", error);
    RX_TRY(rx_yaml_get_number(node, "missing_share", &item->missing_share, error));
    if (!(item->missing_share >= 0 && item->missing_share <= 1))
        return rx_saved_invalid(node, "missing_share", error);
    if (!rx_yaml_find(node, "counts"))
        return RX_OK;
    double *counts;
    RX_TRY(rx_saved_finite(arena, node, "counts", &counts, &item->bin_count, error));
    for (size_t i = 0; i < item->bin_count; i++) {
        if (i == RX_MOST_BINS || counts[i] < 0)
            return rx_saved_invalid(node, "counts", error);
        item->counts[i] = counts[i];
    }
    return item->column.kind == RX_COLUMN_NUMBER ? load_numbers(arena, node, item, error)
                                                 : load_levels(arena, node, item, error);
}

rx_status rx_load_profile(rx_arena *arena, const rx_yaml *root, rx_wanted_columns columns,
                          rx_profile *profile, rx_error *error) {
    const rx_yaml *list;
    if (!rx_yaml_find(root, "profile"))
        return RX_OK;
    RX_TRY(rx_yaml_get(root, "profile", RX_YAML_LIST, &list, error));
    *profile = (rx_profile){RX_NEW(arena, rx_column_profile, list->count), list->count};
    for (size_t i = 0, next = 0; i < list->count; i++) { /* both lists have the same order */
        const char *name;
        RX_TRY(rx_yaml_get_text(list->items[i], "column", &name, error));
        while (next < columns.count && strcmp(columns.items[next].name, name) != 0)
            next++;
        if (next == columns.count || columns.items[next].kind == RX_COLUMN_SPARSE)
            return rx_saved_invalid(list->items[i], "column", error);
        profile->items[i].column = columns.items[next++];
        RX_TRY(load_item(arena, list->items[i], &profile->items[i], error));
    }
    return RX_OK;
}
