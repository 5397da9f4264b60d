/* A floor under each p-value. The tests estimate their variance from the rows, and a few rows that
 * happen to agree show none. So no p-value is left below that of a sign test in which every
 * informative row, or group, favours the better model. */
#include "metrics/compare/paired.h"

#include <float.h>
#include <gsl/gsl_sf_gamma.h>

/* With fewer rows of a class, the variance of their ranks cannot be estimated. */
enum { ENOUGH_TO_RANK = 10 };

/* Says which rows are informative, that is, can be evidence that one model is the better. */
typedef struct {
    size_t ignored_class; /* or RX_NONE */
    /* For a metric of counts, the two models' scores by fold; else NULL. A row is then informative
     * only if the worse model gets it wrong and the better one predicts another class. */
    const rx_scores *better, *worse;
} evidence_rule;

static bool is_informative(const evidence_rule *rule, const rx_truth *truth, size_t fold,
                           size_t row) {
    if (rule->ignored_class != RX_NONE && truth->labels[row] == rule->ignored_class)
        return false;
    if (!rule->better)
        return true;
    const rx_scores *better = &rule->better[fold], *worse = &rule->worse[fold];
    rx_label predicted = worse->predicted[rx_scores_at(worse, 0, row)];
    return predicted != truth->labels[row] &&
           predicted != better->predicted[rx_scores_at(better, 0, row)];
}

/* How often the repeats hold out each row, or 1 if they leave some out. */
static double times_held_out(const rx_study *study) {
    if (study->repeats == 1)
        return 1;
    double tested = 0;
    for (size_t fold = 0; fold < study->fold_count; fold++)
        tested += (double)study->folds[fold].truth.rows;
    return fmax(1, tested / (double)(study->folds->truth.rows + study->folds->training_rows));
}

/* Counts the informative rows, or the groups that hold one. Stops counting at `enough`. */
static double count_informative(const rx_pairing *pairing, evidence_rule rule, double enough) {
    const rx_study *study = pairing->study;
    bool *seen = RX_NEW(pairing->scratch, bool, study->group_count);
    double count = 0, times = study->group_count ? 1 : times_held_out(study);
    enough = study->group_count ? fmin(enough, (double)study->group_count) : enough * times;
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        for (size_t row = 0; row < truth->rows && count < enough; row++) {
            if (!is_informative(&rule, truth, fold, row) || rx_row_weight(truth, row) == 0)
                continue;
            count += study->group_count ? !seen[truth->groups[row]] : rx_row_weight(truth, row);
            if (study->group_count)
                seen[truth->groups[row]] = true;
        }
    }
    rx_release(seen);
    return count / times;
}

/* With n informative rows the floor is 2 / 2^n, the chance that n coins fall alike. */
static void floor_by_sign_test(const rx_pairing *pairing, evidence_rule rule, rx_comparison *pair) {
    double enough = 1 - log2(fmax(pair->p_value, DBL_MIN));
    double informative = count_informative(pairing, rule, enough);
    if (informative < enough)
        pair->p_value = fmin(1, exp2(1 - informative));
}

static double value_at(const rx_pairing *pairing, rx_counts counts) {
    rx_ratio ratio = rx_class_ratio(pairing->metric, &counts, pairing->study->beta);
    return ratio.top / ratio.bottom;
}

/* Finds the class whose predictions do not move the metric, by moving one row of each class in an
 * arbitrary matrix. Recall ignores the negatives, and specificity the positives. */
static size_t class_ignored_by_metric(const rx_pairing *pairing) {
    const rx_outcome *outcome = pairing->study->outcome;
    if (outcome->kind != RX_TWO_CLASSES || pairing->metric->needs_costs)
        return RX_NONE;
    double value = value_at(pairing, (rx_counts){.tp = 2, .fp = 3, .fn = 5, .tn = 7});
    if (value == value_at(pairing, (rx_counts){.tp = 3, .fp = 3, .fn = 4, .tn = 7}))
        return outcome->positive;
    if (value == value_at(pairing, (rx_counts){.tp = 2, .fp = 2, .fn = 5, .tn = 8}))
        return 1 - outcome->positive;
    return RX_NONE;
}

static void floor_counts(const rx_pairing *pairing, rx_comparison *pair) {
    const rx_scores *a = pairing->models[pair->a].scored.scores;
    const rx_scores *b = pairing->models[pair->b].scored.scores;
    bool a_is_better = rx_metric_better(pairing->metric, pair->difference, 0);
    evidence_rule rule = {class_ignored_by_metric(pairing), a_is_better ? a : b,
                          a_is_better ? b : a};
    floor_by_sign_test(pairing, rule, pair);
}

/* The rows outside the commonest class are the ones that decide a ranking, and that make stratified
 * folds differ. Where there are enough of them, the floor is that of an exact rank test: the chance
 * of one order of the labels, or its reverse. */
static void floor_by_rarer_classes(const rx_pairing *pairing, rx_comparison *pair) {
    const rx_study *study = pairing->study;
    size_t classes = study->outcome->classes, commonest = 0;
    double coverage = (double)study->repeats / times_held_out(study);
    double rows = 0, most = 0, log_factorials = 0;
    for (size_t k = 0; k < classes; k++) {
        double own = coverage * rx_held_out_rows_of(pairing->models->evaluation, classes, k);
        commonest = own > most ? k : commonest;
        most = fmax(most, own);
        rows += own;
        log_factorials += gsl_sf_lngamma(own + 1);
    }
    double one_order = exp(log_factorials - gsl_sf_lngamma(rows + 1));
    if (study->group_count || round(rows - most) < ENOUGH_TO_RANK)
        floor_by_sign_test(pairing, (evidence_rule){.ignored_class = commonest}, pair);
    else
        pair->p_value = fmax(pair->p_value, 2 * one_order);
}

static void floor_pair(void *context, size_t index, size_t worker) {
    (void)worker;
    const rx_pairing *pairing = context;
    rx_comparison *pair = &pairing->pairs[index];
    if (!(pair->p_value < 1))
        return;
    rx_metric_family family = pairing->metric->family;
    if (family == RX_FROM_COUNTS || pairing->metric->needs_costs)
        floor_counts(pairing, pair);
    else if (family == RX_FROM_RANKING ||
             (family != RX_FROM_RESIDUALS && pairing->study->repeats > 1))
        floor_by_rarer_classes(pairing, pair);
    else if (pairing->study->group_count)
        floor_by_sign_test(pairing, (evidence_rule){.ignored_class = RX_NONE}, pair);
}

void rx_floor_p_values(const rx_pairing *pairing) {
    rx_parallel_for(pairing->pair_count, floor_pair, (void *)pairing);
}
