/* Scores the same rows again and again with other cells in one column. The rows are binned once,
 * and only those whose bin changes go down the trees again, and only down the branches that read
 * it. */
#include "base/parallel.h"
#include "model/trees/forest.h"

#include <string.h>

enum { BLOCK = RX_SCORED_ROWS };

struct rx_forest_rescorer {
    const rx_forest *forest;
    const rx_binner *binners;
    rx_rows rows;
    uint8_t *bins;   /* [block][column][row] */
    int64_t *sums;   /* [output][row], of all trees */
    uint64_t *reads; /* [tree][word]: a bit for each column that the tree splits on */
    size_t words;
    uint8_t *room; /* a block of bins for each worker */

    /* Of the column that was replaced last. */
    size_t column;
    rx_tree *branches;       /* of each tree, those that read it; it may have no nodes */
    rx_tree_node *nodes;     /* room for them */
    uint64_t *read_with;     /* the columns that their trees read */
    int64_t *sums_of_others; /* as `sums`, of the other branches */

    rx_binner replacement;
    double *margins;
};

static bool has_bit(const uint64_t *words, size_t bit) {
    return words[bit / 64] >> bit % 64 & 1;
}

static uint8_t *bins_of(const rx_forest_rescorer *self, size_t block) {
    return self->bins + block * self->forest->column_count * BLOCK;
}

static size_t rows_in(const rx_forest_rescorer *self, size_t block) {
    return rx_min(BLOCK, self->rows.count - block * BLOCK);
}

/* Adds one output's trees: the forest's own, or else their branches that read the column. */
static void add_trees(const rx_forest *forest, const rx_tree *trees, size_t output,
                      const uint8_t *bins, size_t count, int64_t *sums) {
    for (size_t t = output; t < rx_forest_tree_count(forest); t += forest->outputs)
        if (trees[t].node_count)
            rx_tree_add(&trees[t], forest->columns, bins, BLOCK, count, sums);
}

static void score_as_given(void *context, size_t block, size_t worker) {
    (void)worker;
    const rx_forest_rescorer *self = context;
    size_t first = block * BLOCK, count = rows_in(self, block);
    uint8_t *bins = bins_of(self, block);
    for (size_t c = 0; c < self->forest->column_count; c++)
        rx_bin_cells(&self->binners[c], self->rows, first, count, bins + c * BLOCK);
    for (size_t output = 0; output < self->forest->outputs; output++)
        add_trees(self->forest, self->forest->trees, output, bins, count,
                  self->sums + output * self->rows.count + first);
}

rx_forest_rescorer *rx_forest_rescorer_new(rx_arena *arena, const rx_forest *forest,
                                           const rx_binner *binners, rx_rows rows) {
    size_t trees = rx_forest_tree_count(forest), words = rx_blocks(forest->column_count, 64);
    size_t blocks = rx_blocks(rows.count, BLOCK), block_size = forest->column_count * BLOCK;
    size_t scores = forest->outputs * rows.count;
    rx_forest_rescorer self = {forest,
                               binners,
                               rows,
                               RX_NEW(arena, uint8_t, (blocks * block_size)),
                               RX_NEW(arena, int64_t, scores),
                               RX_NEW(arena, uint64_t, (trees * words)),
                               words,
                               RX_NEW(arena, uint8_t, rx_workers() * block_size),
                               .column = RX_NONE,
                               .branches = RX_NEW(arena, rx_tree, trees),
                               .read_with = RX_NEW(arena, uint64_t, words),
                               .sums_of_others = RX_NEW(arena, int64_t, scores)};
    size_t nodes = 0;
    for (size_t t = 0; t < trees; t++)
        for (size_t n = 0; n < forest->trees[t].node_count; n++, nodes++) {
            const rx_tree_node *node = &forest->trees[t].nodes[n];
            if (node->left != n)
                self.reads[t * words + node->column / 64] |= UINT64_C(1) << node->column % 64;
        }
    self.nodes = RX_NEW(arena, rx_tree_node, nodes);
    rx_parallel_for(blocks, score_as_given, &self);
    return rx_copy(arena, &self, 1, sizeof self);
}

static void sum_other_branches(void *context, size_t block, size_t worker) {
    (void)worker;
    const rx_forest_rescorer *self = context;
    size_t count = rows_in(self, block);
    for (size_t output = 0; output < self->forest->outputs; output++) {
        int64_t part[BLOCK] = {0};
        add_trees(self->forest, self->branches, output, bins_of(self, block), count, part);
        for (size_t i = 0, at = output * self->rows.count + block * BLOCK; i < count; i++, at++)
            self->sums_of_others[at] = self->sums[at] - part[i];
    }
}

typedef struct {
    const rx_tree_node *from;
    size_t column;
    rx_tree_node *to;
    uint32_t count;
} pruning;

/* Copies the node `index` to `place`, with all below it. A branch on which no split reads the
 * column becomes a leaf of 0. Returns the depth of the copy. */
static uint32_t copy_branches(pruning *job, size_t index, uint32_t place, bool has_read) {
    rx_tree_node node = job->from[index];
    job->to[place] = (rx_tree_node){.left = place, .value = has_read ? node.value : 0};
    if (node.left == index)
        return 0;
    has_read |= node.column == job->column;
    uint32_t left = job->count;
    job->count += 2;
    uint32_t left_depth = copy_branches(job, node.left, left, has_read);
    uint32_t right_depth = copy_branches(job, node.left + 1, left + 1, has_read);
    if (!has_read && !left_depth && !right_depth) {
        job->count = left;
        return 0;
    }
    node.left = left;
    job->to[place] = node;
    return 1 + (uint32_t)rx_max(left_depth, right_depth);
}

static void turn_to(rx_forest_rescorer *self, size_t column) {
    self->column = column;
    memset(self->read_with, 0, self->words * sizeof *self->read_with);
    rx_tree_node *room = self->nodes;
    for (size_t t = 0; t < rx_forest_tree_count(self->forest); t++) {
        const uint64_t *reads = self->reads + t * self->words;
        self->branches[t] = (rx_tree){0};
        if (!has_bit(reads, column))
            continue;
        pruning job = {self->forest->trees[t].nodes, column, room, 1};
        uint32_t depth = copy_branches(&job, 0, 0, false);
        self->branches[t] = (rx_tree){room, job.count, depth};
        room += job.count;
        for (size_t word = 0; word < self->words; word++)
            self->read_with[word] |= reads[word];
    }
    rx_parallel_for(rx_blocks(self->rows.count, BLOCK), sum_other_branches, self);
}

static void score_replaced(void *context, size_t block, size_t worker) {
    const rx_forest_rescorer *self = context;
    const rx_forest *forest = self->forest;
    size_t count = rows_in(self, block), changed[BLOCK], changes = 0;
    const uint8_t *given = bins_of(self, block);
    uint8_t replaced[BLOCK], *packed = self->room + worker * forest->column_count * BLOCK;
    rx_bin_cells(&self->replacement, self->rows, block * BLOCK, count, replaced);
    for (size_t i = 0; i < count; i++)
        if (replaced[i] != given[self->column * BLOCK + i])
            changed[changes++] = i;
    for (size_t c = 0; c < forest->column_count; c++) {
        const uint8_t *from = c == self->column ? replaced : given + c * BLOCK;
        for (size_t i = 0, end = has_bit(self->read_with, c) ? changes : 0; i < end; i++)
            packed[c * BLOCK + i] = from[changed[i]];
    }
    for (size_t output = 0; output < forest->outputs; output++) {
        size_t first = output * self->rows.count + block * BLOCK;
        int64_t sums[BLOCK] = {0};
        add_trees(forest, self->branches, output, packed, changes, sums);
        for (size_t i = 0; i < count; i++)
            self->margins[first + i] = rx_forest_margin(forest, output, self->sums[first + i]);
        for (size_t i = 0; i < changes; i++)
            self->margins[first + changed[i]] = rx_forest_margin(
                forest, output, self->sums_of_others[first + changed[i]] + sums[i]);
    }
}

double *rx_forest_margins_replaced(rx_arena *arena, rx_forest_rescorer *self,
                                   const rx_column *column, const rx_column *cells) {
    size_t index = 0;
    while (index + 1 < self->forest->column_count && self->binners[index].column != column)
        index++;
    if (index != self->column)
        turn_to(self, index);
    /* A column that the forest lacks changes nothing. */
    self->replacement = self->binners[index];
    if (self->replacement.column == column)
        self->replacement.column = cells;
    self->margins = RX_NEW(arena, double, (self->forest->outputs * self->rows.count));
    rx_parallel_for(rx_blocks(self->rows.count, BLOCK), score_replaced, self);
    return self->margins;
}
