/* The rounds of boosting: gradients, a tree for each output, and early stopping. */
#include "model/trees/boost.h"

#include "base/random.h"
#include "base/system/interrupt.h"
#include "base/system/memory.h"
#include "model/glm/fit_helpers.h"
#include "numeric/parallel_sum.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 512, ROWS_A_JOB = 16 * BLOCK, MOST_ROUNDS = 5000, LEAF_BITS = 24 };
enum { MANY_ROWS = 1 << 16 };

/* ---- Passes over the rows ---- */

/* One member's margins on some rows, as sums of leaves that lie output after output. */
typedef struct {
    const rx_forest *forest; /* for the base and the unit */
    const rx_loss *loss;
    const rx_truth *truth;
    int64_t *sums;
    double *room; /* 2 * BLOCK * outputs for each worker */

    const rx_binned_rows *binned;
    const rx_tree *trees; /* to add to the sums */
    size_t tree_count;

    rx_row_gradients gradients; /* output after output */
    const double *copies;
    rx_gradient_units units;
    uint64_t random_key; /* for rounding */
} row_pass;

static double *new_room(rx_arena *arena, size_t outputs) {
    return RX_NEW(arena, double, rx_workers() * 2 * BLOCK * outputs);
}

/* Returns the block's loss, and leaves its gradients and then its curvatures in `room`. */
static double evaluate_block(const row_pass *pass, size_t first, size_t count, double *room) {
    size_t outputs = pass->forest->outputs;
    for (size_t output = 0; output < outputs; output++) {
        const int64_t *sums = pass->sums + output * pass->truth->rows + first;
        const rx_forest forest = *pass->forest;
        for (size_t i = 0; i < count; i++)
            room[output * count + i] = rx_forest_margin(&forest, output, sums[i]);
    }
    return rx_loss_block(pass->loss, pass->truth, first, count, room, room + outputs * count);
}

static rx_row_gradients gradients_from(rx_row_gradients all, size_t first) {
    return (rx_row_gradients){all.wide ? all.wide + first : NULL,
                              all.packed ? all.packed + first : NULL, all.count_bits};
}

/* Stores one output's gradients and curvatures of a block of rows in fixed point. */
static void store_gradients(const row_pass *pass, size_t output, size_t first, size_t count,
                            const double *gradient, const double *curvature) {
    size_t outputs = pass->forest->outputs, place = output * pass->truth->rows + first;
    double per_gradient = 1 / pass->units.gradient, per_curvature = 1 / pass->units.curvature;
    /* Every class's tree moves at once, which Friedman allows for by (classes - 1) / classes. */
    if (outputs > 1)
        per_curvature *= (double)outputs / (double)(outputs - 1);
    rx_row_gradients to = gradients_from(pass->gradients, place);
    if (to.packed) {
        /* Adding a fraction that is spread evenly over 0 to 1 makes rounding down unbiased. */
        uint64_t random = pass->random_key + place;
        uint32_t fraction = (uint32_t)rx_next_random(&random);
        for (size_t i = 0; i < count; i++, fraction += 0x9e3779b9)
            to.packed[i] = rx_pack_gradient(
                ((int64_t)(gradient[i] * per_gradient * 0x1p32) + fraction) >> 32,
                ((int64_t)(curvature[i] * per_curvature * 0x1p32) + fraction) >> 32);
        return;
    }
    const double *copies = pass->copies ? pass->copies + first : NULL;
    for (size_t i = 0; to.wide && i < count; i++)
        to.wide[i] = (rx_gradient_sum){(int64_t)(gradient[i] * per_gradient),
                                       (int64_t)(curvature[i] * per_curvature) << to.count_bits |
                                           (copies ? (int64_t)copies[i] : 1)};
}

static void find_gradients(void *context, size_t job, size_t worker) {
    const row_pass *pass = context;
    size_t outputs = pass->forest->outputs, end = rx_min((job + 1) * ROWS_A_JOB, pass->truth->rows);
    double *room = pass->room + worker * 2 * BLOCK * outputs;
    for (size_t first = job * ROWS_A_JOB; first < end; first += BLOCK) {
        size_t count = rx_min(BLOCK, end - first);
        evaluate_block(pass, first, count, room);
        for (size_t output = 0; output < outputs; output++)
            store_gradients(pass, output, first, count, room + output * count,
                            room + (outputs + output) * count);
    }
}

static void add_trees(void *context, size_t job, size_t worker) {
    (void)worker;
    const row_pass *pass = context;
    size_t rows = pass->binned->rows, first = job * ROWS_A_JOB;
    for (size_t t = 0; t < pass->tree_count; t++)
        rx_tree_add(&pass->trees[t], pass->forest->columns, pass->binned->by_column + first, rows,
                    rx_min(ROWS_A_JOB, rows - first),
                    pass->sums + t % pass->forest->outputs * rows + first);
}

static void add_losses(void *context, size_t first, size_t end, size_t worker, double *sum) {
    const row_pass *pass = context;
    for (; first < end; first += BLOCK)
        *sum += evaluate_block(pass, first, rx_min(BLOCK, end - first),
                               pass->room + worker * 2 * BLOCK * pass->forest->outputs);
}

static double summed_loss(rx_arena *scratch, row_pass *pass) {
    size_t rows = pass->truth->rows;
    double *room = NULL;
    rx_row_sum sum = {rows, BLOCK,      8.0 * (double)(rows * pass->forest->outputs),
                      1,    add_losses, pass};
    double loss = *rx_sum_over_rows(scratch, &room, &sum);
    rx_release(room);
    return loss;
}

double *rx_loss_by_round(rx_arena *arena, const rx_forest *forest, const rx_loss *loss,
                         const rx_binned_rows *binned, const rx_truth *truth) {
    rx_arena *scratch = rx_arena_new(arena);
    double *losses = RX_NEW(arena, double, forest->rounds + 1), weight = rx_total_weight(truth);
    row_pass pass = {forest,
                     loss,
                     truth,
                     RX_NEW(scratch, int64_t, forest->outputs * truth->rows),
                     new_room(scratch, forest->outputs),
                     binned,
                     .trees = forest->trees,
                     .tree_count = forest->members * forest->outputs};
    for (size_t round = 0; round <= forest->rounds; round++) {
        losses[round] = summed_loss(scratch, &pass) / weight;
        if (round == forest->rounds)
            break;
        rx_parallel_for(rx_blocks(truth->rows, ROWS_A_JOB), add_trees, &pass);
        pass.trees += pass.tree_count;
    }
    rx_arena_free(scratch);
    return losses;
}

/* ---- Setting out ---- */

/* The best constant margins. A class without rows gets a tiny share. */
static double *constant_margins(rx_arena *arena, const rx_boosting_data *data) {
    const rx_truth *truth = &data->truth;
    size_t outputs = data->loss.outputs;
    double *base = RX_NEW(arena, double, outputs), total = rx_total_weight(truth);
    if (truth->values) {
        *base = rx_weighted_mean(truth, truth->values);
        return base;
    }
    double *logs = rx_class_totals(arena, truth, rx_max(outputs, 2));
    for (size_t k = 0; k < rx_max(outputs, 2); k++)
        logs[k] = fmax(log(logs[k] / total), RX_ABSENT_MARGIN);
    size_t positive = data->loss.class_index;
    *base = outputs > 1 ? 0 : logs[positive] - logs[1 - positive];
    return outputs > 1 ? logs : base;
}

/* The size of a typical gradient: 1 for log-odds, and a regression's standard deviation. */
static double typical_size(const rx_truth *truth, double mean) {
    double squares = 0;
    for (size_t row = 0; truth->values && row < truth->rows; row++)
        squares += rx_row_weight(truth, row) * pow(truth->values[row] - mean, 2);
    return squares > 0 ? sqrt(squares / rx_total_weight(truth)) : 1;
}

/* Packed gradients must lie between -1 and 1, as those of classes without weights do. */
static bool packs_gradients(const rx_truth *truth) {
    return truth->rows >= MANY_ROWS && truth->labels && !truth->weights;
}

/* As fine as they can be without overflow. The curvatures add up to the total weight at most. So
 * do the gradients, in units of their typical size, and they have twelve bits to spare. */
static rx_gradient_units choose_units(const rx_boosting_data *data, double size) {
    double weight = rx_total_weight(&data->truth), rows = 0;
    for (size_t row = 0; row < data->truth.rows; row++)
        rows += data->copies ? data->copies[row] : 1;
    int count_bits = ilogb(rows) + 1;
    double packed_unit = ldexp(1, -RX_PACKED_UNIT_BITS);
    if (packs_gradients(&data->truth))
        return (rx_gradient_units){packed_unit, packed_unit, (unsigned)count_bits};
    return (rx_gradient_units){ldexp(weight * size, -50), ldexp(weight, count_bits - 62),
                               (unsigned)count_bits};
}

/* ---- The rounds ---- */

typedef struct {
    rx_boosting_member *given;
    int64_t *sums; /* of its own trees, on all rows */
    rx_truth test_truth;
    int64_t *test_sums, *best_test_sums;
} member_state;

static size_t draw_rows(rx_rows from, double share, uint64_t random, uint32_t *rows) {
    size_t count = 0;
    if (share < 1) {
        uint64_t below = (uint64_t)ldexp(share, 64);
        for (size_t i = 0; i < from.count; i++) {
            rows[count] = (uint32_t)rx_row_at(from, i);
            count += rx_next_random(&random) < below;
        }
        return count;
    }
    for (; count < from.count; count++)
        rows[count] = (uint32_t)rx_row_at(from, count);
    return count;
}

typedef struct {
    rx_arena *arena, *scratch;
    const rx_boosting_rules *rules;
    row_pass pass;
    rx_grower *grower;
    uint32_t *rows;
    rx_tree *trees;
    size_t tree_count;
} booster;

/* Adds a round to one member, and returns the summed loss of its test rows. */
static double advance(booster *self, member_state *member) {
    row_pass pass = self->pass;
    size_t rows = pass.truth->rows, outputs = pass.forest->outputs;
    pass.sums = member->sums;
    pass.random_key = rx_random_key(self->rules->random_key, "rounding", self->tree_count, 0);
    rx_parallel_for(rx_blocks(rows, ROWS_A_JOB), find_gradients, &pass);
    for (size_t output = 0; output < outputs; output++) {
        uint64_t key = rx_random_key(self->rules->random_key, "tree", self->tree_count, 0);
        size_t count = draw_rows(member->given->train, self->rules->subsample, ~key, self->rows);
        rx_tree tree =
            rx_grow_tree(self->arena, self->grower, gradients_from(pass.gradients, output * rows),
                         self->rows, count, key);
        *RX_PUSH(self->arena, self->trees, self->tree_count) = tree;
    }
    pass.trees = self->trees + self->tree_count - outputs;
    pass.tree_count = outputs;
    rx_parallel_for(rx_blocks(rows, ROWS_A_JOB), add_trees, &pass);

    rx_rows test = member->given->test;
    for (size_t output = 0; output < outputs; output++)
        for (size_t i = 0; i < test.count; i++)
            member->test_sums[output * test.count + i] =
                member->sums[output * rows + rx_row_at(test, i)];
    pass.truth = &member->test_truth;
    pass.sums = member->test_sums;
    return test.count ? summed_loss(self->scratch, &pass) : 0;
}

static member_state *start_members(booster *self, rx_boosting_member *given, size_t count,
                                   double *test_loss) {
    member_state *members = RX_NEW(self->scratch, member_state, count);
    row_pass pass = self->pass;
    size_t outputs = pass.forest->outputs;
    *test_loss = 0;
    for (size_t m = 0; m < count; m++) {
        size_t size = outputs * given[m].test.count;
        members[m] = (member_state){
            &given[m], RX_NEW(self->scratch, int64_t, outputs * self->pass.truth->rows),
            rx_truth_of_rows(self->scratch, self->pass.truth, given[m].test),
            RX_NEW(self->scratch, int64_t, size), RX_NEW(self->scratch, int64_t, size)};
        pass.truth = &members[m].test_truth;
        pass.sums = members[m].test_sums;
        *test_loss += size ? summed_loss(self->scratch, &pass) : 0;
    }
    return members;
}

static void hand_out_margins(rx_arena *arena, const rx_forest *one, const member_state *member) {
    size_t rows = member->given->test.count;
    double *margins = member->given->test_margins = RX_NEW(arena, double, one->outputs *rows);
    for (size_t at = 0; at < one->outputs * rows; at++)
        margins[at] = rx_forest_margin(one, at / rows, member->best_test_sums[at]);
}

/* Early stopping waits for a lower loss for this many rounds, which move a fit about equally far
 * at any learning rate. */
static size_t patience(double learning_rate) {
    return (size_t)fmax(10, 2 / learning_rate);
}

rx_status rx_boost(rx_arena *arena, const rx_boosting_data *data, rx_boosting_rules rules,
                   rx_boosting_member *members, size_t member_count, rx_forest *forest,
                   bool *stopped, rx_error *error) {
    const rx_binned_rows *binned = &data->binned;
    size_t outputs = data->loss.outputs, size = outputs * binned->rows;
    RX_TRY(rx_require_memory((double)size * (32 + 8 * (double)member_count) +
                                 16.0 * (double)rx_histogram_size(binned) *
                                     (double)(rules.tree.depth + rx_workers()),
                             "boosting", error));
    const double *base = constant_margins(arena, data);
    double typical = typical_size(&data->truth, *base);
    rx_forest one = {binned->columns, binned->column_count,
                     outputs,         1,
                     .base = base,    .unit = ldexp(typical, -LEAF_BITS)};
    rules.tree.units = choose_units(data, typical);
    /* A leaf of rows whose class is all but certain has next to no curvature to restrain it. */
    rules.tree.largest_step = data->truth.values ? 100 * typical : 10;
    rules.tree.leaf_scale = rules.learning_rate / one.unit;

    rx_arena *scratch = rx_arena_new(arena);
    rx_row_gradients gradients = {.count_bits = rules.tree.units.count_bits};
    if (packs_gradients(&data->truth))
        gradients.packed = RX_NEW(scratch, int64_t, size);
    else
        gradients.wide = RX_NEW(scratch, rx_gradient_sum, size);
    booster self = {arena,
                    scratch,
                    &rules,
                    {&one, &data->loss, &data->truth, NULL, new_room(scratch, outputs), binned,
                     .gradients = gradients, .copies = data->copies, .units = rules.tree.units},
                    rx_grower_new(scratch, binned, &rules.tree),
                    .rows = RX_NEW(scratch, uint32_t, binned->rows + 1)};
    double least_loss;
    member_state *states = start_members(&self, members, member_count, &least_loss);
    /* A loss on its way to 0 falls for ever, by amounts that no longer matter. */
    double negligible = 1e-3 * rules.learning_rate * least_loss;
    size_t best = 0, round = 0, most = rules.rounds ? rules.rounds : MOST_ROUNDS;
    for (; round < most && round - best < patience(rules.learning_rate); round++) {
        if (rx_interrupted())
            return RX_FAIL(error, "interrupted");
        double loss = 0;
        for (size_t m = 0; m < member_count; m++)
            loss += advance(&self, &states[m]);
        if (!rules.rounds && !(loss < least_loss - negligible))
            continue;
        least_loss = loss;
        best = round + 1;
        for (size_t m = 0; m < member_count; m++)
            memcpy(states[m].best_test_sums, states[m].test_sums,
                   outputs * members[m].test.count * sizeof(int64_t));
    }
    for (size_t m = 0; m < member_count; m++)
        hand_out_margins(arena, &one, &states[m]);
    *stopped = round < most;
    *forest = one;
    forest->members = member_count;
    forest->rounds = best;
    forest->trees = self.trees;
    rx_arena_free(scratch);
    return RX_OK;
}
