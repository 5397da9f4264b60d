/* Tells which held-out rows share a key, such as a subject or a row's cells, with a training row of
 * their fold, under any validation method and without listing each fold's training rows. */
#include "run/leaks/leaks.h"

rx_split_map rx_map_splits(const rx_leak_search *search) {
    const rx_results *results = search->results;
    rx_split_map map = {.folds = RX_NEW(search->scratch, uint32_t, search->dataset->rows),
                        .rows = search->dataset->rows,
                        .trains_on_later_folds = results->folds->train.count == 0};
    for (size_t fold = 0; fold < results->fold_count && results->folds[fold].repeat == 0; fold++) {
        rx_rows test = results->folds[fold].test;
        for (size_t i = 0; i < test.count; i++)
            map.folds[rx_row_at(test, i)] = (uint32_t)fold + 1;
        map.held_out += test.count;
    }
    return map;
}

/* A fold trains on the rows of all earlier folds and on those that no fold holds out, so the
 * earliest and the latest fold of each key decide. */
const bool *rx_seen_in_training(rx_arena *arena, rx_split_map map, const uint32_t *keys,
                                size_t key_count) {
    typedef struct {
        uint32_t earliest, latest;
    } fold_range;
    fold_range *ranges = RX_NEW(arena, fold_range, key_count + 1);
    for (size_t key = 1; key <= key_count; key++)
        ranges[key].earliest = UINT32_MAX;
    for (size_t row = 0; row < map.rows; row++) {
        if (!keys[row])
            continue;
        fold_range *range = &ranges[keys[row]];
        uint32_t fold = map.folds[row];
        range->earliest = fold < range->earliest ? fold : range->earliest;
        range->latest = fold > range->latest ? fold : range->latest;
    }
    bool *seen = RX_NEW(arena, bool, map.rows);
    for (size_t row = 0; row < map.rows; row++)
        if (keys[row] && map.folds[row])
            seen[row] = ranges[keys[row]].earliest < map.folds[row] ||
                        (map.trains_on_later_folds && ranges[keys[row]].latest > map.folds[row]);
    rx_release(ranges);
    return seen;
}
