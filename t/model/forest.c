/* Trees made at random, against brute force: Shapley values over all subsets of the columns,
 * replaced columns against scoring anew, and the saved form against the forest itself. */
#include "model/trees/forest.h"
#include "tap.h"

#include <gsl/gsl_rng.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

enum { COLUMNS = 5, OUTPUTS = 3, MEMBERS = 2, ROUNDS = 4, DEPTH = 6, VALUES = 6, ROWS = 700 };
enum { TREES = OUTPUTS * MEMBERS * ROUNDS };

static void grow(gsl_rng *rng, rx_tree_node *nodes, rx_tree *tree, uint32_t index, uint32_t depth) {
    rx_tree_node *node = &nodes[index];
    tree->depth = depth > tree->depth ? depth : tree->depth;
    if (depth == DEPTH || gsl_rng_uniform(rng) < 0.25) {
        *node = (rx_tree_node){.left = index,
                               .value = (int32_t)gsl_rng_uniform_int(rng, 2001) - 1000,
                               .rows = 1 + (uint32_t)gsl_rng_uniform_int(rng, 50)};
        return;
    }
    /* The last column is rare, so that most trees lack it. */
    node->column =
        gsl_rng_uniform(rng) < 0.02 ? COLUMNS - 1 : (uint32_t)gsl_rng_uniform_int(rng, COLUMNS - 1);
    node->right.words[0] = 1 + gsl_rng_uniform_int(rng, (1 << (VALUES + 1)) - 1);
    node->left = tree->node_count;
    tree->node_count += 2;
    for (uint32_t side = 0; side < 2; side++) {
        grow(rng, nodes, tree, node->left + side, depth + 1);
        node->rows += nodes[node->left + side].rows;
    }
}

static rx_forest random_forest(rx_arena *arena, gsl_rng *rng) {
    static const double cuts[VALUES - 1] = {0.1, 1.5, 2.5, 3.5, 14.0 / 3};
    static const double base[OUTPUTS] = {0.1, -1.0 / 3, 2};
    rx_binning *columns = RX_NEW(arena, rx_binning, COLUMNS);
    for (size_t c = 0; c < COLUMNS; c++)
        columns[c] = (rx_binning){rx_format(arena, "x%zu", c), cuts, .count = VALUES - 1};
    rx_tree *trees = RX_NEW(arena, rx_tree, TREES);
    for (size_t t = 0; t < TREES; t++) {
        rx_tree_node *nodes = RX_NEW(arena, rx_tree_node, 2 << DEPTH);
        trees[t] = (rx_tree){nodes, .node_count = 1};
        grow(rng, nodes, &trees[t], 0, 0);
    }
    return (rx_forest){columns, COLUMNS, OUTPUTS, MEMBERS, ROUNDS, base, 1.0 / 700, trees};
}

static double expected(const rx_tree *tree, size_t index, const uint8_t *bins, unsigned known) {
    const rx_tree_node *node = &tree->nodes[index], *left = &tree->nodes[node->left];
    if (node->left == index)
        return node->value;
    if (known >> node->column & 1)
        return expected(tree, node->left + rx_bin_set_has(&node->right, bins[node->column]), bins,
                        known);
    return (left[0].rows * expected(tree, node->left, bins, known) +
            left[1].rows * expected(tree, node->left + 1, bins, known)) /
           node->rows;
}

static double worth(const rx_forest *forest, size_t output, const uint8_t *bins, unsigned known) {
    double sum = 0;
    for (size_t t = output; t < TREES; t += OUTPUTS)
        sum += expected(&forest->trees[t], 0, bins, known);
    return forest->base[output] + sum * forest->unit / MEMBERS;
}

static void test_shapley(const rx_forest *forest, gsl_rng *rng) {
    double worst = 0;
    for (size_t row = 0; row < 30; row++) {
        uint8_t bins[COLUMNS];
        for (size_t c = 0; c < COLUMNS; c++)
            bins[c] = (uint8_t)gsl_rng_uniform_int(rng, VALUES + 1);
        size_t output = row % OUTPUTS;
        double got[COLUMNS] = {0}, base = rx_forest_shapley(forest, output, bins, got);
        worst += fabs(base - worth(forest, output, bins, 0));
        for (unsigned c = 0; c < COLUMNS; c++) {
            double want = 0;
            for (unsigned set = 0; set < 1 << COLUMNS; set++)
                if (!(set >> c & 1))
                    want += (worth(forest, output, bins, set | 1U << c) -
                             worth(forest, output, bins, set)) /
                            COLUMNS / gsl_sf_choose(COLUMNS - 1, (unsigned)__builtin_popcount(set));
            worst += fabs(got[c] - want);
        }
    }
    is_near(worst, 0, 1e-11, "Shapley values are the mean gains over all subsets");
}

/* Few rows walk down a tree and many are swept, so the count varies. Splits are sets of levels, or
 * cuts anywhere among all 256 bins with the missing values on either side. */
static void test_adding(rx_arena *arena, gsl_rng *rng) {
    enum { STRIDE = ROWS + RX_ROWS_AT_ONCE };
    rx_binning columns[COLUMNS];
    uint8_t *bins = RX_NEW(arena, uint8_t, (size_t)COLUMNS * STRIDE);
    for (size_t c = 0; c < COLUMNS; c++)
        columns[c] = (rx_binning){.count = RX_TREE_BINS - 1};
    for (size_t at = 0; at < (size_t)COLUMNS * STRIDE; at++)
        bins[at] = (uint8_t)gsl_rng_uniform_int(rng, RX_TREE_BINS);
    bool same = true;
    for (size_t count = 1; count <= ROWS; count += 7) {
        rx_tree_node *nodes = RX_NEW(arena, rx_tree_node, 2 << DEPTH);
        rx_tree tree = {nodes, .node_count = 1};
        grow(rng, nodes, &tree, 0, 0);
        for (size_t n = 0; n < tree.node_count; n++) {
            size_t cut = gsl_rng_uniform_int(rng, RX_TREE_BINS + 1);
            nodes[n].right = (rx_bin_set){{0}};
            for (size_t bin = 0; nodes[n].left != n && bin < RX_TREE_BINS; bin++)
                if (bin && n % 3 ? bin >= cut : gsl_rng_uniform_int(rng, 2) == 0)
                    rx_bin_set_add(&nodes[n].right, bin);
        }
        int64_t sums[ROWS] = {0};
        rx_tree_add(&tree, columns, bins, STRIDE, count, sums);
        for (size_t row = 0; row < ROWS; row++) {
            uint8_t own[COLUMNS];
            for (size_t c = 0; c < COLUMNS; c++)
                own[c] = bins[c * STRIDE + row];
            same &= (double)sums[row] == (row < count ? expected(&tree, 0, own, ~0U) : 0);
        }
    }
    ok(same, "rows in a block reach the leaves that they reach one by one");
}

static rx_column *random_column(rx_arena *arena, gsl_rng *rng) {
    double *numbers = RX_NEW(arena, double, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        numbers[row] = row % 9 ? (double)gsl_rng_uniform_int(rng, VALUES) : NAN;
    rx_column column = {.kind = RX_COLUMN_NUMBER, .numbers = numbers};
    return rx_copy(arena, &column, 1, sizeof column);
}

static bool same_margins(const double *a, const double *b) {
    bool same = true;
    for (size_t at = 0; at < (size_t)OUTPUTS * ROWS; at++)
        same &= a[at] == b[at];
    return same;
}

static void test_replacing(rx_arena *arena, const rx_forest *forest, const rx_binner *binners,
                           gsl_rng *rng) {
    rx_rows rows = {.count = ROWS};
    rx_forest_rescorer *rescorer = rx_forest_rescorer_new(arena, forest, binners, rows);
    bool same = true;
    for (size_t turn = 0; turn < (size_t)2 * COLUMNS; turn++) {
        rx_binner *changed = rx_copy(arena, binners, COLUMNS, sizeof *binners);
        const rx_column *cells = changed[turn / 2].column = random_column(arena, rng);
        same &= same_margins(
            rx_forest_margins_replaced(arena, rescorer, binners[turn / 2].column, cells),
            rx_forest_margins(arena, forest, changed, rows));
    }
    ok(same, "a replaced column gives the bits of scoring anew");
}

static void test_saving(rx_arena *arena, const rx_forest *forest, const rx_binner *binners) {
    rx_text text = rx_text_new(arena), again = rx_text_new(arena);
    rx_forest_save(forest, &text);
    rx_error error;
    rx_yaml *root;
    rx_forest loaded;
    must(rx_yaml_parse(arena, "forest", text.chars, text.length,
                       (rx_yaml_limits){1 << 20, 8, 10000}, &root, &error),
         &error);
    must(rx_forest_load(arena, root, OUTPUTS, &loaded, &error), &error);
    rx_forest_save(&loaded, &again);
    is_text(again.chars, text.chars, "a loaded forest is saved as it was");
    rx_rows rows = {.count = ROWS};
    ok(same_margins(rx_forest_margins(arena, &loaded, binners, rows),
                    rx_forest_margins(arena, forest, binners, rows)),
       "and gives the same bits");
}

void run_tests(rx_arena *arena) {
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    rx_forest forest = random_forest(arena, rng);
    rx_binner binners[COLUMNS];
    for (size_t c = 0; c < COLUMNS; c++)
        binners[c] = rx_binner_new(arena, &forest.columns[c], random_column(arena, rng));
    test_shapley(&forest, rng);
    test_adding(arena, rng);
    test_replacing(arena, &forest, binners, rng);
    test_saving(arena, &forest, binners);
    gsl_rng_free(rng);
}
