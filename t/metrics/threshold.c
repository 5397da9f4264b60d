/* The threshold rules against trying every threshold. */
#include "metrics/threshold.h"
#include "support.h"

static const rx_outcome outcome = {.kind = RX_TWO_CLASSES, .classes = 2, .positive = 1};

static rx_counts counts_above(const rx_truth *truth, const double *scores, double threshold) {
    double cells[2][2] = {{0}};
    for (size_t row = 0; row < truth->rows; row++)
        cells[truth->labels[row]][scores[row] > threshold] += truth->weights[row];
    return (rx_counts){cells[1][1], cells[0][1], cells[1][0], cells[0][0]};
}

static double worth(rx_threshold_rule rule, rx_counts c) {
    double recall = c.tp / (c.tp + c.fn), precision = c.tp / (c.tp + c.fp);
    switch (rule.kind) {
    case RX_THRESHOLD_F1:
        return 2 * c.tp / (2 * c.tp + c.fp + c.fn);
    case RX_THRESHOLD_YOUDEN:
        return recall - c.fp / (c.fp + c.tn);
    case RX_THRESHOLD_MCC:
        return (c.tp * c.tn - c.fp * c.fn) /
               sqrt((c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn));
    case RX_THRESHOLD_RECALL:
        return fmin(recall, rule.value);
    case RX_THRESHOLD_PRECISION:
        return precision >= rule.value ? 1 + recall : precision;
    case RX_THRESHOLD_SPECIFICITY:
        return c.tn / (c.tn + c.fp) >= rule.value ? c.tp + c.fp : -1;
    case RX_THRESHOLD_TOP:
        return c.tp + c.fp <= rule.value * (c.tp + c.fp + c.fn + c.tn) ? c.tp + c.fp : -1;
    default:
        return -rule.cost_fp * c.fp - rule.cost_fn * c.fn;
    }
}

/* Scores are whole numbers from 0 to 9, so the thresholds between them are all that there are. */
static bool agrees_with_search(rx_arena *arena, gsl_rng *random, rx_threshold_rule rule) {
    enum { ROWS = 14 };
    rx_label labels[ROWS];
    double values[ROWS], weights[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        labels[row] = (rx_label)(row < 2 ? row : gsl_rng_uniform_int(random, 2));
        values[row] = (double)(gsl_rng_uniform_int(random, 8) + 2UL * labels[row]);
        weights[row] = (double)(1 + gsl_rng_uniform_int(random, 2));
    }
    rx_truth truth = {ROWS, labels, .weights = weights};
    double best = -INFINITY;
    rx_counts wanted = {0};
    for (int threshold = 9; threshold >= -1; threshold--) {
        rx_counts counts = counts_above(&truth, values, threshold);
        if (worth(rule, counts) > best + 1e-9) {
            best = worth(rule, counts);
            wanted = counts;
        }
    }
    rx_chosen_threshold chosen =
        rx_choose_threshold(arena, rule, &outcome, &truth, &(rx_scores){ROWS, 1, .raw = values});
    rx_counts got = counts_above(&truth, values, chosen.threshold);
    bool has_goal = rule.kind == RX_THRESHOLD_PRECISION || rule.kind == RX_THRESHOLD_TOP ||
                    rule.kind == RX_THRESHOLD_SPECIFICITY;
    return got.tp == wanted.tp && got.fp == wanted.fp &&
           chosen.unreachable == (has_goal && best < 1);
}

static rx_chosen_threshold choose(rx_arena *arena, rx_threshold_rule rule, const double *values,
                                  bool raw) {
    static const rx_label labels[] = {1, 0, 1, 0};
    rx_scores scores = {4, 1, .raw = values, .probability = raw ? NULL : values};
    return rx_choose_threshold(arena, rule, &outcome, &(rx_truth){4, .labels = labels}, &scores);
}

static bool follows_only_class(rx_arena *arena, rx_threshold_rule rule, rx_label label) {
    const rx_label labels[] = {label, label, label};
    const double values[] = {0.25, 0.25, label ? 0.25 : 0.5};
    rx_chosen_threshold chosen =
        rx_choose_threshold(arena, rule, &outcome, &(rx_truth){3, .labels = labels},
                            &(rx_scores){3, 1, .raw = values, .probability = values});
    return chosen.threshold == !label && !chosen.unreachable;
}

void run_tests(rx_arena *arena) {
    static const rx_threshold_rule rules[] = {{.kind = RX_THRESHOLD_F1},
                                              {.kind = RX_THRESHOLD_YOUDEN},
                                              {.kind = RX_THRESHOLD_MCC},
                                              {RX_THRESHOLD_RECALL, .value = 0.8},
                                              {RX_THRESHOLD_PRECISION, .value = 0.75},
                                              {RX_THRESHOLD_COST, .cost_fp = 0.1, .cost_fn = 0.3}};
    gsl_rng *random = rx_random_new(arena, 1);
    for (size_t i = 0; i < RX_COUNT(rules); i++) {
        bool agrees = true;
        for (int trial = 0; trial < 500; trial++)
            agrees &= agrees_with_search(arena, random, rules[i]);
        ok(agrees, "rule %zu takes the highest of the best thresholds", i + 1);
        ok(follows_only_class(arena, rules[i], 0), "flags no row if it has seen no positive");
        ok(follows_only_class(arena, rules[i], 1), "and every row if it has seen no negative");
    }

    bool budget = true, specificity = true;
    for (int trial = 0; trial < 900; trial++) {
        double goal = (double)(trial % 9) / 8;
        budget &=
            agrees_with_search(arena, random, (rx_threshold_rule){RX_THRESHOLD_TOP, .value = goal});
        specificity &= agrees_with_search(
            arena, random, (rx_threshold_rule){RX_THRESHOLD_SPECIFICITY, .value = goal});
    }
    ok(budget, "a budget takes the lowest threshold that keeps to it");
    ok(specificity, "and so does a specificity");

    const double rising[] = {0.1, 0.2, 0.4, 0.8};
    rx_threshold_rule all = {RX_THRESHOLD_RECALL, .value = 1},
                      half = {RX_THRESHOLD_RECALL, .value = 0.5};
    rx_threshold_rule none = {RX_THRESHOLD_COST, .cost_fp = 9, .cost_fn = 1};
    is_near(choose(arena, half, rising, false).threshold, 0.3, 1e-15, "a threshold is a midpoint");
    is_near(choose(arena, all, rising, false).threshold, 0, 0, "the low end of probabilities");
    is_near(choose(arena, none, rising, false).threshold, 1, 0, "and their high end");
    ok(choose(arena, all, (double[]){0, 0.2, 0.4, 0.8}, false).threshold < 0,
       "a probability of 0 can be flagged");
    rx_chosen_threshold nearest =
        choose(arena, (rx_threshold_rule){RX_THRESHOLD_PRECISION, .value = 0.9}, rising, false);
    ok(nearest.unreachable && nearest.reached == 0.5,
       "a target out of reach says how near it came");
    double threshold = choose(arena, half, (double[]){INFINITY, 3, -INFINITY, 1}, true).threshold;
    ok(isfinite(threshold) && threshold >= 3, "a threshold beside an infinite score is finite");
    double below = nextafter(1, 0);
    is_near(choose(arena, half, (double[]){1, below, 0, 0}, true).threshold, below, 0,
            "neighbouring doubles are still told apart");
}
