#include "base/parallel.h"
#include "metrics/measures/losses.h"
#include "metrics/uncertainty/paired.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    void (*run)(const rx_pairing *pairing);
} paired_test;

/* Its name is NULL where no test holds. */
static paired_test test_of(const rx_study *study, const rx_metric *metric) {
    if (study->repeats > 1)
        return (paired_test){"corrected_t", rx_test_corrected};
    if (metric == rx_metric_find("accuracy") && !study->group_count)
        return (paired_test){"mcnemar", rx_test_mcnemar};
    if (metric->family == RX_FROM_COUNTS)
        return (paired_test){"bootstrap", rx_test_bootstrap};
    if (metric->statistic == RX_AVERAGE_PRECISION)
        return (paired_test){"jackknife", rx_test_ranking};
    if (metric->statistic == RX_ROC_AUC || metric->statistic == RX_ROC_AUC_OVO)
        return (paired_test){"delong", rx_test_ranking};
    if (rx_is_row_loss(metric))
        return (paired_test){"t", rx_test_losses};
    return (paired_test){0};
}

bool rx_has_paired_test(const rx_study *study, const rx_metric *metric) {
    return test_of(study, metric).name != NULL;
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

/* A textbook test keeps the p-value that other programs give it. */
static void run_test(paired_test test, const rx_pairing *pairing) {
    rx_pairing guarded = *pairing;
    size_t count = pairing->pair_count;
    test.run(pairing);
    if (test.run != rx_test_bootstrap)
        guarded.pairs = rx_copy(pairing->scratch, pairing->pairs, count, sizeof(rx_comparison));
    rx_floor_p_values(&guarded);
    rx_adjust_by_holm(pairing->scratch, guarded.pairs, count);
    rx_adjust_by_holm(pairing->scratch, pairing->pairs, count);
    for (size_t i = 0; i < count; i++) {
        pairing->pairs[i].p_guarded = guarded.pairs[i].p_value;
        pairing->pairs[i].p_verdict = guarded.pairs[i].p_adjusted;
    }
}

typedef struct {
    const rx_study *study;
    const rx_scored_model *entrants;
    const rx_evaluation *evaluations;
    size_t models;
} field;

static void compare_by(rx_arena *arena, const field *all, const rx_metric *metric,
                       rx_comparisons *found) {
    const rx_study *study = all->study;
    paired_test test = test_of(study, metric);
    if (!test.name)
        return;
    rx_arena *scratch = rx_arena_new(arena);
    rx_rival *rivals = RX_NEW(scratch, rx_rival, all->models);
    size_t *model_of = RX_NEW(scratch, size_t, all->models), count = 0;
    for (size_t model = 0; model < all->models; model++) {
        const rx_measure *measure = rx_measure_of(&all->evaluations[model], metric->name);
        if (all->entrants[model].in_sample || isnan(measure->value))
            continue;
        rx_fold_scores answers = {study->outcome, study->folds, all->entrants[model].scores,
                                  study->fold_count};
        model_of[count] = model;
        rivals[count++] = (rx_rival){answers, &all->evaluations[model], measure};
    }
    rx_pairing pairing = {scratch, study, metric, rivals, count, NULL, 0};
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++) {
            double difference = rivals[a].measure->value - rivals[b].measure->value;
            *RX_PUSH(scratch, pairing.pairs, pairing.pair_count) = (rx_comparison){
                a, b, metric, test.name, difference, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
        }
    if (study->whole_weights && pairing.pair_count > 0)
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

rx_comparisons rx_compare(rx_arena *arena, const rx_study *study, const rx_scored_model *entrants,
                          const rx_evaluation *evaluations, size_t models) {
    static const char *const always[] = {"accuracy", "f1",  "roc_auc", "log_loss",
                                         "brier",    "mae", "rmse"};
    field all = {study, entrants, evaluations, models};
    rx_comparisons found = {0};
    const rx_metric *extra = study->rank_by;
    for (size_t i = 0; i < RX_COUNT(always); i++) {
        const rx_metric *metric = rx_metric_find(always[i]);
        compare_by(arena, &all, metric, &found);
        if (metric == extra)
            extra = NULL;
    }
    if (extra)
        compare_by(arena, &all, extra, &found);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_pair);
    return found;
}

const rx_comparison *rx_comparison_of(rx_comparisons comparisons, size_t a, size_t b,
                                      const rx_metric *metric) {
    if (!comparisons.count)
        return NULL;
    rx_comparison key = {rx_min(a, b), rx_max(a, b), .metric = metric};
    const rx_comparison *found =
        bsearch(&key, comparisons.items, comparisons.count, sizeof key, by_pair);
    return found && !isnan(found->p_value) ? found : NULL;
}
