/* The tests estimate their variance from the rows, and a few rows that happen to agree show none.
 * So no p-value is left below what chance gives the rows or groups that bear witness to a lead. */
#include "base/parallel.h"
#include "metrics/uncertainty/paired.h"

#include <float.h>
#include <gsl/gsl_sf_gamma.h>

/* With fewer rows of a class, the variance of their ranks is a guess. */
enum { ENOUGH_TO_RANK = 10 };

/* Which rows can speak for a lead. */
typedef struct {
    size_t mute_class; /* or RX_NONE */
    /* By fold, where predicted classes make the lead; else NULL. */
    const rx_scores *leader, *trailer;
} testimony;

static bool is_witness(const testimony *rule, const rx_truth *truth, size_t fold, size_t row) {
    if (rule->mute_class != RX_NONE && truth->labels[row] == rule->mute_class)
        return false;
    if (!rule->leader)
        return true;
    const rx_scores *leader = &rule->leader[fold], *trailer = &rule->trailer[fold];
    rx_label answer = trailer->predicted[rx_scores_at(trailer, 0, row)];
    return answer != truth->labels[row] &&
           answer != leader->predicted[rx_scores_at(leader, 0, row)];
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

/* The rows, or else their groups. Stops counting at `enough`. */
static double count_witnesses(const rx_pairing *pairing, testimony rule, double enough) {
    const rx_study *study = pairing->study;
    bool *seen = RX_NEW(pairing->scratch, bool, study->group_count);
    double count = 0, times = study->group_count ? 1 : times_held_out(study);
    enough = study->group_count ? fmin(enough, (double)study->group_count) : enough * times;
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        for (size_t row = 0; row < truth->rows && count < enough; row++) {
            if (!is_witness(&rule, truth, fold, row) || rx_weight_at(truth, row) == 0)
                continue;
            count += study->group_count ? !seen[truth->groups[row]] : rx_weight_at(truth, row);
            if (study->group_count)
                seen[truth->groups[row]] = true;
        }
    }
    rx_release(seen);
    return count / times;
}

/* That each witness favours the leader by the toss of a coin. */
static void floor_by_tosses(const rx_pairing *pairing, testimony rule, rx_comparison *pair) {
    double enough = 1 - log2(fmax(pair->p_value, DBL_MIN));
    double witnesses = count_witnesses(pairing, rule, enough);
    if (witnesses < enough)
        pair->p_value = fmin(1, exp2(1 - witnesses));
}

static double value_at(const rx_pairing *pairing, rx_counts counts) {
    rx_ratio ratio = pairing->metric->of_counts(&counts, pairing->study->beta);
    return ratio.top / ratio.bottom;
}

/* Recall cannot tell what becomes of the negatives, nor specificity of the positives. */
static size_t class_ignored_by_metric(const rx_pairing *pairing) {
    const rx_outcome *outcome = pairing->study->outcome;
    if (outcome->classes != 2)
        return RX_NONE;
    double value = value_at(pairing, (rx_counts){.tp = 2, .fp = 3, .fn = 5, .tn = 7});
    if (value == value_at(pairing, (rx_counts){.tp = 3, .fp = 3, .fn = 4, .tn = 7}))
        return outcome->positive;
    if (value == value_at(pairing, (rx_counts){.tp = 2, .fp = 2, .fn = 5, .tn = 8}))
        return 1 - outcome->positive;
    return RX_NONE;
}

static void floor_counts(const rx_pairing *pairing, rx_comparison *pair) {
    const rx_scores *a = pairing->rivals[pair->a].answers.scores;
    const rx_scores *b = pairing->rivals[pair->b].answers.scores;
    bool a_leads = rx_metric_better(pairing->metric, pair->difference, 0);
    testimony rule = {class_ignored_by_metric(pairing), a_leads ? a : b, a_leads ? b : a};
    floor_by_tosses(pairing, rule, pair);
}

/* The rows outside the commonest class decide a ranking, and make stratified folds differ. Where
 * there are enough of them, the floor is the chance of one order of the labels, or its reverse. */
static void floor_by_rarer_classes(const rx_pairing *pairing, rx_comparison *pair) {
    const rx_study *study = pairing->study;
    size_t classes = study->outcome->classes, commonest = 0;
    double coverage = (double)study->repeats / times_held_out(study);
    double rows = 0, most = 0, log_factorials = 0;
    for (size_t k = 0; k < classes; k++) {
        double own = coverage * rx_held_out_rows_of(pairing->rivals->evaluation, classes, k);
        commonest = own > most ? k : commonest;
        most = fmax(most, own);
        rows += own;
        log_factorials += gsl_sf_lngamma(own + 1);
    }
    double one_order = exp(log_factorials - gsl_sf_lngamma(rows + 1));
    if (study->group_count || round(rows - most) < ENOUGH_TO_RANK)
        floor_by_tosses(pairing, (testimony){.mute_class = commonest}, pair);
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
    if (family == RX_FROM_COUNTS)
        floor_counts(pairing, pair);
    else if (family == RX_FROM_RANKING || (family == RX_FROM_SCORES && pairing->study->repeats > 1))
        floor_by_rarer_classes(pairing, pair);
    else if (pairing->study->group_count)
        floor_by_tosses(pairing, (testimony){.mute_class = RX_NONE}, pair);
}

void rx_floor_p_values(const rx_pairing *pairing) {
    rx_parallel_for(pairing->pair_count, floor_pair, (void *)pairing);
}
