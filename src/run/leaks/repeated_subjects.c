/* Looks for subjects, such as patients or customers, with rows on both sides of a split. */
#include "base/text.h"
#include "run/leaks/leaks.h"

static const char *remedy(rx_arena *arena, const rx_experiment *experiment, const char *name) {
    if (experiment->validation.method == RX_VALIDATE_TIME)
        return "that is fair only if the model is meant for subjects that it already knows";
    if (experiment->validation.method == RX_VALIDATE_FILE)
        return "keep each subject in one file, or join the files and set 'validation.group'";
    const char *action = experiment->validation.method == RX_VALIDATE_COLUMN
                             ? "keep each subject in one fold, and "
                             : "";
    return rx_format(arena, "%sset 'validation.group' to '%s'", action, name);
}

void rx_find_repeated_subjects(const rx_leak_search *search) {
    const rx_dataset *dataset = search->dataset;
    if (!dataset->subject_column_count)
        return;
    rx_split_map map = rx_map_splits(search);
    for (size_t i = 0; i < dataset->subject_column_count; i++) {
        const rx_subject_column *column = &dataset->subject_columns[i];
        rx_arena *arena = rx_arena_new(search->scratch);
        const bool *seen = rx_seen_in_training(arena, map, column->keys, column->key_count);
        size_t rows = 0;
        for (size_t row = 0; row < map.rows; row++)
            rows += seen[row];
        if (rows)
            rx_findings_add(search->findings, RX_FINDING_REPEATED_SUBJECTS, NULL, column->name,
                            "for %s of the %s held-out rows, the same '%s' is among the training "
                            "rows; rows of one subject are alike, so the scores may be better and "
                            "the intervals narrower than for new subjects; %s",
                            rx_format_count(arena, (double)rows),
                            rx_format_count(arena, (double)map.held_out), column->name,
                            remedy(arena, search->results->experiment, column->name));
        rx_arena_free(arena);
    }
}
