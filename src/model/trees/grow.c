/* Grows a tree depth first. Only the smaller child of a split reads its rows for a histogram; the
 * other child's is its parent's less that. */
#include "model/trees/grow.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

struct rx_grower {
    rx_arena *arena;
    const rx_binned_rows *binned;
    const rx_tree_rules *rules;
    rx_gradient_sum *histograms; /* one for each depth */
    rx_gradient_sum *spare;
    uint32_t *moved_rows, *column_order;

    /* Of the tree that is growing. */
    rx_row_gradients gradients;
    uint64_t random;
    rx_tree_node *nodes;
    size_t node_count, depth;
};

rx_grower *rx_grower_new(rx_arena *arena, const rx_binned_rows *binned,
                         const rx_tree_rules *rules) {
    size_t size = rx_histogram_size(binned);
    rx_grower grower = {arena,
                        binned,
                        rules,
                        RX_NEW(arena, rx_gradient_sum, rules->depth * size),
                        RX_NEW(arena, rx_gradient_sum, 2 * rx_workers() * size),
                        RX_NEW(arena, uint32_t, binned->rows),
                        .column_order = RX_NEW(arena, uint32_t, binned->column_count)};
    return rx_copy(arena, &grower, 1, sizeof grower);
}

typedef struct {
    rx_node_state state;
    size_t index, depth;
    uint32_t *rows;
    size_t count;
} open_node;

/* Moves the left child's rows to the front and counts them. Both sides keep their order, so that
 * rows are always read from memory in one direction. */
static size_t partition(const rx_grower *grower, const rx_split *split, uint32_t *rows,
                        size_t count) {
    const uint8_t *bins = grower->binned->by_column + split->column * grower->binned->rows;
    uint8_t goes_right[RX_TREE_BINS];
    for (size_t bin = 0; bin < rx_bin_count(&grower->binned->columns[split->column]); bin++)
        goes_right[bin] = rx_bin_set_has(&split->right, bin);
    uint32_t *moved = grower->moved_rows;
    size_t right = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        rows[i - right] = moved[right] = row;
        right += goes_right[bins[row]];
    }
    memcpy(rows + count - right, moved, right * sizeof *rows);
    return count - right;
}

static size_t add_leaf(rx_grower *grower, const rx_node_state *state) {
    const rx_tree_rules *rules = grower->rules;
    size_t index = grower->node_count;
    *RX_PUSH(grower->arena, grower->nodes, grower->node_count) = (rx_tree_node){
        .left = (uint32_t)index,
        .value = (int32_t)lrint(rx_leaf_step(rules, state, state->sum) * rules->leaf_scale),
        .rows = (uint32_t)rx_rows_of(rules->units, state->sum)};
    return index;
}

/* Under a monotone column, no leaf on one side may pass any leaf on the other. */
static void bound_children(const rx_tree_rules *rules, size_t column, open_node children[2]) {
    if (!rules->monotone || !rules->monotone[column])
        return;
    rx_node_state *lower = &children[rules->monotone[column] < 0].state;
    rx_node_state *higher = &children[rules->monotone[column] > 0].state;
    lower->highest = higher->lowest =
        rx_leaf_step(rules, lower, lower->sum) / 2 + rx_leaf_step(rules, higher, higher->sum) / 2;
}

static bool may_split(const rx_tree_rules *rules, const open_node *node) {
    return node->depth < rules->depth &&
           rx_rows_of(rules->units, node->state.sum) >= 2 * rules->min_rows;
}

/* Replaces a leaf by a split, if one helps, and goes on below it. */
static void split_node(rx_grower *grower, const open_node *node, rx_gradient_sum *histogram) {
    const rx_tree_rules *rules = grower->rules;
    const rx_binned_rows *binned = grower->binned;
    if (!may_split(rules, node))
        return;
    rx_split split = rx_find_split(binned, rules, &node->state, histogram,
                                   rx_next_random(&grower->random), grower->column_order);
    if (split.column == RX_NONE)
        return;
    open_node children[2] = {*node, *node};
    children[0].state.sum = split.left;
    children[1].state.sum -= split.left;
    bound_children(rules, split.column, children);
    for (size_t side = 0; side < 2; side++) {
        children[side].depth++;
        children[side].index = add_leaf(grower, &children[side].state);
    }
    grower->nodes[node->index] =
        (rx_tree_node){split.right, (uint32_t)split.column, (uint32_t)children[0].index,
                       .rows = grower->nodes[node->index].rows};
    grower->depth = rx_max(grower->depth, node->depth + 1);
    if (!may_split(rules, &children[0]) && !may_split(rules, &children[1]))
        return;

    children[0].count = partition(grower, &split, node->rows, node->count);
    children[1].rows += children[0].count;
    children[1].count -= children[0].count;
    size_t smaller = children[1].count < children[0].count;
    rx_gradient_sum *of_smaller =
        grower->histograms + (node->depth + 1) * rx_histogram_size(binned);
    rx_histogram_fill(binned, grower->gradients, children[smaller].rows, children[smaller].count,
                      of_smaller, grower->spare);
    rx_histogram_subtract(binned, histogram, of_smaller);
    split_node(grower, &children[smaller], of_smaller);
    split_node(grower, &children[1 - smaller], histogram);
}

rx_tree rx_grow_tree(rx_arena *arena, rx_grower *grower, rx_row_gradients gradients, uint32_t *rows,
                     size_t count, uint64_t random_key) {
    grower->gradients = gradients;
    grower->random = random_key;
    grower->node_count = grower->depth = 0;
    rx_histogram_fill(grower->binned, gradients, rows, count, grower->histograms, grower->spare);
    double bound = grower->rules->largest_step;
    open_node root = {{.lowest = -bound, .highest = bound}, .rows = rows, .count = count};
    for (size_t bin = 0; bin < rx_bin_count(grower->binned->columns); bin++)
        root.state.sum += grower->histograms[bin];
    add_leaf(grower, &root.state);
    split_node(grower, &root, grower->histograms);
    return (rx_tree){rx_copy(arena, grower->nodes, grower->node_count, sizeof *grower->nodes),
                     (uint32_t)grower->node_count, (uint32_t)grower->depth};
}
