/* Growing one tree on the rows' gradients, by histograms of bins (Ke et al. 2017). histogram.c adds
 * up the rows, split.c finds a node's best split, and grow.c builds the tree from them. */
#ifndef RX_MODEL_TREES_GROW_H
#define RX_MODEL_TREES_GROW_H

#include "model/trees/forest.h"

/* The training rows' bins, twice: a histogram reads rows, while a split reads one column. */
typedef struct {
    size_t rows, column_count;
    const rx_binning *columns;
    const uint8_t *by_column; /* [column][row] */
    const uint64_t *by_row;   /* [row][word]; a word holds the bins of eight columns */
    size_t words;
} rx_binned_rows;

rx_binned_rows rx_bin_rows(rx_arena *arena, const rx_binning *binnings,
                           const rx_column *const *columns, size_t count, rx_rows rows);

/* Some rows' sums in fixed point, which makes them exact, so that neither the order of the rows nor
 * the number of threads matters. The first integer is the gradient. The second holds the curvature,
 * and in its lowest bits the count of rows. One vector addition adds all three. */
typedef int64_t rx_gradient_sum __attribute__((vector_size(16)));

typedef struct {
    double gradient, curvature; /* what 1 stands for */
    unsigned count_bits;
} rx_gradient_units;

static inline double rx_gradient_of(rx_gradient_units units, rx_gradient_sum sum) {
    return (double)sum[0] * units.gradient;
}

static inline double rx_curvature_of(rx_gradient_units units, rx_gradient_sum sum) {
    return (double)(sum[1] >> units.count_bits) * units.curvature;
}

static inline size_t rx_rows_of(rx_gradient_units units, rx_gradient_sum sum) {
    return (size_t)sum[1] & (((size_t)1 << units.count_bits) - 1);
}

/* Where there are many rows, rounding each at random to eleven bits costs no accuracy (Shi et al.
 * 2022). Then the three numbers fit in one integer, with room to add up RX_PACKED_ROWS rows, and a
 * histogram takes a third less time. */
enum { RX_PACKED_COUNT_BITS = 14, RX_PACKED_CURVATURE_BITS = 24, RX_PACKED_UNIT_BITS = 11 };
enum { RX_PACKED_ROWS = (1 << RX_PACKED_COUNT_BITS) - 1 };

static inline int64_t rx_pack_gradient(int64_t gradient, int64_t curvature) {
    return (gradient * (1 << RX_PACKED_CURVATURE_BITS) + curvature) * (1 << RX_PACKED_COUNT_BITS) +
           1;
}

/* Each row's gradient, in one of the two forms. */
typedef struct {
    rx_gradient_sum *wide;
    int64_t *packed;
    unsigned count_bits; /* of the sums */
} rx_row_gradients;

/* A histogram has this many sums for each column. The few beyond the bins keep the columns from
 * sharing the same sets of the cache. */
enum { RX_HISTOGRAM_STRIDE = RX_TREE_BINS + 4 };

static inline size_t rx_histogram_size(const rx_binned_rows *binned) {
    return binned->words * 8 * RX_HISTOGRAM_STRIDE;
}

/* `spare` has room for two histograms for each worker, and starts as 0. */
void rx_histogram_fill(const rx_binned_rows *binned, rx_row_gradients gradients,
                       const uint32_t *rows, size_t count, rx_gradient_sum *histogram,
                       rx_gradient_sum *spare);
void rx_histogram_subtract(const rx_binned_rows *binned, rx_gradient_sum *from,
                           const rx_gradient_sum *part);

typedef struct {
    size_t depth, min_rows;
    double l2;
    double column_share;    /* of the columns, drawn anew for each node */
    size_t split_points;    /* that a column tries at a node; drawn at random if it has more */
    const int8_t *monotone; /* by column: 1, -1 or 0; may be NULL */
    double largest_step;    /* of a leaf, before the learning rate */
    double leaf_scale;      /* from a leaf's Newton step to its stored value */
    rx_gradient_units units;
} rx_tree_rules;

/* A node's rows, and the bounds that monotone columns set on the leaves below it. */
typedef struct {
    rx_gradient_sum sum;
    double lowest, highest;
} rx_node_state;

/* The Newton step for some of the node's rows. */
double rx_leaf_step(const rx_tree_rules *rules, const rx_node_state *node, rx_gradient_sum sum);

typedef struct {
    size_t column; /* RX_NONE: no split lowers the loss */
    rx_bin_set right;
    rx_gradient_sum left;
} rx_split;

/* `order` is room for a number for each column. */
rx_split rx_find_split(const rx_binned_rows *binned, const rx_tree_rules *rules,
                       const rx_node_state *node, const rx_gradient_sum *histogram,
                       uint64_t random_key, uint32_t *order);

/* A step of SplitMix64. Trees draw for every row and node, where GSL's generators would cost more
 * than the work. */
static inline uint64_t rx_next_random(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* The room in which trees grow, one after the other. */
typedef struct rx_grower rx_grower;

rx_grower *rx_grower_new(rx_arena *arena, const rx_binned_rows *binned, const rx_tree_rules *rules);
/* Reorders `rows`. The tree's nodes go into `arena`. */
rx_tree rx_grow_tree(rx_arena *arena, rx_grower *grower, rx_row_gradients gradients, uint32_t *rows,
                     size_t count, uint64_t random_key);

#endif
