/* Assigns rows to parts by shuffling each class, and whole groups by a greedy search. */
#include "run/split/fold_assignment.h"

#include "base/parallel.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <math.h>

rx_buckets rx_bucket(rx_arena *arena, const uint32_t *keys, size_t count) {
    rx_buckets buckets = {.positions = RX_NEW(arena, uint32_t, count)};
    for (size_t i = 0; i < count; i++)
        buckets.keys = rx_max(buckets.keys, (size_t)keys[i] + 1);
    size_t *starts = buckets.starts = RX_NEW(arena, size_t, buckets.keys + 2);
    for (size_t i = 0; i < count; i++)
        starts[keys[i] + 2]++;
    for (size_t key = 2; key < buckets.keys + 2; key++)
        starts[key] += starts[key - 1];
    for (size_t i = 0; i < count; i++)
        buckets.positions[starts[keys[i] + 1]++] = (uint32_t)i;
    return buckets;
}

size_t rx_count_units(rx_arena *scratch, const rx_truth *truth) {
    if (!truth->groups)
        return truth->rows;
    rx_buckets groups = rx_bucket(scratch, truth->groups, truth->rows);
    size_t filled = 0;
    for (size_t key = 0; key < groups.keys; key++)
        filled += groups.starts[key + 1] > groups.starts[key];
    return filled;
}

static void assign_rows(rx_arena *scratch, const uint32_t *strata, size_t rows,
                        rx_split_shape shape, gsl_rng *random, uint32_t *parts) {
    rx_buckets classes = rx_bucket(scratch, strata, rows);
    size_t held_out = 0, largest = 0, *starts = classes.starts;
    for (size_t key = 0; key < classes.keys; key++) {
        size_t count = starts[key + 1] - starts[key];
        size_t tested = rx_min((size_t)llround(shape.test_share * (double)count), count - 1);
        rx_shuffle(random, classes.positions + starts[key], count);
        /* The rotation continues from class to class, so that the parts have even sizes too. */
        for (size_t i = starts[key]; i < starts[key + 1]; i++)
            parts[classes.positions[i]] =
                (uint32_t)(shape.test_share > 0 ? i - starts[key] >= tested : i % shape.parts);
        held_out += tested;
        largest = count > starts[largest + 1] - starts[largest] ? key : largest;
    }
    if (shape.test_share > 0 && !held_out)
        parts[classes.positions[starts[largest]]] = 0;
}

typedef struct {
    uint32_t stratum;
    double rows;
} class_count;

typedef struct {
    class_count *counts;
    size_t classes, key, part;
} group;

/* Groups are placed so as to lower the sum over parts and classes of
 * rows^2 / (the part's share * the class's rows), which is least when rows follow the shares. */
typedef struct {
    rx_split_shape shape;
    size_t strata;
    double *class_rows, *placed; /* placed[part * strata + stratum] */
    size_t *members;
} placement;

static const double COST_ROUNDING = 1e-9;

static double cost_of_adding(const placement *state, const group *unit, size_t part) {
    double cost = 0, test_share = state->shape.test_share;
    for (const class_count *t = unit->counts; t < unit->counts + unit->classes; t++)
        cost += t->rows * (2 * state->placed[part * state->strata + t->stratum] + t->rows) /
                state->class_rows[t->stratum];
    return test_share > 0 ? cost / (part ? 1 - test_share : test_share) : cost;
}

/* put() and take() add a group to a part and remove it. Both return the change in cost. */
static double put(placement *state, group *unit, size_t part) {
    double cost = cost_of_adding(state, unit, part);
    for (const class_count *t = unit->counts; t < unit->counts + unit->classes; t++)
        state->placed[part * state->strata + t->stratum] += t->rows;
    state->members[unit->part = part]++;
    return cost;
}

static double take(placement *state, const group *unit) {
    for (const class_count *t = unit->counts; t < unit->counts + unit->classes; t++)
        state->placed[unit->part * state->strata + t->stratum] -= t->rows;
    state->members[unit->part]--;
    return -cost_of_adding(state, unit, unit->part);
}

static double put_where_cheapest(placement *state, group *unit) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t part = 0; part < state->shape.parts; part++) {
        double cost = cost_of_adding(state, unit, part);
        if (cost < least || (cost == least && state->members[part] < state->members[best])) {
            least = cost;
            best = part;
        }
    }
    return put(state, unit, best);
}

static double exchange(placement *state, group *a, group *b) {
    size_t from = a->part, to = b->part;
    double change = take(state, a);
    change += take(state, b);
    change += put(state, a, to);
    return change + put(state, b, from);
}

/* A local search after the greedy placement: it moves and swaps the last groups, which are the
 * smallest, while that lowers the cost. */
static void improve(placement *state, group *groups, size_t count) {
    enum { MOST_GROUPS = 400, MOST_ROUNDS = 10 };
    bool improved = true;
    for (int round = 0; improved && round < MOST_ROUNDS; round++) {
        improved = false;
        for (size_t i = count - rx_min(count, MOST_GROUPS); i < count; i++) {
            if (state->members[groups[i].part] > 1) {
                double change = take(state, &groups[i]);
                improved |= change + put_where_cheapest(state, &groups[i]) < -COST_ROUNDING;
            }
            for (size_t j = i + 1; j < count; j++) {
                if (groups[i].part == groups[j].part)
                    continue;
                if (exchange(state, &groups[i], &groups[j]) < -COST_ROUNDING)
                    improved = true;
                else
                    exchange(state, &groups[i], &groups[j]);
            }
        }
    }
}

/* Lists the groups from the largest down. Random noise on the sizes makes repeats differ. */
static group *gather_groups(rx_arena *scratch, rx_buckets buckets, const uint32_t *strata,
                            placement *state, gsl_rng *random, size_t *count) {
    double *priority = RX_NEW(scratch, double, buckets.keys);
    size_t *order = RX_NEW(scratch, size_t, buckets.keys);
    for (size_t key = 0; key < buckets.keys; key++)
        priority[key] = -(double)(buckets.starts[key + 1] - buckets.starts[key]) *
                        (0.5 + gsl_rng_uniform(random));
    gsl_sort_index(order, priority, 1, buckets.keys);

    group *groups = RX_NEW(scratch, group, buckets.keys);
    class_count *next = RX_NEW(scratch, class_count, buckets.starts[buckets.keys]);
    class_count **latest = RX_NEW(scratch, class_count *, state->strata);
    for (*count = 0; *count < buckets.keys && priority[order[*count]] < 0; ++*count) {
        group *unit = &groups[*count];
        *unit = (group){.counts = next, .key = order[*count]};
        for (size_t i = buckets.starts[unit->key]; i < buckets.starts[unit->key + 1]; i++) {
            uint32_t stratum = strata[buckets.positions[i]];
            if (!latest[stratum] || latest[stratum] < unit->counts)
                *(latest[stratum] = next++) = (class_count){.stratum = stratum};
            latest[stratum]->rows++;
            state->class_rows[stratum]++;
        }
        unit->classes = (size_t)(next - unit->counts);
    }
    return groups;
}

/* Sets each group's part and returns the cost, leaving `state` empty for another attempt. */
static double place_groups(placement *state, group *groups, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_where_cheapest(state, &groups[i]);
    for (size_t part = 0; part < state->shape.parts; part++)
        for (size_t i = count; !state->members[part] && i--;)
            if (state->members[groups[i].part] > 1) {
                take(state, &groups[i]);
                put(state, &groups[i], part);
            }
    improve(state, groups, count);
    double cost = 0;
    for (size_t i = 0; i < count; i++)
        cost -= take(state, &groups[i]);
    return cost;
}

/* With few groups the local search often stops short of the best split, but it is cheap. So it
 * restarts from random orders, and the best result is kept. */
static void assign_groups(rx_arena *scratch, const rx_truth *truth, const uint32_t *strata,
                          size_t classes, rx_split_shape shape, gsl_rng *random, uint32_t *parts) {
    enum { MOST_ATTEMPTS = 100, MOST_PAIRS = 40000 };
    placement state = {shape, classes, RX_NEW(scratch, double, classes),
                       RX_NEW(scratch, double, shape.parts *classes),
                       RX_NEW(scratch, size_t, shape.parts)};
    rx_buckets buckets = rx_bucket(scratch, truth->groups, truth->rows);
    size_t count, *part_of_key = RX_NEW(scratch, size_t, buckets.keys);
    group *groups = gather_groups(scratch, buckets, strata, &state, random, &count);
    double least = INFINITY;
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS && attempt * count * count <= MOST_PAIRS;
         attempt++) {
        if (attempt > 0)
            gsl_ran_shuffle(random, groups, count, sizeof *groups);
        double cost = place_groups(&state, groups, count);
        if (cost > least - COST_ROUNDING)
            continue;
        least = cost;
        for (size_t i = 0; i < count; i++)
            part_of_key[groups[i].key] = groups[i].part;
    }
    for (size_t row = 0; row < truth->rows; row++)
        parts[row] = (uint32_t)part_of_key[truth->groups[row]];
}

uint32_t *rx_assign_parts(rx_arena *arena, const rx_truth *truth, size_t classes,
                          rx_split_shape shape, gsl_rng *random) {
    uint32_t *parts = RX_NEW(arena, uint32_t, truth->rows);
    rx_arena *scratch = rx_arena_new(arena);
    uint32_t *strata = RX_NEW(scratch, uint32_t, truth->rows);
    for (size_t i = 0; classes && i < truth->rows; i++)
        strata[i] = truth->labels[i];
    if (truth->groups)
        assign_groups(scratch, truth, strata, rx_max(classes, 1), shape, random, parts);
    else
        assign_rows(scratch, strata, truth->rows, shape, random, parts);
    rx_arena_free(scratch);
    return parts;
}
