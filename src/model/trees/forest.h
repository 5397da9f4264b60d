/* Start here for trees/. A forest is a sum of decision trees on binned columns. bins.c turns cells
 * into bins, forest.c scores rows, saved.c writes and reads a forest, and boost.h learns one. */
#ifndef RX_MODEL_TREES_FOREST_H
#define RX_MODEL_TREES_FOREST_H

#include "base/parallel.h"
#include "base/yaml/yaml.h"
#include "data/dataset.h"
#include "numeric/kernels/kernel.h"

enum { RX_TREE_BINS = 256, RX_MISSING_BIN = 0, RX_MAX_TREE_DEPTH = 20 };

/* How one column's cells become bins. A number's bin is 1 plus the count of cuts below it, and a
 * level's is 1 plus its place in `levels`. Levels beyond the last bin, and unseen ones, count as
 * missing. */
typedef struct {
    const char *name;
    const double *cuts;        /* rising; NULL for a column of levels */
    const char *const *levels; /* the commonest first */
    size_t count;              /* of either */
} rx_binning;

static inline size_t rx_bin_count(const rx_binning *binning) {
    size_t count = binning->count + (binning->cuts ? 2 : 1);
    return count < RX_TREE_BINS ? count : RX_TREE_BINS;
}

rx_binning rx_binning_learn(rx_arena *arena, const rx_dataset *dataset, const rx_column *column,
                            rx_rows rows);

/* A binning matched to a column of some dataset. */
typedef struct {
    const rx_column *column;
    const double *cuts;     /* filled up with infinities to RX_TREE_BINS - 1 */
    const size_t *of_level; /* by the column's code: the place in `levels`, or RX_NONE */
} rx_binner;

rx_binner rx_binner_new(rx_arena *arena, const rx_binning *binning, const rx_column *column);
/* The bins of the rows from position `first` on. */
void rx_bin_cells(const rx_binner *binner, rx_rows rows, size_t first, size_t count, uint8_t *bins);

typedef struct {
    uint64_t words[RX_TREE_BINS / 64];
} rx_bin_set;

static inline bool rx_bin_set_has(const rx_bin_set *set, size_t bin) {
    return set->words[bin / 64] >> bin % 64 & 1;
}

static inline void rx_bin_set_add(rx_bin_set *set, size_t bin) {
    set->words[bin / 64] |= UINT64_C(1) << bin % 64;
}

/* The first bin from `bin` on that is in the set, or that is not; `end` if there is none. */
static inline size_t rx_next_bin(const rx_bin_set *set, bool is_in, size_t bin, size_t end) {
    for (; bin < end; bin += 64 - bin % 64) {
        uint64_t word = (is_in ? set->words[bin / 64] : ~set->words[bin / 64]) >> bin % 64;
        if (word)
            return rx_min(end, bin + (size_t)__builtin_ctzll(word));
    }
    return end;
}

/* A row goes on to the node `left`, or to the one after it if its bin is in `right`. A leaf is its
 * own `left` and has an empty set, so that all rows can take the same number of steps. */
typedef struct {
    rx_bin_set right;
    uint32_t column, left;
    int32_t value; /* of a leaf, in the forest's units; integers add up alike in any order */
    uint32_t rows; /* that reached it in training */
} rx_tree_node;

typedef struct {
    const rx_tree_node *nodes; /* each before its children */
    uint32_t node_count, depth;
} rx_tree;

/* Adds the tree's value for each row to `sums`. Column c's bins start at bins + c * stride, and
 * are read up to a multiple of RX_ROWS_AT_ONCE. */
void rx_tree_add(const rx_tree *tree, const rx_binning *columns, const uint8_t *bins, size_t stride,
                 size_t count, int64_t *sums);
/* A forest scores this many rows at a time, which repays what each call spends on the tree. */
enum { RX_SCORED_ROWS = 4 * RX_ROWS_AT_ONCE };

/* An output's margin is its `base`, plus `unit` times the sum of its leaves' values, divided by
 * the number of members. A member is one run of boosting. */
typedef struct {
    const rx_binning *columns;
    size_t column_count;
    size_t outputs, members, rounds;
    const double *base;
    double unit;
    const rx_tree *trees; /* [round][member][output] */
} rx_forest;

static inline size_t rx_forest_tree_count(const rx_forest *forest) {
    return forest->rounds * forest->members * forest->outputs;
}

static inline double rx_forest_margin(const rx_forest *forest, size_t output, int64_t sum) {
    return forest->base[output] + (double)sum * (forest->unit / (double)forest->members);
}

/* A copy that shares nothing. */
rx_forest *rx_forest_copy(rx_arena *arena, const rx_forest *forest);

/* Finds the forest's columns in a dataset, and tells `findings` of unseen levels in `rows`. */
rx_status rx_forest_bind(rx_arena *arena, const rx_forest *forest, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_binner **binners, rx_error *error);
/* The rows' margins, output after output. */
double *rx_forest_margins(rx_arena *arena, const rx_forest *forest, const rx_binner *binners,
                          rx_rows rows);

/* The margins of the same rows, bit for bit as above, with `cells` in place of one column. Calls
 * for one column are fastest in succession. */
typedef struct rx_forest_rescorer rx_forest_rescorer;
rx_forest_rescorer *rx_forest_rescorer_new(rx_arena *arena, const rx_forest *forest,
                                           const rx_binner *binners, rx_rows rows);
double *rx_forest_margins_replaced(rx_arena *arena, rx_forest_rescorer *self,
                                   const rx_column *column, const rx_column *cells);

/* Adds each column's Shapley value for one row's bins to `contributions`. Returns the mean margin
 * of the training rows, with which they add up to the row's margin. */
double rx_forest_shapley(const rx_forest *forest, size_t output, const uint8_t *bins,
                         double *contributions);

/* As top-level keys of a saved model; docs/model-format.md gives the format. */
void rx_forest_save(const rx_forest *forest, rx_text *out);
rx_status rx_forest_load(rx_arena *arena, const rx_yaml *root, size_t outputs, rx_forest *forest,
                         rx_error *error);

#endif
