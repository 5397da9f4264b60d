/* The small-sample paired test of `cost`, which allows for a few costly errors deciding it. */
#include "metrics/compare/paired.h"
#include "metrics/uncertainty/cost_limits.h"

/* Repeats of k folds hold out the same few costly errors again, which the scatter of the folds does
 * not show. So the difference must pass both the corrected t test and the test on one repeat's
 * rows. One repeat of a holdout has too few of the rows to serve. */
void rx_test_costs(const rx_pairing *pairing) {
    const rx_study *study = pairing->study;
    size_t folds = study->fold_count / study->repeats;
    if (study->repeats > 1) {
        rx_test_corrected(pairing);
        if (folds == 1)
            return;
    }
    rx_fold_scores first_repeat = rx_some_folds(&pairing->models->scored, 0, folds);
    rx_cost_stakes stakes = rx_cost_stakes_of(&first_repeat);
    const rx_moments *moments = rx_loss_differences(pairing, folds);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_comparison *pair = &pairing->pairs[i];
        rx_sampling_error sampling = rx_error_of_mean(moments[i]);
        rx_cost_test test =
            rx_test_cost_difference(pair->difference, sampling, stakes, study->confidence);
        pair->low = fmin(pair->low, test.difference.low);
        pair->high = fmax(pair->high, test.difference.high);
        if (isnan(pair->p_value) || test.p_value > pair->p_value) {
            pair->statistic = test.statistic;
            pair->p_value = test.p_value;
        }
    }
}
