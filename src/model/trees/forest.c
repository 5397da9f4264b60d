/* Scores rows with a forest. */
#include "model/trees/forest.h"

#include "base/parallel.h"

enum { BLOCK = 512 };

/* Several rows go down side by side, so that no step waits for the one before it. */
void rx_tree_add(const rx_tree *tree, const uint8_t *bins, size_t stride, size_t count,
                 int64_t *sums) {
    const rx_tree_node *nodes = tree->nodes;
    for (size_t first = 0; first < count; first += RX_ROWS_AT_ONCE, bins += RX_ROWS_AT_ONCE) {
        const rx_tree_node *at[RX_ROWS_AT_ONCE];
#pragma GCC unroll 8
        for (size_t i = 0; i < RX_ROWS_AT_ONCE; i++)
            at[i] = nodes;
        for (size_t depth = tree->depth; depth > 0; depth--)
#pragma GCC unroll 8
            for (size_t i = 0; i < RX_ROWS_AT_ONCE; i++)
                at[i] = &nodes[at[i]->left +
                               rx_bin_set_has(&at[i]->right, bins[at[i]->column * stride + i])];
#pragma GCC unroll 8
        for (size_t i = 0; i < RX_ROWS_AT_ONCE; i++)
            if (first + i < count)
                sums[first + i] += at[i]->value;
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
            rx_tree_add(&forest->trees[t], bins, BLOCK, count, sums);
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
