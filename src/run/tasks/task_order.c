/* Sorts tasks by family and fold, and cuts them into groups and batches. */
#include "run/tasks/task_order.h"

#include <stdlib.h>

/* The keys of the order. Tasks that agree up to FOLD are a group, and up to FIT a batch. */
enum { STAGE, FAMILY, FOLD, IS_BLEND, FIT, INDEX, KEYS };

typedef struct {
    size_t keys[KEYS];
} sort_entry;

/* Final fits take longest; left to the end, they would keep the other threads idle. An analysis's
 * own task trains on rows of its own, and so shares nothing. */
static sort_entry entry_of(const rx_experiment *experiment, rx_task task, size_t index) {
    enum { FINAL_FITS, FOLDS, ANALYSES };
    const rx_model_spec *spec = &experiment->models[task.model];
    if (task.analysis != RX_NONE)
        return (sort_entry){{ANALYSES, index, [INDEX] = index}};
    return (sort_entry){{task.final ? FINAL_FITS : FOLDS, spec->family, task.fold,
                         spec->of.count > 0, spec->fit_owner, index}};
}

static size_t first_difference(const sort_entry *a, const sort_entry *b) {
    size_t key = 0;
    while (key < INDEX && a->keys[key] == b->keys[key])
        key++;
    return key;
}

static int compare_entries(const void *left, const void *right) {
    const sort_entry *a = left, *b = right;
    size_t key = first_difference(a, b);
    return (a->keys[key] > b->keys[key]) - (a->keys[key] < b->keys[key]);
}

rx_task_order rx_order_tasks(rx_arena *arena, const rx_experiment *experiment, const rx_task *tasks,
                             const size_t *chosen, size_t count) {
    sort_entry *entries = RX_NEW(arena, sort_entry, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = entry_of(experiment, tasks[chosen[i]], chosen[i]);
    qsort(entries, count, sizeof *entries, compare_entries);
    rx_task_order order = {RX_NEW(arena, size_t, count), count,
                           .groups = RX_NEW(arena, rx_task_group, count),
                           .batches = RX_NEW(arena, rx_task_batch, count)};
    for (size_t at = 0; at < count; at++) {
        size_t differs = at ? first_difference(&entries[at - 1], &entries[at]) : STAGE;
        bool is_blend = entries[at].keys[IS_BLEND];
        order.tasks[at] = entries[at].keys[INDEX];
        if (differs <= FOLD)
            order.groups[order.group_count++] = (rx_task_group){.first = at, .first_blend = at};
        rx_task_group *group = &order.groups[order.group_count - 1];
        if (differs <= (is_blend ? FOLD : FIT)) {
            order.batches[order.batch_count++] = (rx_task_batch){order.group_count - 1, at, at};
            group->batch_count++;
        }
        if (!is_blend)
            group->first_blend = order.batches[order.batch_count - 1].end = at + 1;
        group->end = at + 1;
    }
    rx_release(entries);
    return order;
}
