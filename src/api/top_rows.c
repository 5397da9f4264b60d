/* The kept rows are a binary heap, whose root is the row that would drop out next. */
#include "api/top_rows.h"

#include <stdlib.h>

static bool ranks_lower(const rx_top_row *a, const rx_top_row *b) {
    return a->score != b->score ? a->score < b->score : a->row > b->row;
}

void rx_top_rows_offer(rx_top_rows *top, double score, size_t row) {
    rx_top_row added = {score, row, NULL};
    if (top->count == top->limit && ranks_lower(&added, top->items))
        return;
    size_t at = 0;
    if (top->count < top->limit) {
        at = top->count;
        *RX_PUSH(top->arena, top->items, top->count) = added;
        for (; at > 0 && ranks_lower(&added, &top->items[(at - 1) / 2]); at = (at - 1) / 2)
            top->items[at] = top->items[(at - 1) / 2];
    } else {
        rx_release(top->items->line);
        for (size_t child; (child = 2 * at + 1) < top->count; at = child) {
            child +=
                child + 1 < top->count && ranks_lower(&top->items[child + 1], &top->items[child]);
            if (!ranks_lower(&top->items[child], &added))
                break;
            top->items[at] = top->items[child];
        }
    }
    top->items[at] = added;
}

static int highest_first(const void *a, const void *b) {
    return ranks_lower(a, b) - ranks_lower(b, a);
}

void rx_top_rows_sort(rx_top_rows *top) {
    if (top->count)
        qsort(top->items, top->count, sizeof *top->items, highest_first);
}
