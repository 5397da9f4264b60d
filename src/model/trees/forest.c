/* Scores rows with a forest. */
#include "model/trees/forest.h"

#include "base/parallel.h"

#include <string.h>

enum { BLOCK = RX_SCORED_ROWS, SWEPT_ROWS = 16 * RX_ROWS_AT_ONCE, SIDE_BY_SIDE = 8 };
/* What a sweep costs: a node's preparation in rows, and a step of a walk in nodes. */
enum { ROWS_TO_START_A_NODE = 128, NODES_A_STEP = 32 };

/* Several rows go down side by side, so that no step waits for the one before it. */
static void walk(const rx_tree *tree, const uint8_t *bins, size_t stride, size_t count,
                 int64_t *sums) {
    const rx_tree_node *nodes = tree->nodes;
    for (size_t first = 0; first < count; first += SIDE_BY_SIDE, bins += SIDE_BY_SIDE) {
        const rx_tree_node *at[SIDE_BY_SIDE];
#pragma GCC unroll 8
        for (size_t i = 0; i < SIDE_BY_SIDE; i++)
            at[i] = nodes;
        for (size_t depth = tree->depth; depth > 0; depth--) {
#pragma GCC unroll 8
            for (size_t i = 0; i < SIDE_BY_SIDE; i++)
                at[i] = &nodes[at[i]->left +
                               rx_bin_set_has(&at[i]->right, bins[at[i]->column * stride + i])];
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < SIDE_BY_SIDE; i++)
            if (first + i < count)
                sums[first + i] += at[i]->value;
    }
}

/* Writes a move for each range of bins that parts from bin 0, and counts them. A number needs only
 * one, and no column more than half its bins. */
static size_t list_moves(const rx_tree *tree, size_t index, size_t bin_count, const uint8_t *bins,
                         rx_row_move *moves) {
    const rx_tree_node *node = &tree->nodes[index];
    bool side = !rx_bin_set_has(&node->right, 0);
    size_t first = rx_next_bin(&node->right, side, 1, bin_count), count = 0;
    do {
        size_t end = rx_next_bin(&node->right, !side, first, bin_count);
        size_t next = rx_next_bin(&node->right, side, end, bin_count);
        size_t outside = next < bin_count ? index : node->left + !side;
        size_t inside = first < end ? node->left + side : outside;
        moves[count++] = (rx_row_move){bins,           (uint8_t)first,  (uint8_t)(end - 1),
                                       (uint8_t)index, (uint8_t)inside, (uint8_t)outside};
        first = next;
    } while (first < bin_count);
    return count;
}

/* Each node in turn, parents first, looks at all the rows and passes on those that are its own. */
static void sweep(const rx_tree *tree, const rx_binning *columns, const uint8_t *bins,
                  size_t stride, size_t count, int64_t *sums) {
    uint8_t leaves[SWEPT_ROWS];
    int64_t values[UINT8_MAX + 1];
    rx_row_move moves[RX_TREE_BINS];
    memset(leaves, 0, rx_blocks(count, RX_ROWS_AT_ONCE) * RX_ROWS_AT_ONCE);
    for (size_t index = 0, listed = 0; index < tree->node_count; index++) {
        const rx_tree_node *node = &tree->nodes[index];
        values[index] = node->value;
        if (node->left != index)
            listed += list_moves(tree, index, rx_bin_count(&columns[node->column]),
                                 bins + node->column * stride, moves + listed);
        if (listed > RX_COUNT(moves) / 2 || index + 1 == tree->node_count) {
            rx_kernel_in_use()->move_rows(moves, listed, count, leaves);
            listed = 0;
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        sums[i] += values[leaves[i]];
}

/* A sweep costs by the node, and a walk by the row and the depth. Both give the same sums. */
void rx_tree_add(const rx_tree *tree, const rx_binning *columns, const uint8_t *bins, size_t stride,
                 size_t count, int64_t *sums) {
    for (size_t first = 0; first < count; first += SWEPT_ROWS) {
        size_t rows = rx_min(SWEPT_ROWS, count - first);
        if (tree->node_count <= UINT8_MAX &&
            tree->node_count * (rows + ROWS_TO_START_A_NODE) < rows * tree->depth * NODES_A_STEP)
            sweep(tree, columns, bins + first, stride, rows, sums + first);
        else
            walk(tree, bins + first, stride, rows, sums + first);
    }
}

rx_forest *rx_forest_copy(rx_arena *arena, const rx_forest *forest) {
    rx_forest *copy = rx_copy(arena, forest, 1, sizeof *forest);
    rx_binning *columns = rx_copy(arena, forest->columns, forest->column_count, sizeof *columns);
    for (rx_binning *each = columns; each < columns + forest->column_count; each++)
        if (each->cuts)
            each->cuts = rx_copy(arena, each->cuts, each->count, sizeof *each->cuts);
        else
            each->levels = rx_copy(arena, each->levels, each->count, sizeof *each->levels);
    rx_tree *trees = rx_copy(arena, forest->trees, rx_forest_tree_count(forest), sizeof *trees);
    for (rx_tree *tree = trees; tree < trees + rx_forest_tree_count(forest); tree++)
        tree->nodes = rx_copy(arena, tree->nodes, tree->node_count, sizeof *tree->nodes);
    copy->columns = columns;
    copy->trees = trees;
    copy->base = rx_copy(arena, forest->base, forest->outputs, sizeof *forest->base);
    return copy;
}

static void find_unseen_level(const rx_binner *binner, rx_rows rows, rx_findings *findings) {
    const rx_column *column = binner->column;
    for (size_t i = 0; findings && binner->of_level && i < rows.count; i++) {
        int32_t code = column->codes[rx_row_at(rows, i)];
        if (code == RX_MISSING_LEVEL || binner->of_level[code] != RX_NONE)
            continue;
        rx_findings_add(findings, RX_FINDING_UNSEEN_LEVEL, NULL, column->name,
                        "\"%s\" has levels that the training rows lack, such as \"%s\", and they "
                        "count as no level; merge rare levels, or check their spelling",
                        column->name, column->levels[code]);
        return;
    }
}

rx_status rx_forest_bind(rx_arena *arena, const rx_forest *forest, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_binner **binners,
                         rx_error *error) {
    *binners = RX_NEW(arena, rx_binner, forest->column_count);
    for (size_t c = 0; c < forest->column_count; c++) {
        const rx_binning *binning = &forest->columns[c];
        const rx_column *column;
        RX_TRY(rx_dataset_column(dataset, (rx_name){.text = binning->name}, &column, error));
        if (column->kind != (binning->cuts ? RX_COLUMN_NUMBER : RX_COLUMN_LEVELS))
            return RX_INVALID_AT(error, ((rx_place){.file = dataset->sources[0].path}),
                                 "the column \"%s\" is not of the kind that the model was trained "
                                 "on; give it as in the training data",
                                 binning->name);
        (*binners)[c] = rx_binner_new(arena, binning, column);
        find_unseen_level(&(*binners)[c], rows, findings);
    }
    return RX_OK;
}

typedef struct {
    const rx_forest *forest;
    const rx_binner *binners;
    rx_rows rows;
    uint8_t *bins; /* for each worker */
    double *margins;
} scoring;

static void score_block(void *context, size_t block, size_t worker) {
    const scoring *job = context;
    const rx_forest *forest = job->forest;
    size_t first = block * BLOCK, count = rx_min(BLOCK, job->rows.count - first);
    uint8_t *bins = job->bins + worker * forest->column_count * BLOCK;
    for (size_t c = 0; c < forest->column_count; c++)
        rx_bin_cells(&job->binners[c], job->rows, first, count, bins + c * BLOCK);
    for (size_t output = 0; output < forest->outputs; output++) {
        int64_t sums[BLOCK] = {0};
        for (size_t t = output; t < rx_forest_tree_count(forest); t += forest->outputs)
            rx_tree_add(&forest->trees[t], forest->columns, bins, BLOCK, count, sums);
        for (size_t i = 0; i < count; i++)
            job->margins[output * job->rows.count + first + i] =
                rx_forest_margin(forest, output, sums[i]);
    }
}

double *rx_forest_margins(rx_arena *arena, const rx_forest *forest, const rx_binner *binners,
                          rx_rows rows) {
    scoring job = {forest, binners, rows,
                   RX_NEW(arena, uint8_t, rx_workers() * forest->column_count * BLOCK),
                   RX_NEW(arena, double, forest->outputs *rows.count)};
    rx_parallel_for(rx_blocks(rows.count, BLOCK), score_block, &job);
    rx_release(job.bins);
    return job.margins;
}
