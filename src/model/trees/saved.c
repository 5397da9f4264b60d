/* A forest in a saved model. A tree is one line of words, each node before its left and then its
 * right child: "3=0,18-255" sends those bins of column 3 right, and "-5120/57" is a leaf's value
 * with its count of training rows. */
#include "base/dictionary.h"
#include "base/parallel.h"
#include "model/saved/parts.h"
#include "model/trees/forest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A large forest has millions of numbers, for which printf would take longer than the fit. */
static char *put_integer(char *at, char before, int64_t value) {
    char digits[20];
    size_t count = 0;
    *at++ = before;
    if (value < 0)
        *at++ = '-';
    for (int64_t rest = llabs(value); rest || !count; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count)
        *at++ = digits[--count];
    return at;
}

static void put_node(const rx_tree *tree, size_t index, rx_text *out) {
    const rx_tree_node *node = &tree->nodes[index];
    bool is_leaf = node->left == index;
    char word[4 * RX_TREE_BINS + 32], before = '=';
    char *at = put_integer(word, ' ', is_leaf ? node->value : (int64_t)node->column);
    if (is_leaf)
        at = put_integer(at, '/', node->rows);
    for (size_t bin = 0; (bin = rx_next_bin(&node->right, true, bin, RX_TREE_BINS)) < RX_TREE_BINS;
         before = ',') {
        size_t end = rx_next_bin(&node->right, false, bin, RX_TREE_BINS);
        at = put_integer(at, before, (int64_t)bin);
        if (end > bin + 1)
            at = put_integer(at, '-', (int64_t)end - 1);
        bin = end;
    }
    rx_text_append(out, word + !index, (size_t)(at - word) - !index);
    for (size_t side = 0; !is_leaf && side < 2; side++)
        put_node(tree, node->left + side, out);
}

void rx_forest_save(const rx_forest *forest, rx_text *out) {
    rx_text_put(out, "\ncolumns:");
    for (const rx_binning *each = forest->columns; each < forest->columns + forest->column_count;
         each++) {
        rx_save_text(out, "  - name", each->name);
        if (each->cuts)
            rx_save_numbers(out, "    cuts", each->cuts, each->count);
        else
            rx_save_texts(out, "    levels", each->levels, each->count);
    }
    rx_save_numbers(out, "base", forest->base, forest->outputs);
    rx_save_number(out, "unit", forest->unit);
    rx_text_printf(out, "\nmembers: %zu\nrounds: %zu\ntrees:%s", forest->members, forest->rounds,
                   forest->rounds ? "" : " []");
    for (size_t t = 0; t < rx_forest_tree_count(forest); t++) {
        rx_text_put(out, "\n  - \"");
        put_node(&forest->trees[t], 0, out);
        rx_text_put(out, "\"");
    }
}

typedef struct {
    rx_arena *arena;
    const char *at;
    size_t column_count;
    rx_tree_node *nodes;
    size_t node_count, depth;
} tree_parser;

static bool take(tree_parser *parser, char expected) {
    bool found = *parser->at == expected;
    parser->at += found;
    return found;
}

static bool take_integer(tree_parser *parser, long long least, long long most, long long *value) {
    char *end;
    *value = strtoll(parser->at, &end, 10);
    bool found = end != parser->at && *value >= least && *value <= most;
    parser->at = end;
    return found;
}

static bool take_bins(tree_parser *parser, rx_bin_set *set) {
    do {
        long long first, last;
        if (!take_integer(parser, 0, RX_TREE_BINS - 1, &first))
            return false;
        last = first;
        if (take(parser, '-') && !take_integer(parser, first, RX_TREE_BINS - 1, &last))
            return false;
        for (; first <= last; first++)
            rx_bin_set_add(set, (size_t)first);
    } while (take(parser, ','));
    return true;
}

static bool take_node(tree_parser *parser, size_t index, size_t depth) {
    rx_tree_node node = {.left = (uint32_t)index};
    long long number, rows;
    parser->depth = rx_max(parser->depth, depth);
    if (depth > RX_MAX_TREE_DEPTH || !take_integer(parser, INT32_MIN, INT32_MAX, &number))
        return false;
    if (take(parser, '/')) {
        if (!take_integer(parser, 0, UINT32_MAX, &rows))
            return false;
        node.value = (int32_t)number;
        node.rows = (uint32_t)rows;
    } else {
        node.column = (uint32_t)number;
        node.left = (uint32_t)parser->node_count;
        parser->node_count += 2;
        parser->nodes = rx_grow(parser->arena, parser->nodes, parser->node_count, sizeof node);
        if (node.column >= parser->column_count || !take(parser, '=') ||
            !take_bins(parser, &node.right) || !take_node(parser, node.left, depth + 1) ||
            !take_node(parser, node.left + 1, depth + 1))
            return false;
        node.rows = parser->nodes[node.left].rows + parser->nodes[node.left + 1].rows;
    }
    parser->nodes[index] = node;
    return true;
}

static rx_status load_trees(rx_arena *arena, const rx_yaml *root, rx_forest *forest,
                            rx_error *error) {
    const char **lines;
    size_t count;
    RX_TRY(rx_yaml_get_texts(arena, root, "trees", &lines, &count, error));
    if (!forest->members || count != rx_forest_tree_count(forest))
        return rx_saved_invalid(root, "trees", error);
    rx_tree *trees = RX_NEW(arena, rx_tree, count);
    tree_parser parser = {arena, .column_count = forest->column_count,
                          .nodes = rx_grow(arena, NULL, 1, sizeof *parser.nodes)};
    for (size_t t = 0; t < count; t++) {
        parser.at = lines[t];
        parser.node_count = 1;
        parser.depth = 0;
        if (!take_node(&parser, 0, 0) || *parser.at)
            return rx_saved_invalid(root, "trees", error);
        trees[t] = (rx_tree){rx_copy(arena, parser.nodes, parser.node_count, sizeof *parser.nodes),
                             (uint32_t)parser.node_count, (uint32_t)parser.depth};
    }
    forest->trees = trees;
    return RX_OK;
}

static rx_status load_binning(rx_arena *arena, const rx_yaml *map, rx_binning *binning,
                              rx_error *error) {
    RX_TRY(rx_yaml_get_text(map, "name", &binning->name, error));
    if (rx_yaml_find(map, "levels")) {
        const char **levels;
        RX_TRY(rx_yaml_get_texts(arena, map, "levels", &levels, &binning->count, error));
        binning->levels = levels;
        return RX_OK;
    }
    double *cuts;
    RX_TRY(rx_saved_finite(arena, map, "cuts", &cuts, &binning->count, error));
    bool sound = binning->count <= RX_TREE_BINS - 2;
    for (size_t i = 1; i < binning->count; i++)
        sound &= cuts[i - 1] < cuts[i];
    binning->cuts = cuts;
    return sound ? RX_OK : rx_saved_invalid(map, "cuts", error);
}

rx_status rx_forest_load(rx_arena *arena, const rx_yaml *root, size_t outputs, rx_forest *forest,
                         rx_error *error) {
    const rx_yaml *list;
    RX_TRY(rx_yaml_get(root, "columns", RX_YAML_LIST, &list, error));
    rx_binning *columns = RX_NEW(arena, rx_binning, list->count);
    rx_dictionary *names = rx_dictionary_new(arena);
    for (size_t c = 0; c < list->count; c++) {
        RX_TRY(load_binning(arena, list->items[c], &columns[c], error));
        rx_dictionary_add(names, columns[c].name, strlen(columns[c].name));
    }
    if (!list->count || rx_dictionary_count(names) != list->count)
        return rx_saved_invalid(root, "columns", error);
    double *base;
    *forest = (rx_forest){columns, .column_count = list->count, .outputs = outputs};
    RX_TRY(rx_load_numbers(arena, root, "base", outputs, -INFINITY, &base, error));
    forest->base = base;
    RX_TRY(rx_yaml_get_number(root, "unit", &forest->unit, error));
    if (!isfinite(forest->unit))
        return rx_saved_invalid(root, "unit", error);
    RX_TRY(rx_yaml_get_integer(root, "members", INT32_MAX, &forest->members, error));
    RX_TRY(rx_yaml_get_integer(root, "rounds", INT32_MAX, &forest->rounds, error));
    return load_trees(arena, root, forest, error);
}
