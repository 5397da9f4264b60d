/* Scores the same rows again and again with other cells in one column. The rows are binned once,
 * and only those whose bin changes go down the trees again, and only the trees that read it. */
#include "base/parallel.h"
#include "model/trees/forest.h"

#include <string.h>

enum { BLOCK = 512 };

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
    size_t column, tree_count;
    bool *is_reader;         /* by tree */
    uint64_t *read_with;     /* the columns that those trees read */
    int64_t *sums_of_others; /* as `sums`, of the other trees */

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

/* Adds one output's trees that read the column, or else those that do not. */
static void add_trees(const rx_forest_rescorer *self, bool readers, size_t output,
                      const uint8_t *bins, size_t count, int64_t *sums) {
    const rx_forest *forest = self->forest;
    for (size_t t = output; t < rx_forest_tree_count(forest); t += forest->outputs)
        if (self->is_reader[t] == readers)
            rx_tree_add(&forest->trees[t], bins, BLOCK, count, sums);
}

static void score_as_given(void *context, size_t block, size_t worker) {
    (void)worker;
    const rx_forest_rescorer *self = context;
    size_t first = block * BLOCK, count = rows_in(self, block);
    uint8_t *bins = bins_of(self, block);
    for (size_t c = 0; c < self->forest->column_count; c++)
        rx_bin_cells(&self->binners[c], self->rows, first, count, bins + c * BLOCK);
    for (size_t output = 0; output < self->forest->outputs; output++)
        add_trees(self, false, output, bins, count, self->sums + output * self->rows.count + first);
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
                               .is_reader = RX_NEW(arena, bool, trees),
                               .read_with = RX_NEW(arena, uint64_t, words),
                               .sums_of_others = RX_NEW(arena, int64_t, scores)};
    for (size_t t = 0; t < trees; t++)
        for (size_t n = 0; n < forest->trees[t].node_count; n++) {
            const rx_tree_node *node = &forest->trees[t].nodes[n];
            if (node->left != n)
                self.reads[t * words + node->column / 64] |= UINT64_C(1) << node->column % 64;
        }
    rx_parallel_for(blocks, score_as_given, &self);
    return rx_copy(arena, &self, 1, sizeof self);
}

/* The two kinds of trees add up to all, so only the fewer need to be walked. */
static void sum_other_trees(void *context, size_t block, size_t worker) {
    (void)worker;
    const rx_forest_rescorer *self = context;
    bool readers_are_fewer = 2 * self->tree_count < rx_forest_tree_count(self->forest);
    size_t count = rows_in(self, block);
    for (size_t output = 0; output < self->forest->outputs; output++) {
        int64_t part[BLOCK] = {0};
        add_trees(self, readers_are_fewer, output, bins_of(self, block), count, part);
        for (size_t i = 0, at = output * self->rows.count + block * BLOCK; i < count; i++, at++)
            self->sums_of_others[at] = readers_are_fewer ? self->sums[at] - part[i] : part[i];
    }
}

static void turn_to(rx_forest_rescorer *self, size_t column) {
    self->column = column;
    self->tree_count = 0;
    memset(self->read_with, 0, self->words * sizeof *self->read_with);
    for (size_t t = 0; t < rx_forest_tree_count(self->forest); t++) {
        const uint64_t *reads = self->reads + t * self->words;
        self->is_reader[t] = has_bit(reads, column);
        self->tree_count += self->is_reader[t];
        for (size_t word = 0; self->is_reader[t] && word < self->words; word++)
            self->read_with[word] |= reads[word];
    }
    rx_parallel_for(rx_blocks(self->rows.count, BLOCK), sum_other_trees, self);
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
        add_trees(self, true, output, packed, changes, sums);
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
