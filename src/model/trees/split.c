/* Finds the split of a node that lowers the loss most, by the second-order gain of Chen and
 * Guestrin (2016). A column's bins are put in an order, and a split sends the first few left. */
#include "base/parallel.h"
#include "model/trees/grow.h"

#include <math.h>

/* Levels are put in the order that suits the node's rows best, which flatters a column with many.
 * So their means are shrunk, as if each had this much more curvature. */
static const double LEVEL_SHRINKAGE = 10;
enum { FEW_LEVELS = 4 };

double rx_leaf_step(const rx_tree_rules *rules, const rx_node_state *node, rx_gradient_sum sum) {
    double curvature = rx_curvature_of(rules->units, sum) + rules->l2 + rules->units.curvature;
    return fmin(fmax(-rx_gradient_of(rules->units, sum) / curvature, node->lowest), node->highest);
}

/* The bins that hold rows, in the order to split, each with the sum up to and including it. */
typedef struct {
    size_t count;
    uint8_t bins[RX_TREE_BINS];
    rx_gradient_sum sums[RX_TREE_BINS];
} bin_order;

typedef struct {
    const rx_tree_rules *rules;
    const rx_node_state *node;
    uint64_t random;
    double gain; /* the best so far */
    size_t column, last_left;
    bool missing_left;
    rx_gradient_sum left;
} split_search;

static void order_numbers(const rx_gradient_sum *histogram, size_t bins, bin_order *order) {
    rx_gradient_sum sum = {0, 0};
    size_t count = 0;
    for (size_t bin = 1; bin < bins; bin++) {
        order->sums[count] = sum += histogram[bin];
        order->bins[count] = (uint8_t)bin;
        count += histogram[bin][1] != 0;
    }
    order->count = count;
}

/* By their mean gradient, which puts the best split of the levels between two neighbours (Fisher
 * 1958). Missing values are a level like any other. */
static void order_levels(const rx_tree_rules *rules, const rx_gradient_sum *histogram, size_t bins,
                         bin_order *order) {
    double means[RX_TREE_BINS];
    order->count = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        if (!histogram[bin][1])
            continue;
        double mean = rx_gradient_of(rules->units, histogram[bin]) /
                      (rx_curvature_of(rules->units, histogram[bin]) + LEVEL_SHRINKAGE);
        size_t at = order->count++;
        for (; at > 0 && means[at - 1] > mean; at--) {
            means[at] = means[at - 1];
            order->bins[at] = order->bins[at - 1];
        }
        means[at] = mean;
        order->bins[at] = (uint8_t)bin;
    }
    rx_gradient_sum sum = {0, 0};
    for (size_t at = 0; at < order->count; at++)
        order->sums[at] = sum += histogram[order->bins[at]];
}

/* Twice the fall of the loss when these rows take the step. */
static double fall_by(const rx_tree_rules *rules, rx_gradient_sum sum, double step, double l2) {
    return -step * (2 * rx_gradient_of(rules->units, sum) +
                    step * (rx_curvature_of(rules->units, sum) + l2));
}

static double bounded_fall(const split_search *search, size_t column, rx_gradient_sum left,
                           double l2) {
    const rx_tree_rules *rules = search->rules;
    rx_gradient_sum right = search->node->sum - left;
    double left_step = rx_leaf_step(rules, search->node, left);
    double right_step = rx_leaf_step(rules, search->node, right);
    if (rules->monotone[column] * (right_step - left_step) < 0)
        return -INFINITY;
    return fall_by(rules, left, left_step, l2) + fall_by(rules, right, right_step, l2);
}

/* Tries the splits of one order, with `extra` rows on the left of each. */
static void try_splits(split_search *search, size_t column, const bin_order *order,
                       rx_gradient_sum extra, double l2) {
    const rx_tree_rules *rules = search->rules;
    rx_gradient_units units = rules->units;
    rx_gradient_sum all = search->node->sum;
    size_t first = 0, end = order->count;
    while (first < end && rx_rows_of(units, order->sums[first] + extra) < rules->min_rows)
        first++;
    while (first < end && rx_rows_of(units, all - order->sums[end - 1] - extra) < rules->min_rows)
        end--;
    /* The points lie evenly from a random start, in steps of 1/65536 of a place. */
    size_t step = rx_max(1 << 16, ((end - first) << 16) / rules->split_points);
    size_t point = (first << 16) + (step > 1 << 16 ? rx_next_random(&search->random) % step : 0);
    double gradient = rx_gradient_of(units, all), curvature = rx_curvature_of(units, all);
    l2 += units.curvature;
    double unsplit = rules->monotone
                         ? fall_by(rules, all, rx_leaf_step(rules, search->node, all), l2)
                         : gradient * gradient / (curvature + l2);
    double to_beat = unsplit * (1 + 1e-12) + search->gain;
    for (; point >> 16 < end; point += step) {
        rx_gradient_sum left = order->sums[point >> 16] + extra;
        double g_left = rx_gradient_of(units, left), g_right = gradient - g_left;
        double h_left = rx_curvature_of(units, left), h_right = curvature - h_left + l2;
        h_left += l2;
        /* This bounds the fall from above, and needs no division. */
        double top = g_left * g_left * h_right + g_right * g_right * h_left;
        if (!(top > to_beat * h_left * h_right))
            continue;
        double fall =
            rules->monotone ? bounded_fall(search, column, left, l2) : top / (h_left * h_right);
        if (!(fall > to_beat))
            continue;
        to_beat = fall;
        search->gain = fall - unsplit;
        search->column = column;
        search->last_left = point >> 16;
        search->missing_left = extra[1] != 0;
        search->left = left;
    }
}

static void order_bins(const rx_binning *binning, const rx_tree_rules *rules,
                       const rx_gradient_sum *histogram, bin_order *order) {
    if (binning->cuts)
        order_numbers(histogram, rx_bin_count(binning), order);
    else
        order_levels(rules, histogram, rx_bin_count(binning), order);
}

/* Bins without rows at this node need a side too. Numbers part halfway between the two sides'
 * bins, and levels and missing values go with the greater number of rows. */
static rx_bin_set right_side(const split_search *search, const rx_binning *binning,
                             const rx_gradient_sum *histogram) {
    rx_gradient_units units = search->rules->units;
    bool most_go_right = 2 * rx_rows_of(units, search->left) < rx_rows_of(units, search->node->sum);
    size_t bins = rx_bin_count(binning), last = search->last_left;
    bin_order order = {0};
    order_bins(binning, search->rules, histogram, &order);
    rx_bin_set right = {{0}};
    if (binning->cuts) {
        size_t first = last + 1 < order.count
                           ? ((size_t)order.bins[last] + order.bins[last + 1]) / 2 + 1
                           : bins;
        for (size_t bin = first; bin < bins; bin++)
            rx_bin_set_add(&right, bin);
        if (histogram[RX_MISSING_BIN][1] ? !search->missing_left : most_go_right)
            rx_bin_set_add(&right, RX_MISSING_BIN);
        return right;
    }
    for (size_t at = last + 1; at < order.count; at++)
        rx_bin_set_add(&right, order.bins[at]);
    for (size_t bin = 0; most_go_right && bin < bins; bin++)
        if (!histogram[bin][1])
            rx_bin_set_add(&right, bin);
    return right;
}

rx_split rx_find_split(const rx_binned_rows *binned, const rx_tree_rules *rules,
                       const rx_node_state *node, const rx_gradient_sum *histogram,
                       uint64_t random_key, uint32_t *order) {
    split_search search = {rules, node, random_key, .column = RX_NONE};
    size_t count = binned->column_count, tried = (size_t)ceil(rules->column_share * (double)count);
    for (size_t c = 0; c < count; c++)
        order[c] = (uint32_t)c;
    for (size_t turn = 0; turn < tried; turn++) {
        size_t drawn = turn + (tried < count ? rx_next_random(&search.random) % (count - turn) : 0);
        size_t column = order[drawn];
        order[drawn] = order[turn];
        const rx_binning *binning = &binned->columns[column];
        const rx_gradient_sum *sums = histogram + column * RX_HISTOGRAM_STRIDE;
        bin_order bins;
        order_bins(binning, rules, sums, &bins);
        bool many_levels = !binning->cuts && bins.count > FEW_LEVELS;
        try_splits(&search, column, &bins, (rx_gradient_sum){0, 0},
                   rules->l2 + (many_levels ? LEVEL_SHRINKAGE : 0));
        if (binning->cuts && sums[RX_MISSING_BIN][1])
            try_splits(&search, column, &bins, sums[RX_MISSING_BIN], rules->l2);
    }
    if (search.column == RX_NONE)
        return (rx_split){.column = RX_NONE};
    return (rx_split){search.column,
                      right_side(&search, &binned->columns[search.column],
                                 histogram + search.column * RX_HISTOGRAM_STRIDE),
                      search.left};
}
