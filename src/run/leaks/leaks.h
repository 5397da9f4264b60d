/* Start here for leaks/. Its findings are about ways in which held-out rows are easier to predict
 * than new ones will be; docs/findings.md states each one's trigger. */
#ifndef RX_RUN_LEAKS_LEAKS_H
#define RX_RUN_LEAKS_LEAKS_H

#include "run/results.h"

void rx_find_leaks(rx_arena *arena, rx_results *results);
/* Whether a feature would raise `row_counter_suspected` in a classification. */
bool rx_counts_rows(const rx_dataset *dataset, const rx_column *column);

/* ---- For the files of this folder ---- */

typedef struct {
    rx_arena *scratch;
    const rx_results *results;
    const rx_dataset *dataset;
    rx_findings *findings;
    const rx_column **features; /* the columns that any model learns from */
    size_t feature_count;
} rx_leak_search;

/* Add `leakage_suspected`, `repeated_rows` and `repeated_subjects`. */
void rx_find_target_leaks(const rx_leak_search *search);
void rx_find_repeated_rows(const rx_leak_search *search);
void rx_find_repeated_subjects(const rx_leak_search *search);

/* The chance that a row has the very cells of `row`, features and target, judged by the `others`,
 * which differ from it and from each other. It errs on the high side, and any value under
 * `negligible` may stand for a smaller one. */
enum { RX_MOST_OTHER_ROWS = 2048 };
double rx_chance_of_twin(const rx_leak_search *search, size_t row, rx_rows others,
                         double negligible);
/* Folds the cells of feature `column` into the rows' hashes; `feature_count` stands for the
 * target. */
void rx_hash_cells(const rx_leak_search *search, size_t column, const uint32_t *rows, size_t count,
                   uint64_t *hashes);

/* The splits of the first repeat. */
typedef struct {
    uint32_t *folds; /* by row: the fold that holds it out, from 1; 0 if none does */
    size_t rows, held_out;
    bool trains_on_later_folds;
} rx_split_map;

rx_split_map rx_map_splits(const rx_leak_search *search);
/* Flags the held-out rows whose key also occurs among their own training rows. Keys run from 1 to
 * `key_count`, and 0 matches nothing. */
const bool *rx_seen_in_training(rx_arena *arena, rx_split_map map, const uint32_t *keys,
                                size_t key_count);

#endif
