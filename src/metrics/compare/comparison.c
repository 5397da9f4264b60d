/* Compares pairs of models: chooses each metric's test, runs it, and applies Holm's
 * adjustment. */
#include "metrics/compare/paired.h"

#include <stdlib.h>

static const struct {
    const char *name; /* as comparisons.csv shows it */
    void (*perform)(const rx_pairing *pairing);
} paired_tests[] = {
    [RX_MCNEMAR_TEST] = {"mcnemar", rx_test_mcnemar},
    [RX_BOOTSTRAP_TEST] = {"bootstrap", rx_test_bootstrap},
    [RX_DELONG_TEST] = {"delong", rx_test_ranking},
    [RX_JACKKNIFE_TEST] = {"jackknife", rx_test_ranking},
    [RX_T_TEST] = {"t", rx_test_losses},
    [RX_CORRECTED_T_TEST] = {"corrected_t", rx_test_corrected},
};

/* The metric's own test, unless the design of the study rules it out. */
static rx_test_method test_of(const rx_study *study, const rx_metric *metric) {
    if (study->repeats > 1)
        return RX_CORRECTED_T_TEST;
    return metric->test == RX_MCNEMAR_TEST && study->group_count ? RX_BOOTSTRAP_TEST : metric->test;
}

bool rx_has_paired_test(const rx_study *study, const rx_metric *metric) {
    return test_of(study, metric) != RX_NO_TEST;
}

static int by_p_value(const void *first, const void *second) {
    double a = (*(rx_comparison *const *)first)->p_value;
    double b = (*(rx_comparison *const *)second)->p_value;
    return (a > b) - (a < b);
}

void rx_adjust_by_holm(rx_arena *scratch, rx_comparison *pairs, size_t count) {
    rx_comparison **tested = RX_NEW(scratch, rx_comparison *, count);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(pairs[i].p_value))
            tested[tests++] = &pairs[i];
    qsort(tested, tests, sizeof *tested, by_p_value);
    double highest = 0;
    for (size_t i = 0; i < tests; i++) {
        highest = fmax(highest, tested[i]->p_value * (double)(tests - i));
        tested[i]->p_adjusted = fmin(1, highest);
    }
}

/* The floor is applied to a copy, so that a textbook test keeps the p-value that other programs
 * give it. The bootstrap has no such reference value, and takes the floor in `p_value` too. */
static void run_test(rx_test_method test, const rx_pairing *pairing) {
    rx_pairing floored = *pairing;
    size_t count = pairing->pair_count;
    if (pairing->metric->needs_costs && !pairing->study->classic_intervals)
        rx_test_costs(pairing);
    else
        paired_tests[test].perform(pairing);
    if (test != RX_BOOTSTRAP_TEST)
        floored.pairs = rx_copy(pairing->scratch, pairing->pairs, count, sizeof(rx_comparison));
    rx_floor_p_values(&floored);
    rx_adjust_by_holm(pairing->scratch, floored.pairs, count);
    rx_adjust_by_holm(pairing->scratch, pairing->pairs, count);
    for (size_t i = 0; i < count; i++) {
        pairing->pairs[i].p_floored = floored.pairs[i].p_value;
        pairing->pairs[i].p_verdict = floored.pairs[i].p_adjusted;
    }
}

typedef struct {
    const rx_study *study;
    const rx_scored_model *scored_models;
    const rx_evaluation *evaluations;
    size_t count;
    size_t comparator; /* RX_NONE: every pair is compared */
} evaluated_models;

static void compare_by(rx_arena *arena, const evaluated_models *all, const rx_metric *metric,
                       rx_comparisons *found) {
    const rx_study *study = all->study;
    rx_test_method test = test_of(study, metric);
    if (test == RX_NO_TEST || !rx_study_wants(study, metric->family))
        return;
    rx_arena *scratch = rx_arena_new(arena);
    rx_compared_model *models = RX_NEW(scratch, rx_compared_model, all->count);
    size_t *model_of = RX_NEW(scratch, size_t, all->count), count = 0;
    for (size_t model = 0; model < all->count; model++) {
        const rx_measure *measure = rx_measure_of(&all->evaluations[model], metric->name);
        if (rx_is_in_sample(&all->scored_models[model], metric) || isnan(measure->value))
            continue;
        rx_fold_scores scored = {study->outcome, study->folds, all->scored_models[model].scores,
                                 study->fold_count};
        model_of[count] = model;
        models[count++] = (rx_compared_model){scored, &all->evaluations[model], measure};
    }
    const char *name = paired_tests[test].name;
    rx_pairing pairing = {scratch, study, metric, models, count, NULL, 0};
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++) {
            if (all->comparator == RX_NONE ? b <= a : b == a || model_of[b] != all->comparator)
                continue;
            double difference = models[a].measure->value - models[b].measure->value;
            *RX_PUSH(scratch, pairing.pairs, pairing.pair_count) =
                (rx_comparison){a, b, metric, name, difference, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
        }
    if ((study->whole_weights || study->sampling_weights) && pairing.pair_count > 0)
        run_test(test, &pairing);
    for (size_t i = 0; i < pairing.pair_count; i++) {
        rx_comparison *pair = RX_PUSH(arena, found->items, found->count);
        *pair = pairing.pairs[i];
        pair->a = model_of[pair->a];
        pair->b = model_of[pair->b];
    }
    rx_arena_free(scratch);
}

static int by_pair(const void *first, const void *second) {
    const rx_comparison *x = first, *y = second;
    if (x->a != y->a)
        return x->a < y->a ? -1 : 1;
    if (x->b != y->b)
        return x->b < y->b ? -1 : 1;
    return (x->metric > y->metric) - (x->metric < y->metric);
}

rx_comparisons rx_compare(rx_arena *arena, const rx_study *study,
                          const rx_scored_model *scored_models, const rx_evaluation *evaluations,
                          size_t models) {
    return rx_compare_with(arena, study, scored_models, evaluations, models, RX_NONE);
}

rx_comparisons rx_compare_with(rx_arena *arena, const rx_study *study,
                               const rx_scored_model *scored_models,
                               const rx_evaluation *evaluations, size_t models, size_t comparator) {
    evaluated_models all = {study, scored_models, evaluations, models, comparator};
    rx_comparisons found = {0};
    for (size_t i = 0; i < rx_metric_count(); i++)
        if (rx_metric_at(i)->always_tested || rx_metric_at(i) == study->rank_by)
            compare_by(arena, &all, rx_metric_at(i), &found);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_pair);
    return found;
}

rx_comparison rx_compare_two(rx_arena *scratch, const rx_study *study,
                             const rx_scored_model scored_models[2],
                             const rx_evaluation evaluations[2], const rx_metric *metric) {
    rx_comparisons found = {0};
    compare_by(scratch, &(evaluated_models){study, scored_models, evaluations, 2, RX_NONE}, metric,
               &found);
    return found.count ? found.items[0]
                       : (rx_comparison){0, 1, metric, "", NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

const rx_comparison *rx_comparison_of(rx_comparisons comparisons, size_t a, size_t b,
                                      const rx_metric *metric) {
    if (!comparisons.count)
        return NULL;
    const rx_comparison keys[] = {{a, b, .metric = metric}, {b, a, .metric = metric}},
                        *found = NULL;
    for (size_t i = 0; i < RX_COUNT(keys) && !found; i++)
        found = bsearch(&keys[i], comparisons.items, comparisons.count, sizeof *keys, by_pair);
    return found && !isnan(found->p_value) ? found : NULL;
}
