/* The Shapley values of a tree's columns for one row (Lundberg et al. 2020). Where a column is
 * left out, a row takes both sides of its splits, in the shares in which the training rows did. */
#include "model/trees/forest.h"

/* The distinct columns on the way from the root to a node. With a column known, `known` (1 or 0) of
 * the row gets this far by its splits, and with it left out, `unknown`. */
typedef struct {
    size_t count;
    struct {
        size_t column;
        double known, unknown;
    } steps[RX_MAX_TREE_DEPTH];
} tree_path;

/* The leaf is reached by the product of each column's `known` or `unknown`. In the polynomial
 * product of (unknown + known * t), the power of t counts the columns that are known, and Shapley
 * weighs each count k of the m - 1 other columns by k! (m - 1 - k)! / m!. */
static void credit_leaf(const tree_path *path, double value, double *contributions) {
    size_t m = path->count;
    double product[RX_MAX_TREE_DEPTH + 1] = {1}, weights[RX_MAX_TREE_DEPTH];
    for (size_t i = 0; i < m; i++) {
        for (size_t k = i + 1; k > 0; k--)
            product[k] =
                product[k] * path->steps[i].unknown + product[k - 1] * path->steps[i].known;
        product[0] *= path->steps[i].unknown;
        weights[i] = i ? weights[i - 1] * (double)i / (double)(m - i) : 1 / (double)m;
    }
    for (size_t i = 0; i < m; i++) {
        double known = path->steps[i].known, unknown = path->steps[i].unknown, sum = 0, rest = 0;
        /* Divides this column's factor out again, from the highest power down. */
        for (size_t k = m; k-- > 0;) {
            rest = known > 0 ? product[k + 1] - unknown * rest : product[k];
            sum += weights[k] * rest;
        }
        contributions[path->steps[i].column] += value * sum * (known > 0 ? 1 - unknown : -1);
    }
}

typedef struct {
    const rx_tree_node *nodes;
    const uint8_t *bins;
    double scale, *contributions, mean;
    tree_path path;
} tree_walk;

static void visit(tree_walk *walk, size_t index, double share) {
    const rx_tree_node *node = &walk->nodes[index];
    tree_path *path = &walk->path;
    if (node->left == index) {
        credit_leaf(path, walk->scale * node->value, walk->contributions);
        walk->mean += share * walk->scale * node->value;
        return;
    }
    size_t count = path->count, at = 0;
    while (at < count && path->steps[at].column != node->column)
        at++;
    double known = at < count ? path->steps[at].known : 1;
    double unknown = at < count ? path->steps[at].unknown : 1;
    path->count += at == count;
    path->steps[at].column = node->column;
    size_t taken = rx_bin_set_has(&node->right, walk->bins[node->column]);
    for (size_t side = 0; side < 2; side++) {
        double part = node->rows ? (double)walk->nodes[node->left + side].rows / node->rows : 0.5;
        path->steps[at].known = side == taken ? known : 0;
        path->steps[at].unknown = unknown * part;
        visit(walk, node->left + side, share * part);
    }
    path->steps[at].known = known;
    path->steps[at].unknown = unknown;
    path->count = count;
}

double rx_forest_shapley(const rx_forest *forest, size_t output, const uint8_t *bins,
                         double *contributions) {
    tree_walk walk = {.bins = bins,
                      .scale = forest->unit / (double)forest->members,
                      .contributions = contributions,
                      .mean = forest->base[output]};
    for (size_t t = output; t < rx_forest_tree_count(forest); t += forest->outputs) {
        walk.nodes = forest->trees[t].nodes;
        visit(&walk, 0, 1);
    }
    return walk.mean;
}
